"""Tell hatchling that the wheel holds compiled code, for every Python from 3.11 on."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class TagHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_data.update(pure_python=False, tag="cp311-abi3-linux_x86_64")

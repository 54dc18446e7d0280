"""Fetch oneDNN, generate `dnnl` and compile it, before hatchling packs the wheel."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class GenerateHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # `make generate` fills the checkout in place
        root = Path(self.root)
        sys.path[:0] = [str(root / folder) for folder in ("generator", "templates", "runtime")]
        from bindweed import platform
        from bindweed.errors import BindweedError
        from bindweed.generate import generate

        try:
            generate(root / "presets/onednn/preset.toml", root / "generated", strict=True)
        except BindweedError as error:
            self.app.abort(f"bindweed: {error}")
        build_data.update(pure_python=False, tag=platform.WHEEL_TAG)
        helper = f"/runtime/bindweed_runtime/_native{platform.EXTENSION_SUFFIX}"
        build_data["artifacts"].append(helper)  # and not that of another interpreter

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            from bindweed.shipping import licenses

            licenses.add(Path(artifact_path))

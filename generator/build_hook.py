"""Add the templates and the runtime to the distribution `bindweed`, and compile the runtime."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_PACKAGES = {"templates": "bindweed_templates", "runtime": "bindweed_runtime"}


class SiblingsHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # An sdist has them inside, and a checkout has them beside this folder.
        top = root if (root / "runtime").is_dir() else root.parent
        is_wheel = self.target_name == "wheel"
        sys.path[:0] = [str(root), *(str(top / folder) for folder in _PACKAGES)]
        from bindweed import platform

        if is_wheel:
            self._compile_runtime()
            build_data.update(pure_python=False, tag=platform.WHEEL_TAG)
        for folder, package in _PACKAGES.items():
            for file in (top / folder / package).rglob("*"):
                is_own_helper = is_wheel and not platform.is_foreign_extension(file.name)
                is_product = file.suffix == ".pyc" or (file.suffix == ".so" and not is_own_helper)
                if file.is_file() and not is_product:
                    place = file.relative_to(top / folder if is_wheel else top)
                    build_data["force_include"][str(file)] = str(place)

    def _compile_runtime(self) -> None:
        from bindweed.build import runtime_helper
        from bindweed.errors import BindweedError
        from bindweed.support import toolchain

        try:
            toolchain.require()
            runtime_helper.build()
        except BindweedError as error:
            self.app.abort(f"bindweed: {error}")

"""A build backend (PEP 517) that makes a project's wheel from its preset. See docs/shipping.md."""

import sys
import tomllib
from pathlib import Path
from typing import Any

from hatchling.build import build_sdist

from bindweed import preset as presets
from bindweed.errors import BindweedError
from bindweed.preset import checks
from bindweed.shipping import wheels

__all__ = ["build_sdist", "build_wheel"]

_PLACE = "pyproject.toml: [tool.bindweed]"


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    pyproject = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8-sig"))
    try:
        table = pyproject.get("tool", {}).get("bindweed", {})
        settings = {"preset": "preset.toml", "strict": False}
        settings |= checks.table(table, _PLACE, list(settings))
        presets.check(settings["preset"], "path", f"{_PLACE} `preset`")
        presets.check(settings["strict"], "bool", f"{_PLACE} `strict`")
        preset, strict = presets.load(Path(str(settings["preset"]))), bool(settings["strict"])
        return wheels.build(
            preset, pyproject, Path.cwd(), Path(wheel_directory), strict=strict
        ).name
    except BindweedError as error:
        sys.exit(f"bindweed: {error}")

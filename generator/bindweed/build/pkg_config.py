"""Take a library's folders, defines and libraries from pkg-config."""

import copy
import os
import re
from pathlib import Path

from bindweed.platform.programs import output_of, words_of
from bindweed.preset import Preset

_KEYS = {
    "-I": "include_dirs",
    "-isystem": "include_dirs",
    "-D": "defines",
    "-L": "library_dirs",
    "-l": "libraries",
}
_OPTION = re.compile(f"({'|'.join(_KEYS)})(.*)", re.DOTALL)


def applied(preset: Preset) -> Preset:
    """A copy whose `pkg_config` names are replaced by their settings, after its own."""
    result = copy.copy(preset)
    result.pkg_config = []

    def add(key: str, value: str) -> None:
        value = os.path.abspath(value) if key.endswith("_dirs") else value
        if value not in getattr(result, key):
            setattr(result, key, [*getattr(result, key), value])

    for name in preset.pkg_config:
        words = iter(_flags_of(name))
        for word in words:
            if option := _OPTION.fullmatch(word):
                add(_KEYS[option[1]], option[2] or next(words, ""))
            elif os.path.isabs(word):  # a library, by its file
                add("library_dirs", str(Path(word).parent))
                add("libraries", f":{Path(word).name}")
    return result


def _flags_of(name: str) -> list[str]:
    program = words_of(os.environ.get("PKG_CONFIG", ""), "PKG_CONFIG") or ["pkg-config"]
    command = [*program, "--short-errors", "--cflags", "--libs", name]
    return words_of(output_of(command, f"cannot find {name} with pkg-config"), "pkg-config gave")

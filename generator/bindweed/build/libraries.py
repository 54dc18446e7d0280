"""Find the file of a library, as the linker would."""

from collections.abc import Sequence
from pathlib import Path

from bindweed.errors import BindweedError
from bindweed.platform import linking
from bindweed.support import toolchain


def find(name: str, folders: Sequence[Path], tried: set[Path] | None = None) -> Path:
    """What `-l NAME` means, or else a library with only a versioned name.

    `tried` gains each path that is looked at.
    """
    folders = [folder.resolve() for folder in folders]
    for folder in [*folders, *toolchain.system_library_dirs()]:
        for file in linking.files_for(name, folder):
            if tried is not None:
                tried.add(file)
            if file.is_file():
                return file
    places = ", ".join([*map(str, folders), "the system's library folders"])
    raise BindweedError(
        f"cannot find the library {name!r} ({linking.shared_name(name)}) in {places}"
    )

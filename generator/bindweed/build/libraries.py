"""Find the file of a library, as the linker would."""

import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path

from bindweed.errors import BindweedError
from bindweed.support import toolchain


def find(name: str, folders: Sequence[Path], tried: set[Path] | None = None) -> Path:
    """What `-l NAME` means, or else a library with only a versioned name.

    `tried` gains each path that is looked at.
    """
    folders = [folder.resolve() for folder in folders]
    for folder in [*folders, *toolchain.system_library_dirs()]:
        for file in _candidates(name, folder):
            if tried is not None:
                tried.add(file)
            if file.is_file():
                return file
    places = ", ".join([*map(str, folders), "the system's library folders"])
    raise BindweedError(f"cannot find the library {name!r} (lib{name}.so) in {places}")


def folders_of(prefix: Path) -> list[Path]:
    """The folders in which an installation prefix, `/usr` included, keeps libraries."""
    multiarch = sysconfig.get_config_var("MULTIARCH") or "x86_64-linux-gnu"
    folders = (prefix / "lib" / multiarch, prefix / "lib64", prefix / "lib")
    return [folder for folder in folders if folder.is_dir()]


def _candidates(name: str, folder: Path) -> Iterator[Path]:
    if name.startswith(":"):
        yield folder / name[1:]
        return
    yield folder / f"lib{name}.so"
    yield folder / f"lib{name}.a"
    if folder.is_dir():
        versioned = (file for file in folder.iterdir() if file.name.startswith(f"lib{name}.so."))
        yield from sorted(versioned, key=lambda file: (len(file.name), file.name))

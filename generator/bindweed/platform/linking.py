"""What the linker is told and says, and how libraries are named and found."""

import re
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from bindweed.errors import BindweedError

CXX_RUNTIME = "libstdc++.so.6"
UNWINDER = "libgcc_s.so.1"
OPENMP_RUNTIMES = {"libgomp.so.1", "libiomp5.so", "libomp.so"}
OWN_FOLDER = "$ORIGIN"  # in a search path, the folder of the file that has the path

_UNDEFINED = re.compile(r"undefined reference to `([^']+)'")


def options(provided: Iterable[str]) -> list[str]:
    """For a module whose missing symbols are only reported. Python has those `provided`."""
    usual = "-z,now,-z,defs,--warn-unresolved-symbols,--no-demangle,--gc-sections,--no-as-needed"
    # Headers that define functions without `inline` are included by a preset's sources too.
    arguments = ["-shared", "-pthread", f"-Wl,{usual},--allow-multiple-definition"]
    # Each warning about a symbol costs ld a search through all the others.
    return arguments + [f"-Wl,--ignore-unresolved-symbol={each}" for each in provided]


def missing_symbols(messages: str) -> set[str]:
    return set(_UNDEFINED.findall(messages))


def search_at_load(folder: str) -> list[str]:
    """The linker's arguments that have the loader search this folder."""
    if ":" in folder:
        raise BindweedError(f"the loader cannot search {folder}, as its path has a colon")
    return ["-Xlinker", "-rpath", "-Xlinker", folder]  # -Wl would split at a comma


def library_folders(prefix: Path) -> list[Path]:
    """Those in which an installation prefix, `/usr` included, keeps libraries."""
    multiarch = sysconfig.get_config_var("MULTIARCH") or ""
    folders = dict.fromkeys([prefix / "lib" / multiarch, prefix / "lib64", prefix / "lib"])
    return [folder for folder in folders if folder.is_dir()]


def system_runtime_if_older(than: Path) -> Path | None:
    """The libstdc++ that the loader finds by itself, unless it is as new as the other."""

    def version(file: Path) -> list[int]:
        return [int(each) for each in re.findall(r"\d+", file.resolve().name)]

    files = (folder / CXX_RUNTIME for folder in library_folders(Path("/usr")))
    system = next(filter(Path.exists, files), None)
    return system if system and version(system) < version(than) else None


def shared_name(library: str) -> str:
    return f"lib{library}.so"


def files_for(library: str, folder: Path) -> Iterator[Path]:
    """What `-l LIBRARY` may mean in a folder, and then the files that have a versioned name."""
    if library.startswith(":"):
        yield folder / library[1:]
        return
    yield folder / shared_name(library)
    yield folder / f"lib{library}.a"
    if folder.is_dir():
        start = f"{shared_name(library)}."
        versioned = (file for file in folder.iterdir() if file.name.startswith(start))
        yield from sorted(versioned, key=lambda file: (len(file.name), file.name))


def marked(soname: str, mark: str) -> str:
    """`libx.so.1` becomes `libx-MARK.so.1`."""
    stem, extension, version = soname.partition(".so")
    return f"{stem}-{mark}{extension}{version}"

"""Decide which library files a package links against, and write its `_link.py`."""

import shutil
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from pathlib import Path

from bindweed import private_copies, publish, toolchain
from bindweed.errors import BindweedError


def bundle(prefix: Path, libraries: Sequence[str], package_dir: Path) -> list[str]:
    """Copy `libraries` from `prefix` into the package, and return the shim's link arguments.

    A library that the prefix lacks, such as `dl`, is the system's and stays outside.
    """
    folder = (prefix / "lib").resolve()
    files = [_find(name, [folder]) for name in libraries]
    inside = [file for file in files if file.parent == folder and _is_shared(file)]
    return _link(files, inside, prefix / "licenses", package_dir)


def link_to(libraries: Sequence[str], library_dirs: Sequence[Path], package_dir: Path) -> list[str]:
    """Return the arguments that link the shim to `libraries` where they are.

    A library that brings its own libstdc++, as in a conda environment, is copied all the same:
    in place it fails to load once NumPy has loaded the system's.
    """
    files = find(libraries, library_dirs)
    inside = [file for file in files if _outgrows_system_runtime(file)]
    for file in inside:
        print(f"copying {file} into the package: it needs its own libstdc++", file=sys.stderr)
    return _link(files, inside, None, package_dir)


def find(libraries: Sequence[str], library_dirs: Sequence[Path]) -> list[Path]:
    """The file of each library, in `library_dirs` or else in the system's folders."""
    folders = [folder.resolve() for folder in library_dirs]
    return [_find(name, folders) for name in libraries]


def library_dirs_of(root: Path) -> list[Path]:
    """List the folders in which an installation prefix, `/usr` included, keeps libraries."""
    multiarch = sysconfig.get_config_var("MULTIARCH") or "x86_64-linux-gnu"
    folders = (root / "lib" / multiarch, root / "lib64", root / "lib")
    return [folder for folder in folders if folder.is_dir()]


def _link(
    files: list[Path], inside: list[Path], licenses: Path | None, package_dir: Path
) -> list[str]:
    """Files are named by path, not by -L and -l, so g++ keeps to its own libstdc++."""
    recorded = {file: str(file) for file in files if _is_shared(file)}
    outside = [file.parent for file in recorded if file not in inside]
    rpath = [_rpath_entry(folder) for folder in outside if folder not in _system_dirs()]
    if inside:
        copies, names = private_copies.prepare(inside)
        libs = package_dir / "_libs"
        skipped = shutil.ignore_patterns(publish.MARKER, private_copies.INDEX)
        shutil.copytree(copies, libs, ignore=skipped, dirs_exist_ok=True)
        if licenses and licenses.is_dir():
            shutil.copytree(licenses, libs / "licenses", dirs_exist_ok=True)
        recorded |= {file: f"_libs/{name}" for file, name in zip(inside, names, strict=True)}
        rpath.insert(0, "$ORIGIN/_libs")
    (package_dir / "_link.py").write_text(
        '"""The libraries that the shim is linked to: absolute, or relative to the package."""\n\n'
        f"LIBRARIES: list[str] = {list(recorded.values())!a}\n"
    )
    arguments = [str(package_dir.absolute() / recorded.get(file, file)) for file in files]
    for entry in dict.fromkeys(rpath):
        arguments += ["-Xlinker", "-rpath", "-Xlinker", entry]  # -Wl would split at a comma
    return arguments


def _rpath_entry(folder: Path) -> str:
    if ":" in str(folder):
        raise BindweedError(f"the loader cannot search {folder}, as its path has a colon")
    return str(folder)


def _find(name: str, folders: Sequence[Path]) -> Path:
    """Find what the linker's `-l NAME` means, or else a library with only a versioned name."""
    searched = [*folders, *_system_dirs()]
    for folder in searched:
        for file in _candidates(name, folder):
            if file.is_file():
                return file
    places = ", ".join([*map(str, folders), "the system's library folders"])
    raise BindweedError(f"cannot find the library {name!r} (lib{name}.so) in {places}")


def _candidates(name: str, folder: Path) -> Iterable[Path]:
    if name.startswith(":"):
        yield folder / name[1:]
        return
    yield folder / f"lib{name}.so"
    yield folder / f"lib{name}.a"
    if folder.is_dir():
        versioned = (file for file in folder.iterdir() if file.name.startswith(f"lib{name}.so."))
        yield from sorted(versioned, key=lambda file: (len(file.name), file.name))


def _system_dirs() -> list[Path]:
    report = toolchain.run(["-print-search-dirs"], "run the compiler").stdout
    listed = report.splitlines()[-1].partition("=")[2].split(":")
    return [Path(folder).resolve() for folder in [*listed, "/usr/local/lib"]]


def _is_shared(file: Path) -> bool:
    """False for a static library, and for a linker script such as glibc's `libm.so`."""
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def _outgrows_system_runtime(file: Path) -> bool:
    runtime = private_copies.CXX_RUNTIME
    if not _is_shared(file) or not (file.parent / runtime).exists():
        return False
    system = _find(f":{runtime}", [])
    return not private_copies.runtime_versions(file) <= private_copies.runtime_versions(system)

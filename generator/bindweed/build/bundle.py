"""Copy libraries into a package or leave them in place, and record which in its `_link.py`."""

import os
import runpy
import shutil
from collections.abc import Sequence
from pathlib import Path

from bindweed.build import libraries, private_copies
from bindweed.platform import binaries, linking
from bindweed.support import progress, publish, toolchain

LICENSES = Path(__file__).with_name("licenses")


def link(
    files: Sequence[Path],
    package_dir: Path,
    fetched: Path | None = None,
    used: set[Path] | None = None,
) -> list[str]:
    """Return the arguments that link the shim to the libraries `files`.

    Those from the prefix `fetched` are copied into the package, and the rest stay where they are.
    One that brings its own libstdc++, as in a conda environment, is copied all the same: in place
    it fails to load once NumPy has loaded the system's. So is the libstdc++ of a compiler that is
    newer than the system. `used` gains all that is copied.
    """
    shared = [file for file in files if binaries.is_shared(file)]
    copied = []
    for file in shared:
        if fetched and file.parent == (fetched / "lib").resolve():
            copied.append(file)
        elif _outgrows_system_runtime(file):
            progress.say(f"copying {file} into the package: it needs its own libstdc++")
            copied.append(file)
    places = {file: str(file) for file in shared}
    first = []
    if "-static-libstdc++" not in [*toolchain.compiler(), *toolchain.user_flags()]:
        own, system = _cxx_runtimes()
        if own != system:
            # With the system's first in line, the copy gives only the symbols that it lacks.
            first, files, copied = [str(system)], [*files, own], [*copied, own]
    rpath = []
    if copied:
        places |= _copy(copied, fetched, package_dir)
        rpath.append(f"{linking.OWN_FOLDER}/_libs")
        if used is not None:
            used.update(*map(private_copies.with_all_it_needs, copied))
    in_place = [file for file in shared if file not in copied]
    sonames = {name: str(file) for file in in_place if (name := binaries.soname_of(file))}
    folders = [file.parent for file in in_place]
    rpath += [str(each) for each in folders if each not in toolchain.system_library_dirs()]
    _write_link_module(package_dir, list(places.values()), sonames)
    # Files are named by path, not by -L and -l, so g++ keeps to its own libstdc++.
    arguments = first + [str(package_dir.absolute() / places.get(file, file)) for file in files]
    for entry in dict.fromkeys(rpath):
        arguments += linking.search_at_load(entry)
    return arguments


def forget_outside_paths(package_dir: Path) -> None:
    """For a package that will leave this machine."""
    linked = runpy.run_path(str(package_dir / "_link.py"))["LIBRARIES"]
    _write_link_module(package_dir, [each for each in linked if not os.path.isabs(each)], {})


def _write_link_module(package_dir: Path, paths: list[str], sonames: dict[str, str]) -> None:
    (package_dir / "_link.py").write_text(
        '"""The libraries that the shim is linked to: absolute, or relative to the package."""\n\n'
        f"LIBRARIES: list[str] = {paths!a}\n"
        f"SONAMES: dict[str, str] = {sonames!a}  # of those that were not copied\n"
    )


def _copy(files: list[Path], fetched: Path | None, package_dir: Path) -> dict[Path, str]:
    """Returns the path of each file's copy, relative to the package."""
    copies, names = private_copies.prepare(files)
    libs = package_dir / "_libs"
    skipped = shutil.ignore_patterns(publish.MARKER, private_copies.INDEX)
    shutil.copytree(copies, libs, ignore=skipped, dirs_exist_ok=True)
    if fetched and (fetched / "licenses").is_dir():
        shutil.copytree(fetched / "licenses", libs / "licenses", dirs_exist_ok=True)
    # GCC's libraries come with their exception to the GPL, but without the GPL itself.
    for exception in list(libs.rglob("RUNTIME.LIBRARY.EXCEPTION*")):
        shutil.copyfile(LICENSES / "GPL-3.0.txt", exception.with_name("COPYING3"))
    return {file: f"_libs/{name}" for file, name in zip(files, names, strict=True)}


def _cxx_runtimes() -> tuple[Path, Path]:
    """The compiler's libstdc++, and the one that a process may have loaded before the package."""
    own = libraries.find(f":{linking.CXX_RUNTIME}", [])
    return own, linking.system_runtime_if_older(than=own) or own


def _outgrows_system_runtime(file: Path) -> bool:
    runtime = linking.CXX_RUNTIME
    if not (file.parent / runtime).exists():
        return False
    offered = binaries.cxx_runtime_versions(_cxx_runtimes()[1])
    users = (each for each in private_copies.with_all_it_needs(file) if each.name != runtime)
    return any(not binaries.cxx_runtime_versions(each) <= offered for each in users)

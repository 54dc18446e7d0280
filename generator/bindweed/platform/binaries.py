"""Reading and changing compiled files, which are ELF, with binutils and patchelf."""

import os
import re
import shutil
import sysconfig
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from bindweed.errors import BindweedError
from bindweed.platform.linking import OWN_FOLDER
from bindweed.platform.programs import output_of


def is_shared(file: Path) -> bool:
    """False for a static library, and for a linker script such as glibc's `libm.so`."""
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def undefined_symbols(objects: list[Path]) -> set[str]:
    return set(output_of(["nm", "--undefined-only", *objects], "cannot read the objects").split())


def defined_symbols(file: Path) -> list[str]:
    """Each as its name, a space, and the letter that `nm` gives its kind."""
    report = output_of(["nm", "--defined-only", "--portability", file], "cannot read the shim")
    return [" ".join(each.split()[:2]) for each in report.splitlines()]


def demangled(symbols: Sequence[str]) -> list[str]:
    return output_of(["c++filt", *symbols], "cannot name symbols").splitlines()


def section_of(function: str) -> str:
    return f".text.{function}"


def uses(objects: list[Path]) -> Iterator[tuple[str, str]]:
    """Pairs of what is used and its user: a symbol by sections, and a section by its symbols."""
    failure = "cannot read the compiled shim"
    for line in output_of(["objdump", "-t", *objects], failure).splitlines():
        left, _, right = line.partition("\t")
        if right and "*UND*" not in left:
            yield left.split()[-1], right.split()[-1]
    section = ""
    for line in output_of(["objdump", "-r", *objects], failure).splitlines():
        if line.startswith("RELOCATION RECORDS"):
            section = line[line.index("[") + 1 : -2]
        elif " R_" in line and section != ".eh_frame" and not section.startswith(".debug"):
            yield re.sub(r"[-+]0x\w+$", "", line.split()[-1]), section


def cxx_runtime_versions(library: Path) -> set[str]:
    """The versions of libstdc++'s symbols that a library needs or defines."""
    report = output_of(["readelf", "--version-info", library], f"cannot read {library}")
    return set(re.findall(r"\b(?:GLIBCXX|CXXABI)_[\d.]+", report))


def soname_of(library: Path) -> str:
    """Empty if it has none."""
    return _patchelf(library, "--print-soname").strip()


def needed_by(library: Path) -> list[str]:
    return _patchelf(library, "--print-needed").splitlines()


def copy_stripped(library: Path, copy: Path) -> None:
    output_of(["strip", "--strip-unneeded", "-o", copy, library], f"cannot strip {library}")
    copy.chmod(0o755)


def rename(library: Path, needs: Mapping[str, str]) -> None:
    """Name it after its file, and have it find what it needs beside it, under these new names."""
    changes = ["--set-soname", library.name]
    for old, new in needs.items():
        changes += ["--replace-needed", old, new]
    _patchelf(library, *changes)
    # RPATH, unlike RUNPATH, comes before LD_LIBRARY_PATH.
    _patchelf(library, "--force-rpath", "--set-rpath", OWN_FOLDER)


def need_first(library: Path, soname: str) -> None:
    _patchelf(library, "--add-needed", soname)


def patchelf_path() -> str:
    """The program comes from PyPI, into a folder that is on PATH only in an activated venv."""
    folders = [sysconfig.get_path("scripts"), *os.get_exec_path()]
    program = shutil.which("patchelf", path=os.pathsep.join(folders))
    if program is None:
        raise BindweedError("patchelf is missing: install it with pip")
    return program


def _patchelf(library: Path, *arguments: str) -> str:
    return output_of([patchelf_path(), *arguments, library], f"cannot patch {library}")

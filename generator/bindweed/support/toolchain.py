"""The C++ compiler: whether it is there, where it looks, and compiling through a cache."""

import functools
import hashlib
import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from bindweed import platform
from bindweed.errors import BindweedError
from bindweed.platform.programs import words_of
from bindweed.support import cache, progress, publish


def _folder_of(package: str) -> Path:
    """Without importing it: the runtime may have yet to be compiled."""
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent


TEMPLATES = _folder_of("bindweed_templates")
RUNTIME = _folder_of("bindweed_runtime")
RUNTIME_SOURCES = RUNTIME / "_src"
INCLUDE = RUNTIME_SOURCES / "include"

COMMON_FLAGS = ["-fPIC", "-fvisibility=hidden", "-ffunction-sections", "-fdata-sections", "-w"]

_LINE_MARKER = re.compile(rb'\n# \d+ "[^\n]*"[ 1-4]*(?=\n)|\A# \d+ "[^\n]*')
_IS_ERROR = re.compile("error|undefined|ld: cannot").search


class CompileError(BindweedError):
    def __init__(self, what: str, output: str) -> None:
        errors = [line for line in output.splitlines() if _IS_ERROR(line)]
        super().__init__("\n".join([f"cannot {what}:", *(errors or output.splitlines())[:8]]))
        self.output = output


def compiler() -> list[str]:
    return words_of(os.environ.get("CXX", ""), "CXX") or ["g++"]


def user_flags() -> list[str]:
    return words_of(os.environ.get("CXXFLAGS", ""), "CXXFLAGS")


def python_include() -> Path:
    return Path(sysconfig.get_path("include"))


def runtime_search() -> list[str]:
    """The include path of the runtime's own C++, which alone sees Python's headers."""
    return [f"-I{each}" for each in (RUNTIME_SOURCES, INCLUDE, python_include())]


def require() -> None:
    platform.require_support()
    if not shutil.which(compiler()[0]):
        raise BindweedError(f"the C++ compiler {compiler()[0]} was not found: install g++")
    if not (python_include() / "Python.h").is_file():
        raise BindweedError(
            f"Python.h was not found in {python_include()}: install Python's headers (python3-dev)"
        )


def run(arguments: Sequence[str | Path], what: str) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        [*compiler(), *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        env=os.environ | {"LC_ALL": "C"},  # its messages are read by `build` and `blame`
        check=False,
    )
    if done.returncode != 0:
        raise CompileError(what, done.stderr)
    return done


@functools.cache
def _report(language: str) -> str:
    return run(["-E", "-v", "-x", language, os.devnull], "run the compiler").stderr


def system_include_dirs(language: str = "c++") -> list[Path]:
    return [Path(each).resolve() for each in _searched(_report(language))]


def owns(header: str) -> bool:
    """Whether the header came with the compiler, as the C++ library and the intrinsics do."""
    return bool(re.search(r"/(include/c\+\+|lib(64)?/(gcc|gcc-cross|clang))/", header))


def search_path(flags: Sequence[str]) -> list[str]:
    """The folders that `#include` searches with these flags, even those that do not exist."""
    arguments = ["-E", "-v", "-x", "c++", *flags, *user_flags(), os.devnull]
    report = run(arguments, "run the compiler").stderr
    absent = re.findall(r'^ignoring nonexistent directory "(.*)"$', report, re.MULTILINE)
    return [*_searched(report), *absent]


def _searched(report: str) -> list[str]:
    listed = report.partition("search starts here:\n")[2].partition("End of")[0]
    return re.findall(r"^ (.+)", listed, re.MULTILINE)


@functools.cache
def system_library_dirs() -> list[Path]:
    report = run(["-print-search-dirs"], "run the compiler").stdout
    listed = report.splitlines()[-1].partition("=")[2].split(":")
    return [Path(folder).resolve() for folder in [*listed, "/usr/local/lib"]]


def digest(*parts: object) -> str:
    """Of what decides a compiled file, with the compiler and the user's flags."""
    version = [line for line in _report("c++").splitlines() if " version " in line][:1]
    flags = [*compiler()[1:], *user_flags()]
    return hashlib.sha256(ascii((version, flags, parts)).encode()).hexdigest()[:32]


def compile_object(
    source: Path,
    flags: Sequence[str],
    search: Sequence[str],
    announce: str | None = None,
    read: set[Path] | None = None,
) -> Path:
    """Compile unless the cache has it, and add the files that it includes to `read`.

    `search` holds the flags that only the preprocessor needs. What is compiled is the very text
    that names the object, so a header that is saved meanwhile cannot get into it.
    """
    expanded = _expanded(source, flags, search, read)
    target = cache.folder("objects") / f"{digest(COMMON_FLAGS, flags, _checksum(expanded))}.o"
    with publish.locked(target):
        if not cache.is_whole(target):
            if announce:
                progress.say(announce)
            language = "cpp-output" if ("-x", "c") in pairwise(flags) else "c++-cpp-output"
            with publish.drafted(target) as draft, tempfile.NamedTemporaryFile() as text:
                Path(text.name).write_bytes(expanded)
                arguments = [*COMMON_FLAGS, *flags, *user_flags(), "-x", language, text.name]
                run(["-c", *arguments, "-o", draft], f"compile {source.name}")
            cache.seal(target)
    return target


def preprocessed_checksum(
    source: Path, flags: Sequence[str], search: Sequence[str], read: set[Path]
) -> str:
    return _checksum(_expanded(source, flags, search, read))


def _expanded(
    source: Path, flags: Sequence[str], search: Sequence[str], read: set[Path] | None
) -> bytes:
    arguments: list[str | Path] = [*COMMON_FLAGS, *flags, *search, *user_flags(), source]
    with tempfile.TemporaryDirectory() as folder:
        rule, text = Path(folder, "rule"), Path(folder, "text")
        run(["-E", "-MD", "-MF", rule, *arguments, "-o", text], f"compile {source.name}")
        if read is not None:
            read.update(_prerequisites(os.fsdecode(rule.read_bytes()))[1:])  # after the source
        return text.read_bytes()


def _checksum(expanded: bytes) -> str:
    """Without the line markers, so that it does not depend on where the files are."""
    return hashlib.sha256(_LINE_MARKER.sub(b"", expanded)).hexdigest()


def _prerequisites(rule: str) -> list[Path]:
    """The files in a rule that the compiler wrote for make."""
    words = re.findall(r"(?:\\[ \t]|[^ \t\n])+", rule.replace("\\\n", " ").partition(": ")[2])
    return [Path(re.sub(r"\\([ \t#])", r"\1", word).replace("$$", "$")) for word in words]

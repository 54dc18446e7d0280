"""Build and load the peer bindings, against the very library that `dnnl` has loaded."""

import ctypes
import importlib
import sys
import sysconfig
import tomllib
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import cffi

import dnnl
from benchmarks import ROOT, WORK
from bindweed import sources
from bindweed.platform.programs import output_of
from bindweed.support import toolchain
from dnnl import _link

HERE = Path(__file__).parent
BUILT = WORK / "peers" / f"{sysconfig.get_config_var('SOABI')}"
# What nanobind's and pybind11's own CMake rules give a release build.
FLAGS = ["-std=c++17", "-O3", "-DNDEBUG", "-fPIC", "-fvisibility=hidden", "-fno-strict-aliasing"]


def include_dir() -> Path:
    """The headers of the pinned oneDNN."""
    origin = ROOT / "presets" / "onednn" / "source.toml"
    table = tomllib.loads(origin.read_text(encoding="utf-8"))["source"]
    return sources.fetch(table, None, origin) / "include"


def library() -> Path:
    return Path(dnnl.__file__).parent / _link.LIBRARIES[0]


def with_bindweed() -> ModuleType:
    """small.hpp, bound as a user would."""
    command = [sys.executable, "-m", "bindweed", "generate", str(HERE / "small.hpp"), "--strict"]
    output_of([*command, "--package", "small", "--out", str(BUILT)], "cannot bind small.hpp")
    return _import("small")


def with_nanobind(stem: str, *, releases_gil: bool = False) -> ModuleType:
    """Load `STEM.cpp` of this folder, a nanobind module."""
    import nanobind

    name = f"{stem}_releasing" if releases_gil else stem
    home = Path(nanobind.include_dir()).parent
    options = [f"-I{home / 'include'}", f"-I{home / 'ext/robin_map/include'}"]
    options += ["-DNB_COMPACT_ASSERTIONS", f"-DNB_DOMAIN={name}", "-fno-stack-protector"]
    options += ["-DRELEASES_GIL"] if releases_gil else []
    return _load(name, [HERE / f"{stem}.cpp", home / "src" / "nb_combined.cpp"], options)


def with_pybind11() -> ModuleType:
    import pybind11

    return _load("with_pybind11", [HERE / "with_pybind11.cpp"], [f"-I{pybind11.get_include()}"])


def with_cffi() -> ModuleType:
    """`add` of small.hpp, in cffi's API mode."""
    source = BUILT / "with_cffi.cpp"
    BUILT.mkdir(parents=True, exist_ok=True)
    builder = cffi.FFI()
    builder.cdef("int add(int, int);")
    builder.set_source("with_cffi", '#include "small.hpp"', compiler_verbose=False)
    builder.emit_c_code(str(source))
    return _load("with_cffi", [source], [])


@cache
def with_cppyy() -> Any:
    """cppyy's global namespace, with oneDNN and relu.hpp in it."""
    import cppyy

    cppyy.add_include_path(str(include_dir()))
    ctypes.CDLL(str(library()), ctypes.RTLD_GLOBAL)  # where its JIT looks for symbols
    cppyy.include(str(HERE / "relu.hpp"))
    return cppyy.gbl


def _load(name: str, files: list[Path], options: list[str]) -> ModuleType:
    module, record = BUILT / f"{name}.so", BUILT / f"{name}.inputs"
    command = [*toolchain.compiler(), *FLAGS, *options, "-shared"]
    command += [f"-I{folder}" for folder in (HERE, include_dir(), toolchain.python_include())]
    command += [*map(str, files), str(library()), "-o", str(module)]
    command += ["-Xlinker", "-rpath", "-Xlinker", str(library().parent)]
    inputs = ascii([command, [file.read_bytes() for file in (*files, *sorted(HERE.glob("*.hpp")))]])
    if not (module.exists() and record.exists() and record.read_text() == inputs):
        print(f"compiling the peer {name}", file=sys.stderr)
        BUILT.mkdir(parents=True, exist_ok=True)
        record.unlink(missing_ok=True)
        output_of(command, f"cannot compile the peer {name}")
        record.write_text(inputs)
    return _import(name)


def _import(name: str) -> ModuleType:
    if str(BUILT) not in sys.path:
        sys.path.append(str(BUILT))
    importlib.invalidate_caches()
    return importlib.import_module(name)

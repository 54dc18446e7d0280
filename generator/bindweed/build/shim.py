"""Compile and link a package's shim."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from bindweed import platform
from bindweed.build import blame, incremental, wrappers
from bindweed.emit import Output
from bindweed.emit.render import C_SOURCE, CDEF, SHIM
from bindweed.platform import binaries, linking
from bindweed.preset import Native, Preset
from bindweed.preset.inputs import Inputs
from bindweed.support import cache, toolchain


def build(
    folder: Path,
    emitted: Output,
    preset: Preset,
    inputs: Inputs,
    link: list[str],
    is_c: bool,
    strict: bool,
) -> dict[str, str]:
    """Returns the shim symbols that cannot be built, each with why. If none, the shim is there."""
    search = [*inputs.flags, f"-I{toolchain.INCLUDE}"]
    flags = [f"-std={inputs.shim_std}", "-fno-access-control", "-fvisibility-inlines-hidden"]
    shim_flags = [*flags, "-O1", "-fpermissive"] if is_c else [*flags, "-O1"]
    sources = [each for native in preset.natives for each in _units(native)]
    inputs.read.update(Path(each) for native in preset.natives for each in native.sources)
    engine = _one_unit(sorted((toolchain.RUNTIME_SOURCES / "engine").glob("*.cpp")))
    pool = ThreadPoolExecutor(platform.cores())

    def start(source: Path, flags: list[str], announce: str | None = None) -> Future[Path]:
        return pool.submit(toolchain.compile_object, source, flags, search, announce, inputs.read)

    try:
        has_own_code = bool(preset.natives or preset.types)
        compiler = incremental.Compiler(shim_flags, search, inputs.read, has_own_code)
        compiling = pool.submit(compiler.compile, folder / SHIM)
        others = []
        if (folder / C_SOURCE).exists():
            others.append(start(folder / C_SOURCE, ["-x", "c", f"-std={inputs.c_std}", "-O2"]))
        others.append(pool.submit(wrappers.compile_object, folder / CDEF, preset.package))
        others += [start(each, [*flags, "-O2"], f"compiling {each.name}") for each in sources]
        others.append(pool.submit(_compile_engine, engine, inputs))
        objects = [each.result() for each in others]
        try:
            shim = compiling.result()
        except incremental.Refused as refused:
            return blame.not_compiling(refused, [*shim_flags, *search], emitted, strict)
    finally:
        pool.shutdown(cancel_futures=True)
    missing = _link([*shim.objects, *objects], link, folder / f"_shim{platform.EXTENSION_SUFFIX}")
    return blame.not_linking(missing, shim, objects, emitted) if missing else {}


def _compile_engine(unit: Path, inputs: Inputs) -> Path:
    """Without the library's flags, so that one object in the cache serves every package."""
    flags = ["-std=gnu++17", "-O2", "-fno-plt", "-fvisibility-inlines-hidden"]
    # These change the layout of the strings and vectors that it shares with the shim.
    flags += [each for each in inputs.flags if each.startswith("-D_GLIBCXX_")]
    search = toolchain.runtime_search()
    return toolchain.compile_object(unit, flags, search, "compiling the engine", inputs.read)


def _units(native: Native) -> list[Path]:
    sources = [Path(each) for each in native.sources]
    return [_one_unit(sources)] if native.together and sources else sources


def _one_unit(sources: list[Path]) -> Path:
    """As one unit, sources parse their headers and instantiate their templates only once."""
    text = "".join(f'#include "{each.absolute()}"\n' for each in sources)
    unit = cache.folder(f"units/{toolchain.digest(text)}") / f"{sources[0].parent.name}.cpp"
    if not cache.is_whole(unit):
        cache.store(unit, os.fsencode(text))
    return unit


def _link(objects: list[Path], libraries: list[str], target: Path) -> set[str]:
    """Returns the symbols that no library has."""
    undefined = binaries.undefined_symbols(objects)
    pythons = sorted(each for each in undefined if each.startswith(("Py", "_Py")))
    arguments = [*linking.options(pythons), *map(str, objects)]
    done = toolchain.run([*arguments, *libraries, *toolchain.user_flags(), "-o", target], "link")
    sanitizers = ("__asan", "__ubsan", "__tsan")
    return {
        each for each in linking.missing_symbols(done.stderr) if not each.startswith(sanitizers)
    }

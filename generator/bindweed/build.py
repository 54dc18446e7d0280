"""Compile and link a package's shim."""

import contextlib
import io
import os
import re
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

from bindweed import blame, cache, publish, toolchain
from bindweed.emit import C_SOURCE, CDEF, SHIM
from bindweed.inputs import Inputs
from bindweed.plan import Plan
from bindweed.preset import Native, Preset
from bindweed.programs import output_of

# Every argument is a word, and cffi's own conversion of an address takes a quarter of a call.
_QUICK_WORDS = """
static long long bindweed_word(PyObject *number) {
    int overflow = 1;
    long long value = 0;
    if (PyType_GetFlags(number->ob_type) & Py_TPFLAGS_LONG_SUBCLASS)
        value = PyLong_AsLongLongAndOverflow(number, &overflow);
    return overflow ? _cffi_to_c_int(number, long long) : value;
}
#undef _cffi_to_c_int
#define _cffi_to_c_int(number, type) bindweed_word(number)
"""
_UNDEFINED = re.compile(r"undefined reference to `([^']+)'")


def build(
    folder: Path, plan: Plan, preset: Preset, inputs: Inputs, link: list[str], is_c: bool
) -> dict[str, str]:
    """Returns the shim symbols that cannot be built, each with why. If none, the shim is there."""
    search = [*inputs.flags, f"-I{toolchain.INCLUDE}"]
    flags = [f"-std={inputs.shim_std}", "-fno-access-control", "-fvisibility-inlines-hidden"]
    sources = [each for native in preset.natives for each in _units(native)]
    sources += sorted((toolchain.TEMPLATES / "support").glob("*.cpp"))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        try:
            shim_flags = [*flags, "-O1", *["-fpermissive"] * is_c]
            note = f"compiling {len(plan.functions)} functions"
            shim = pool.submit(
                toolchain.compile_object, folder / SHIM, shim_flags, search, note, inputs.read
            )
            others = [pool.submit(_compile_wrappers, folder, preset.package)]
            for source in sources:
                arguments = (source, [*flags, "-O2"], search, f"compiling {source.name}")
                others.append(pool.submit(toolchain.compile_object, *arguments, inputs.read))
            if (folder / C_SOURCE).exists():
                c_flags = ["-x", "c", f"-std={inputs.c_std}", "-O2"]
                in_c = pool.submit(toolchain.compile_object, folder / C_SOURCE, c_flags, search)
                others.insert(0, in_c)
            objects = [each.result() for each in others]
            try:
                objects.insert(0, shim.result())
            except toolchain.CompileError as error:
                return blame.not_compiling(error, folder / SHIM, [*shim_flags, *search], plan)
        finally:
            pool.shutdown(cancel_futures=True)
    # A unit is named after its content, and this very run may have written it.
    inputs.read -= {each for each in sources if each.is_relative_to(cache.folder("units"))}
    missing = _link(objects, link, folder / "_shim.abi3.so")
    return blame.not_linking(missing, objects, plan) if missing else {}


def _units(native: Native) -> list[Path]:
    """As one unit, sources parse their headers and instantiate their templates only once."""
    sources = [Path(each) for each in native.sources]
    if not native.together or not sources:
        return sources
    text = "".join(f'#include "{each.absolute()}"\n' for each in sources)
    unit = cache.folder(f"units/{toolchain.digest(text)}") / f"{sources[0].parent.name}.cpp"
    if not unit.exists():
        _save(unit, text)
    return [unit]


def _save(file: Path, text: str) -> None:
    with publish.drafted(file) as draft:
        draft.write_bytes(os.fsencode(text))


def _compile_wrappers(folder: Path, package: str) -> Path:
    """cffi's side: a Python function for each shim function."""
    cdef = (folder / CDEF).read_text(encoding="utf-8")
    key = toolchain.digest(package, cdef, _QUICK_WORDS, metadata.version("cffi"))
    source = cache.folder("wrappers") / f"{key}.c"
    if not source.exists():
        import cffi

        builder, text = cffi.FFI(), io.StringIO()
        builder.cdef(cdef)
        builder.set_source(f"{package}._shim", _QUICK_WORDS + cdef, compiler_verbose=False)
        with contextlib.redirect_stdout(io.StringIO()):
            builder.emit_c_code(text)  # type: ignore[arg-type]
        _save(source, text.getvalue())
    # A wrapper only makes calls: optimizing it would triple the compile and gain next to nothing.
    flags = ["-x", "c", "-O0", "-DPy_LIMITED_API=0x030B0000"]
    return toolchain.compile_object(source, flags, [f"-I{toolchain.python_include()}"])


def _link(objects: list[Path], libraries: list[str], target: Path) -> set[str]:
    """Returns the symbols that no library has."""
    options = "-z,now,-z,defs,--warn-unresolved-symbols,--no-demangle,--gc-sections,--no-as-needed"
    # Headers that define functions without `inline` are included by a preset's sources too.
    arguments = ["-shared", "-pthread", f"-Wl,{options},--allow-multiple-definition"]
    arguments += map(str, objects)
    # Python provides these. Each warning about one costs ld a search through all the symbols.
    undefined = output_of(["nm", "--undefined-only", *objects], "cannot read the objects").split()
    pythons = sorted({each for each in undefined if each.startswith(("Py", "_Py"))})
    arguments += [f"-Wl,--ignore-unresolved-symbol={each}" for each in pythons]
    done = toolchain.run([*arguments, *libraries, *toolchain.user_flags(), "-o", target], "link")
    sanitizers = ("__asan", "__ubsan", "__tsan")
    return {each for each in _UNDEFINED.findall(done.stderr) if not each.startswith(sanitizers)}

"""Compile and link a package's shim. What fails is traced to the functions that it is in."""

import bisect
import contextlib
import io
import os
import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

from bindweed import cache, toolchain
from bindweed.emit import CDEF, SHIM
from bindweed.errors import BindweedError
from bindweed.inputs import Inputs
from bindweed.plan import Plan
from bindweed.preset import Preset
from bindweed.programs import output_of

_START = re.compile(r"^(?:bindweed::word|struct) (bw_\w+)", re.MULTILINE)
# Every argument is a word, and cffi's own conversion of an address takes a quarter of a call.
_QUICK_WORDS = """
static __attribute__((noinline)) long long bindweed_word(PyObject *number) {
    int overflow = 1;
    long long value = 0;
    if (PyLong_Check(number)) value = PyLong_AsLongLongAndOverflow(number, &overflow);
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
    sources = [Path(each) for native in preset.natives for each in native.sources]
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
            objects = [each.result() for each in others]
            try:
                objects.insert(0, shim.result())
            except toolchain.CompileError as error:
                return _not_compiling(error, (folder / SHIM).read_text(encoding="utf-8"), plan)
        finally:
            pool.shutdown(cancel_futures=True)
    missing = _link(objects, link, folder / "_shim.abi3.so")
    return _not_linking(missing, objects[0], plan) if missing else {}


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
        draft = source.with_suffix(f".{os.getpid()}")
        draft.write_text(text.getvalue(), encoding="utf-8")
        draft.replace(source)
    flags = ["-x", "c", "-O1", "-DPy_LIMITED_API=0x030B0000"]
    return toolchain.compile_object(source, flags, [f"-I{toolchain.python_include()}"])


def _link(objects: list[Path], libraries: list[str], target: Path) -> set[str]:
    """Returns the symbols that no library has."""
    options = "-z,now,-z,defs,--warn-unresolved-symbols,--no-demangle,--gc-sections,--no-as-needed"
    # Headers that define functions without `inline` are included by a preset's sources too.
    arguments = ["-shared", "-pthread", f"-Wl,{options},--allow-multiple-definition"]
    arguments += map(str, objects)
    done = toolchain.run([*arguments, *libraries, *toolchain.user_flags(), "-o", target], "link")
    pythons = ("Py", "_Py", "__asan", "__ubsan", "__tsan")
    return {each for each in _UNDEFINED.findall(done.stderr) if not each.startswith(pythons)}


def _not_compiling(error: toolchain.CompileError, shim: str, plan: Plan) -> dict[str, str]:
    lines = shim.splitlines()
    starts = [(n, found[1]) for n, line in enumerate(lines, 1) if (found := _START.match(line))]
    failed: dict[str, str] = {}
    blamed = None
    for line in error.output.splitlines():
        place = re.match(rf".*{re.escape(SHIM)}:(\d+):\d+: +(?!note)", line)
        if place and (index := bisect.bisect(starts, (int(place[1]), "~"))):
            blamed = starts[index - 1][1]
        if ": error: " in line and blamed:
            # The compiler's words differ between its versions, and the report must not.
            failed.setdefault(blamed, "the C++ compiler refuses the code that would call it")
            if blamed in plan.functions and plan.functions[blamed].hooks:
                raise error
    if not failed:
        raise error
    return failed


def _not_linking(missing: set[str], shim: Path, plan: Plan) -> dict[str, str]:
    """Follow the relocations back from each missing symbol to the shim functions that need it."""
    failure = "cannot read the compiled shim"
    sections = {}
    for line in output_of(["objdump", "-t", shim], failure).splitlines():
        left, _, right = line.partition("\t")
        if right and "*UND*" not in left:
            sections[right.split()[-1]] = left.split()[-1]
    users: dict[str, set[str]] = defaultdict(set)
    section = ""
    for line in output_of(["objdump", "-r", shim], failure).splitlines():
        if line.startswith("RELOCATION RECORDS"):
            section = line[line.index("[") + 1 : -2]
        elif " R_" in line and section != ".eh_frame" and not section.startswith(".debug"):
            symbol = re.sub(r"[-+]0x\w+$", "", line.split()[-1])
            users[sections.get(symbol, symbol)].add(section)
    hooks = {hook for function in plan.functions.values() for hook in function.hooks}
    names = output_of(["c++filt", *sorted(missing)], failure).splitlines()
    failed: dict[str, str] = {}
    for symbol, name in zip(sorted(missing), names, strict=True):
        reached: set[str] = set()
        queue = [symbol]
        while queue:
            new = users[queue.pop()] - reached
            reached |= new
            queue += new
        needing = {each.removeprefix(".text.") for each in reached} & plan.functions.keys()
        plain = re.sub(r"\[abi:\w+\]", "", name.partition("(")[0])
        if not needing or plain in hooks:
            raise BindweedError(f"cannot link: no library has {name}")
        failed |= dict.fromkeys(needing, f"{plain} is declared, but missing from the library")
    return failed

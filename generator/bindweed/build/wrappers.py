"""cffi's side of a package: a Python function for each function of the shim."""

import contextlib
import io
from importlib import metadata
from pathlib import Path

from bindweed.support import cache, publish, toolchain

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


def compile_object(cdef_file: Path, package: str) -> Path:
    cdef = cdef_file.read_text(encoding="utf-8")
    key = toolchain.digest(package, cdef, _QUICK_WORDS, metadata.version("cffi"))
    source = cache.folder("wrappers") / f"{key}.c"
    if not source.exists():
        publish.write(source, _c_source(cdef, package).encode())
    # A wrapper only makes calls: optimizing it would triple the compile and gain next to nothing.
    flags = ["-x", "c", "-O0", "-DPy_LIMITED_API=0x030B0000"]
    return toolchain.compile_object(source, flags, [f"-I{toolchain.python_include()}"])


def _c_source(cdef: str, package: str) -> str:
    import cffi

    builder, text = cffi.FFI(), io.StringIO()
    builder.cdef(cdef)
    builder.set_source(f"{package}._shim", _QUICK_WORDS + cdef, compiler_verbose=False)
    with contextlib.redirect_stdout(io.StringIO()):
        builder.emit_c_code(text)  # type: ignore[arg-type]
    return text.getvalue()

"""cffi's side of a package: a Python function for each function of the shim."""

import contextlib
import io
from importlib import metadata
from pathlib import Path

from bindweed.support import cache, publish, toolchain


def compile_object(cdef_file: Path, package: str) -> Path:
    cdef = cdef_file.read_text(encoding="utf-8")
    key = toolchain.digest(package, cdef, metadata.version("cffi"))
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
    builder.set_source(f"{package}._shim", cdef, compiler_verbose=False)
    with contextlib.redirect_stdout(io.StringIO()):
        builder.emit_c_code(text)  # type: ignore[arg-type]
    # So `ffi.addressof` gives a shim function itself, and not a stub that calls it.
    return text.getvalue().replace("(void *)_cffi_d_", "(void *)")

"""cffi's side of a package: the `lib` that has each function of the shim."""

import contextlib
import io
import re
from importlib import metadata
from pathlib import Path

from bindweed import platform
from bindweed.support import cache, toolchain

_SHIM_FUNCTION = re.compile(r"^void \*(bw_\w+)\(slot \*\);", re.MULTILINE)


def compile_object(cdef_file: Path, package: str) -> Path:
    cdef = cdef_file.read_text(encoding="utf-8")
    declared = _as_constants(cdef)
    key = toolchain.digest(package, declared, metadata.version("cffi"))
    source = cache.folder("wrappers") / f"{key}.c"
    if not cache.is_whole(source):
        cache.store(source, _c_source(cdef, declared, package).encode())
    # None of this is on the path of a call, and optimizing it would triple the compile.
    flags = ["-x", "c", "-O0", *platform.ABI_FLAGS]
    return toolchain.compile_object(source, flags, [f"-I{toolchain.python_include()}"])


def _as_constants(cdef: str) -> str:
    """cffi calls a constant function pointer through libffi, and compiles no wrapper for it.

    The engine needs only the address, and wrappers would take a fifth of a large build.
    """
    symbols = _SHIM_FUNCTION.findall(cdef)
    if not symbols:
        return cdef
    constants = f"typedef void *(*function)(slot *);\nstatic const function {', '.join(symbols)};"
    return f"{_SHIM_FUNCTION.sub('', cdef).rstrip()}\n{constants}\n"


def _c_source(cdef: str, declared: str, package: str) -> str:
    import cffi

    builder, text = cffi.FFI(), io.StringIO()
    builder.cdef(declared)
    builder.set_source(f"{package}._shim", cdef, compiler_verbose=False)
    with contextlib.redirect_stdout(io.StringIO()):
        builder.emit_c_code(text)  # type: ignore[arg-type]
    # So `ffi.addressof` gives a shim function itself, and not a stub that calls it.
    return text.getvalue().replace("(void *)_cffi_d_", "(void *)")

"""Refuse, at import, a oneDNN library that the headers of these bindings do not describe.

Only the version is read: reading the ISA would fix it, and `set_max_cpu_isa` would then fail.
"""

import os

from .._about import VERSION
from .._link import LIBRARIES

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


def check() -> None:
    from .._native import loaded_version

    _require(loaded_version(), "the library that it loaded")


def explain(error: ImportError) -> None:
    """The shim did not load, as when an older library lacks a function: say so, if that is why."""
    import ctypes

    for path in _candidates():
        try:
            version = ctypes.CDLL(path).dnnl_version
        except (OSError, AttributeError):
            continue
        version.restype = ctypes.POINTER(ctypes.c_int * 3)
        _require(tuple(version().contents), path)
        return


def _candidates() -> list[str]:
    """Where the library may be, in the loader's order; then where another major version may."""
    linked = [os.path.join(_PACKAGE, path) for path in LIBRARIES if "dnnl" in path]
    if not all(map(os.path.isabs, LIBRARIES)):
        return linked  # bundled, under a name that nothing else has
    name = f"libdnnl.so.{VERSION[0]}"
    folders = filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    return [*(os.path.join(folder, name) for folder in folders), *linked, name, "libdnnl.so"]


def _require(found: tuple[int, ...], library: str) -> None:
    if found[0] == VERSION[0] and found >= VERSION:
        return
    wanted, given = (".".join(map(str, version)) for version in (VERSION, found))
    raise ImportError(
        f"dnnl was generated from the headers of oneDNN {wanted}, but {library} is oneDNN {given}. "
        f"Use {wanted} or a later {VERSION[0]}.x, or generate dnnl again for this library.",
        name="dnnl",
    )

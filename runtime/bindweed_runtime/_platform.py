"""All of the runtime's Python that depends on the system, the CPU or the kind of interpreter."""

import os
import sys

# A free-threaded Python would load a regular one's modules too, and crash.
_IS_FREE_THREADED = "t" in sys.abiflags
_VERSION = f"{sys.version_info[0]}{sys.version_info[1]}"
_OWN_ABI = f"cpython-{_VERSION}t-" if _IS_FREE_THREADED else "abi3."

WCHAR_FORMAT = "I" if os.uname().machine == "aarch64" else "i"  # as in `struct`


def require_own_build(package: str, folder: str, module: str) -> None:
    """Raise if the package's compiled module is there only for other kinds of interpreter."""
    builds = [n for n in os.listdir(folder) if n.startswith(f"{module}.") and n.endswith(".so")]
    can_load = sys.implementation.name == "cpython" and sys.hexversion >= 0x030B0000
    if builds and not (can_load and any(n.startswith(f"{module}.{_OWN_ABI}") for n in builds)):
        kind = "free-threaded " if _IS_FREE_THREADED else ""
        raise ImportError(
            f"{package} was built for another interpreter than this {kind}Python "
            f"{sys.version.split()[0]}: it has only {', '.join(sorted(builds))}. "
            "Generate or install it again with this one.",
            name=package,
        )


require_own_build(__name__.rpartition(".")[0], os.path.dirname(__file__), "_native")

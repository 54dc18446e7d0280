"""All that depends on the operating system, the CPU or the kind of interpreter.

Linux is the only system so far. Another needs its own forms of `files`, `linking` and `binaries`.
"""

import os
import shutil
import sys
import sysconfig

from bindweed.errors import BindweedError
from bindweed.platform.programs import output_of

_PLATFORM = sysconfig.get_platform()  # such as linux-x86_64
_CONDA_PLATFORMS = {"linux-x86_64": "linux-64", "linux-aarch64": "linux-aarch64"}

# A checksum that names no platform is of this one's package.
USUAL_CONDA_PLATFORM = "linux-64"
CONDA_PLATFORM = _CONDA_PLATFORMS.get(_PLATFORM, _PLATFORM)

# The structs behind `va_list` on x86-64 and on Arm.
VA_LIST_TAGS = ("__va_list_tag", "__va_list")

# Free-threaded Python has no stable ABI, so there a build serves only one version.
if sysconfig.get_config_var("Py_GIL_DISABLED"):
    _PYTHON = f"cp{sys.version_info.major}{sys.version_info.minor}"
    _ABI = f"{_PYTHON}t"
    EXTENSION_SUFFIX: str = sysconfig.get_config_var("EXT_SUFFIX")
    ABI_FLAGS = ["-D_CFFI_NO_LIMITED_API"]
else:
    _PYTHON, _ABI = "cp311", "abi3"
    EXTENSION_SUFFIX = ".abi3.so"
    ABI_FLAGS = ["-DPy_LIMITED_API=0x030B0000"]

WHEEL_TAG = f"{_PYTHON}-{_ABI}-{_PLATFORM.replace('-', '_')}"


def require_support() -> None:
    if _PLATFORM not in _CONDA_PLATFORMS or sys.implementation.name != "cpython":
        raise BindweedError(
            "bindweed needs CPython on Linux, on x86-64 or 64-bit Arm, "
            f"but this is {sys.implementation.name} on {_PLATFORM}"
        )


def is_foreign_extension(name: str) -> bool:
    """Whether the file is a compiled module for another kind of interpreter than this one."""
    return name.endswith(".so") and not name.endswith(EXTENSION_SUFFIX)


def regular_python(purpose: str) -> str:
    """This one, unless it is free-threaded."""
    if _ABI == "abi3":
        return sys.executable
    question = "import sys; print(sys.version_info >= (3, 10) and 't' not in sys.abiflags)"
    for folder in [*os.get_exec_path(), *os.defpath.split(os.pathsep)]:
        python = shutil.which("python3", path=folder)
        if python and output_of([python, "-c", question], f"cannot run {python}") == "True\n":
            return python
    raise BindweedError(f"{purpose} needs a python3 on PATH that is not free-threaded")


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0))

"""Build the wheel of `dnnl` for every Linux with glibc 2.28 or later. Usage: manylinux.py OUT"""

import os
import shlex
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from bindweed.sources import rattler_python

_TAG = "manylinux_2_28_x86_64"
_TOOLCHAIN = ["gxx_impl_linux-64 12.*", "sysroot_linux-64 2.28.*"]
_COMPILER = "bin/x86_64-conda-linux-gnu-g++"
_EXPORTS = Path(__file__).resolve().with_name("exports.map")
# The libstdc++ of such a system is too old, so each module gets a private copy of what it uses.
_FLAGS = ["-static-libstdc++", "-Xlinker", f"--version-script={_EXPORTS}"]


def _install_toolchain(prefix: Path) -> None:
    installer = Path(__file__).with_name("conda_prefix.py")
    rattler_python.run(installer, prefix, *_TOOLCHAIN, failure="cannot fetch the compiler")
    for specs in prefix.glob("lib/gcc/*/*/specs"):
        specs.unlink()  # it would have every module search this prefix for libraries


def _run(module: str, *arguments: str | Path, cwd: Path, **variables: str) -> None:
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    environment = os.environ | {"PATH": path} | variables
    subprocess.run([sys.executable, "-m", module, *arguments], cwd=cwd, env=environment, check=True)


def main(out: Path) -> None:
    root = Path(__file__).resolve().parents[1]
    toolchain = root / "build/manylinux"
    _install_toolchain(toolchain)
    with tempfile.TemporaryDirectory() as name:
        # From an sdist, which has nothing that this machine's own compiler has built.
        scratch = Path(name)
        _run("hatchling", "build", "-t", "sdist", "-d", scratch, cwd=root)
        with tarfile.open(next(scratch.glob("*.tar.gz"))) as sdist:
            sdist.extractall(scratch / "source", filter="data")
        (project,) = (scratch / "source").iterdir()
        compiler = shlex.join([str(toolchain / _COMPILER), *_FLAGS])
        _run("hatchling", "build", "-t", "wheel", "-d", scratch, cwd=project, CXX=compiler)
        (wheel,) = scratch.glob("*.whl")
        _run("auditwheel", "repair", "--plat", _TAG, "--only-plat", "-w", out, wheel, cwd=scratch)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())

"""The compilers and interpreters that the manual claims, each with a checkout of its own."""

import os
import re
import shutil
import sys
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from support.child import ROOT

from . import programs

_FOR_TESTS = ["hypothesis", "pytest", "pytest-xdist"]
_OF_THIS_RUN = ("PYTHON", "PYTEST", "CXX", "MAKE", "MFLAGS", "ONEDNN", "OUT")


def requirements():
    """Those of the generator and of `dnnl`."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    return [*project["dependencies"], *project["optional-dependencies"]["generator"]]


@dataclass
class Setup:
    python: Path
    variables: dict = field(default_factory=dict)
    programs: list = field(default_factory=list)  # folders that come first in PATH
    packages: list = field(default_factory=list)  # folders to import from
    onednn: list = field(default_factory=list)  # options of `generate`
    checkout: Path = None

    def check_out(self, folder):
        """Nothing in it has been compiled, so the runtime is this setup's too."""
        listed = programs.run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT)
        for name in filter(None, listed.split("\0")):
            if (ROOT / name).exists():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(ROOT / name, folder / name)
        self.checkout = folder
        return self

    def run(self, *arguments, **variables):
        """Runs Python in the checkout, and gives what it prints."""
        own = [self.checkout / each for each in ("generator", "templates", "runtime", "generated")]
        path = [*self.programs, self.python.parent, *os.get_exec_path()]
        environment = {k: v for k, v in os.environ.items() if not k.startswith(_OF_THIS_RUN)}
        environment["PYTHONPATH"] = os.pathsep.join(map(str, own + self.packages))
        environment["PATH"] = os.pathsep.join(map(str, path))
        environment |= {"OMP_WAIT_POLICY": "passive", **self.variables, **variables}
        return programs.run(self.python, *arguments, cwd=self.checkout, env=environment)

    def test(self, *arguments):
        options = "-q", "-nauto", "--dist=loadgroup", "--tb=short"
        return self.run("-m", "pytest", *options, *arguments)


def _environment(name, python, wanted):
    def install(folder):
        programs.run(python, "-m", "venv", folder)
        programs.run(folder / "bin/pip", "install", *wanted, *_FOR_TESTS)

    return programs.once(f"venv {name}", install, [*wanted, *_FOR_TESTS]) / "bin/python"


def usual():
    return Setup(Path(sys.executable))


def compiler(spec, program):
    return Setup(Path(sys.executable), {"CXX": str(programs.conda(spec) / "bin" / program)})


def cpython(version, abi=None):
    spec = f"python {version}.* *_{abi}" if abi else f"python {version}.*"
    return Setup(_environment(spec, programs.conda(spec) / "bin/python", requirements()))


def lowest_versions():
    pinned = [re.split("[,;]", each)[0].replace(">=", "==") for each in requirements()]
    return Setup(_environment("lowest", programs.conda("python 3.11.*") / "bin/python", pinned))


def arm():
    system, emulated = programs.arm_system()

    def install(folder):
        tags = [f"--platform=manylinux_2_{minor}_aarch64" for minor in range(17, 37)]
        tags += ["--platform=manylinux2014_aarch64", "--python-version=3.11", "--only-binary=:all:"]
        pip = [sys.executable, "-m", "pip", "install", "--upgrade", "--target", folder]
        programs.run(*pip, *tags, *requirements(), *_FOR_TESTS)

    packages = programs.once("packages arm64", install, [*requirements(), *_FOR_TESTS])
    # This machine's own patchelf can change the files of any CPU.
    folders = [emulated, Path(sys.executable).parent]
    return Setup(emulated / "python", {}, folders, [packages], ["--root", system / "usr"])


SETUPS = {
    "usual": usual,
    "g++-16": lambda: compiler("gxx_linux-64 16.*", "x86_64-conda-linux-gnu-g++"),
    "clang++-23": lambda: compiler("clangxx 23.*", "clang++"),
    "cpython-3.12": lambda: cpython("3.12"),
    "cpython-3.13": lambda: cpython("3.13"),
    "cpython-3.14": lambda: cpython("3.14", "cp314"),
    "free-threaded": lambda: cpython("3.14", "cp314t"),
    "lowest-on-cpython-3.11": lowest_versions,
    "arm": arm,
}

"""`bindweed wheel`, the build backend, and the distribution `bindweed` on its own."""

import os
import re
import shutil
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from support.child import ROOT
from support.generating import bindweed
from support.installs import Environment, commit_all, copy_project, licenses_in, run

PC_FILE = """\
Name: twice
Description: doubles
Version: 1.0
Cflags: -I"{folder}/include" -DFACTOR=2
Libs: -L"{folder}/lib" -ltwice
"""
USE = "import twice; print(twice.twice(21), twice.factor())"


@pytest.fixture
def prefix(tmp_path):
    """A library that needs a second one, in a folder that the loader does not know."""
    folder = tmp_path / "my prefix"
    for name in ("include", "lib"):
        (folder / name).mkdir(parents=True)
    header = "int twice(int x);\nstatic inline int factor(void) { return FACTOR; }\n"
    (folder / "include/twice.h").write_text(header)
    (folder / "add.c").write_text("int add(int x, int y) { return x + y; }\n")
    (folder / "twice.c").write_text("int add(int, int);\nint twice(int x) { return add(x, x); }\n")
    for name, needs in ("add", []), ("twice", ["-Llib", "-ladd"]):
        target = ["-o", f"lib/lib{name}.so", f"-Wl,-soname,lib{name}.so"]
        run("gcc", "-shared", "-fPIC", f"{name}.c", *target, *needs, cwd=folder)
    (folder / "twice.pc").write_text(PC_FILE.format(folder=folder))
    (folder / "COPYING").write_text("Do as you please.\n")
    return folder


@pytest.mark.skipif(not shutil.which("pkg-config"), reason="pkg-config is not installed")
def test_a_wheel_works_with_the_builds_libraries_gone(prefix, tmp_path):
    command = ["wheel", "twice.h", "--package", "twice", "--pkg-config", "twice >= 1"]
    command += ["--version", "1.2", "--out", tmp_path / "dist"]
    search = {"PKG_CONFIG_PATH": str(prefix)}
    assert "may lack the licence of libadd" in bindweed(*command, env=search).stderr
    assert "warning" not in bindweed(*command, "--license", prefix / "COPYING", env=search).stderr
    shutil.rmtree(prefix)

    (wheel,) = (tmp_path / "dist").iterdir()
    report = run(sys.executable, "-m", "auditwheel", "show", wheel, cwd=tmp_path).stdout
    tag = re.search(r'tag:\s+"(manylinux_\w+)"', report)[1]
    assert wheel.name.startswith("twice-1.2-cp311-abi3-") and tag in wheel.name
    assert licenses_in(wheel) == [(ROOT / "LICENSE").read_text(), "Do as you please.\n"]
    with zipfile.ZipFile(wheel) as archive:
        assert [each for each in archive.namelist() if b"my prefix" in archive.read(each)] == []
    environment = Environment(tmp_path / "env")
    environment.install(wheel)
    assert environment.run("python", "-c", USE).stdout == "42 2\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--version", "one"], "cannot describe the wheel"),
        (["--version", "1", "--name", "a b"], "cannot describe the wheel"),
        (["--version", "1", "--license", "absent"], "cannot find the licence"),
        (["--version", "1", "--no-compile"], "a wheel must be compiled"),
        (["--version", "1", "--pkg-config", "absent"], "cannot find absent with pkg-config"),
    ],
)
def test_a_mistake_is_refused_before_any_compile(tmp_path, options, message):
    command = ["wheel", "fnmatch.h", "--package", "m", "--out", tmp_path / "dist", *options]
    assert bindweed(*command, status=2).stderr.startswith(f"bindweed: {message}")
    assert not (tmp_path / "dist").exists()


def test_both_distributions_ask_for_the_same():
    own, dnnls = (
        tomllib.loads((ROOT / folder / "pyproject.toml").read_text())["project"]
        for folder in ("generator", ".")
    )
    cffi = [each for each in dnnls["dependencies"] if each.startswith("cffi")]
    assert own["dependencies"] == sorted(cffi + dnnls["optional-dependencies"]["generator"])
    assert own["optional-dependencies"]["docs"] == dnnls["optional-dependencies"]["docs"]
    assert own["version"] == dnnls["version"]


def test_the_generator_installs_alone_from_its_sdist(tmp_path):
    project = copy_project(tmp_path / "project")
    command = ["-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path]
    run(sys.executable, *command, cwd=project / "generator")
    shutil.rmtree(project)
    environment = Environment(tmp_path / "env")
    environment.install(*tmp_path.glob("*.tar.gz"))

    def installed():
        files = (each for each in (environment.folder / "lib").rglob("*") if each.is_file())
        return {each: each.stat().st_mtime_ns for each in files if each.suffix != ".pyc"}

    before = installed()
    assert not any({"numpy", "dnnl"} & set(each.parts) for each in before)
    (tmp_path / "m.h").write_text("static inline int twice(int x) { return 2 * x; }\n")
    environment.run("bindweed", "generate", tmp_path / "m.h", "--package", "m", "--out", ".")
    assert environment.run("python", "-c", "import m; print(m.twice(21))").stdout == "42\n"
    assert installed() == before  # so site-packages may be read-only


def built_as_by_cibuildwheel(project, out):
    """It builds a wheel, and then has auditwheel repair it, although ours needs no repair."""
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", out / "built", ".", cwd=project)
    repair = ["-m", "auditwheel", "repair", "-w", out / "repaired", *(out / "built").iterdir()]
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    run(sys.executable, *repair, cwd=project, env={"PATH": path})
    (wheel,) = (out / "repaired").iterdir()
    return wheel


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["pip install", "cibuildwheel"])
def test_the_documented_pyproject_builds_with_bindweed_from_git(prefix, tmp_path, tool):
    project = copy_project(tmp_path / "project")
    commit_all(project)
    (text,) = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/shipping.md").read_text(), re.DOTALL)
    url = f"file://localhost{project}"  # an older pip takes no build requirement without a host
    (prefix / "pyproject.toml").write_text(text.replace("URL", url))
    (prefix / "preset.toml").write_text(
        'format = 1\npackage = "twice"\nheaders = "include/twice.h"\ndefines = "FACTOR=2"\n'
        'libraries = "twice"\nlibrary_dirs = "lib"\nlicenses = "COPYING"\n'
    )
    environment = Environment(tmp_path / "env")
    is_direct = tool == "pip install"
    environment.install(prefix if is_direct else built_as_by_cibuildwheel(prefix, tmp_path))
    shutil.rmtree(prefix)
    assert environment.run("python", "-c", USE).stdout == "42 2\n"
    assert not list(environment.folder.rglob("twice.c"))

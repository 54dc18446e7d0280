"""The project installs into a clean environment, and works there with its source gone."""

import platform
import re
import shutil
import sys
import zipfile

import pytest
from support.child import run_source
from support.installs import Environment, commit_all, copy_project, licenses_in, run

COMPUTE = """
import {first}, {second}
import numpy as np

eng = dnnl.engine(dnnl.engine.kind.cpu, 0)
a, b, c = np.ones((2, 3), "f"), np.ones((3, 4), "f"), np.zeros((2, 4), "f")
src, weights, dst = (dnnl.memory.from_array(array, eng) for array in (a, b, c))
pd = dnnl.matmul.primitive_desc(eng, src.get_desc(), weights.get_desc(), dst.get_desc())
arguments = {{dnnl.DNNL_ARG_SRC: src, dnnl.DNNL_ARG_WEIGHTS: weights, dnnl.DNNL_ARG_DST: dst}}
with dnnl.stream(eng) as stream:
    dnnl.matmul(pd).execute(stream, arguments)
    stream.wait()
assert (c == 3).all()
print(open("/proc/self/maps").read())
"""


def loaded(output, name):
    """The paths of the mapped files whose names start with `name`."""
    return {line.split(maxsplit=5)[5] for line in output.stdout.splitlines() if f"/{name}" in line}


def check_installation(environment):
    for first, second in (("numpy", "dnnl"), ("dnnl", "numpy")):
        output = environment.run("python", "-c", COMPUTE.format(first=first, second=second))
        (library,) = loaded(output, "libdnnl")
        assert library.startswith(str(environment.folder))
        assert "/site-packages/dnnl/_libs/" in library
    assert str(environment.folder) in environment.run("python", "-m", "dnnl").stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    project = copy_project(folder / "project")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=project)
    shutil.rmtree(project)
    (file,) = folder.glob("*.whl")
    return file


@pytest.mark.parametrize(("first", "second"), [("torch", "dnnl"), ("dnnl", "torch")])
def test_torch_loads_before_or_after_and_shares_one_openmp(first, second):
    product = "assert (torch.ones(64, 64) @ torch.ones(64, 64) == 64).all()"
    output = run_source(COMPUTE.format(first=first, second=second) + product)
    assert len(loaded(output, "libgomp")) == 1


def test_the_wheel_has_its_tag_stubs_and_licences(wheel):
    assert wheel.name.endswith("-cp311-abi3-linux_x86_64.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    assert {"dnnl/py.typed", "dnnl/__init__.pyi", "dnnl/_docs.py", "dnnl/api.json"} <= names
    assert "bindweed_runtime/py.typed" in names
    texts = "".join(licenses_in(wheel))
    for title in "Apache License", "GNU GENERAL PUBLIC LICENSE", "GCC RUNTIME LIBRARY EXCEPTION":
        assert title in texts


def test_the_bundled_libstdcxx_asks_nothing_of_the_system(wheel):
    report = run(sys.executable, "-m", "auditwheel", "show", wheel, cwd=wheel.parent).stdout
    needed = re.search(r'tag:\s+"manylinux_(\d+)_(\d+)', report).groups()
    assert tuple(map(int, needed)) <= tuple(map(int, platform.libc_ver()[1].split(".")))


def test_the_wheel_works_alone_and_with_the_generator_extra(wheel, tmp_path):
    environment = Environment(tmp_path / "env")
    environment.install(wheel)
    check_installation(environment)

    header = tmp_path / "twice.h"
    header.write_text("static inline int twice(int x) { return 2 * x; }\n")
    command = ("bindweed", "generate", header, "--package", "twice", "--out", ".")
    (line,) = environment.run(*command, succeeds=False).stderr.splitlines()
    assert "bindweed-dnnl[generator]" in line

    environment.install(f"{wheel}[generator]")
    environment.run(*command)
    assert environment.run("python", "-c", "import twice; print(twice.twice(21))").stdout == "42\n"


@pytest.mark.slow
def test_pip_installs_from_a_git_url(tmp_path):
    project = copy_project(tmp_path / "project")
    commit_all(project)
    environment = Environment(tmp_path / "env")
    environment.install(f"git+{project.as_uri()}")
    shutil.rmtree(project)
    check_installation(environment)


@pytest.mark.slow
@pytest.mark.parametrize("order", [1, -1], ids=["dnnl first", "bindweed first"])
def test_both_distributions_work_in_one_environment(wheel, tmp_path, order):
    environment = Environment(tmp_path / "env")
    for each in [wheel, copy_project(tmp_path / "project") / "generator"][::order]:
        environment.install(each)
    check_installation(environment)
    environment.run("bindweed", "generate", "fnmatch.h", "--package", "m", "--out", ".")
    environment.run("python", "-c", "import m; assert m.fnmatch('*.h', 'a.h', 0) == 0")


@pytest.mark.slow
def test_make_wheel_gives_one_for_old_systems(tmp_path):
    project = copy_project(tmp_path / "project")
    run(sys.executable, project / ".ci/manylinux.py", tmp_path / "dist", cwd=project)
    shutil.rmtree(project)
    (wheel,) = (tmp_path / "dist").iterdir()
    assert wheel.name.endswith("-cp311-abi3-manylinux_2_28_x86_64.whl")
    environment = Environment(tmp_path / "env")
    environment.install(wheel)
    check_installation(environment)

"""`make` on a copy of the project in which nothing is set up."""

import os
import sys
from pathlib import Path

import pytest
from support.installs import copy_project, run


@pytest.fixture
def project(tmp_path):
    return copy_project(tmp_path / "my projèct")


def make(project, *arguments, **options):
    return run("make", f"PYTHON={sys.executable}", *arguments, cwd=project, **options)


def failure(project, *arguments, **options):
    lines = make(project, *arguments, succeeds=False, **options).stderr.splitlines()
    progress = ("make: ***", "fetching ", "installing ")
    (line,) = (each for each in lines if not each.startswith(progress))
    return line


def test_a_missing_python_is_one_line(project):
    assert "python0 is not Python 3.11 or later" in failure(project, "generate", "PYTHON=python0")


@pytest.mark.slow
def test_make_generate_sets_up_everything(project, tmp_path):
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "", "PIP_CONFIG_FILE": os.devnull}
    message = failure(project, "generate", env=offline)
    assert "cannot install Python packages: ERROR: No matching distribution" in message

    env = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    first = make(project, "generate", env=env)
    assert "fetching onednn" in first.stderr and "compiling" in first.stderr
    assert first.stdout.split()[-2:] == ["matmul", "ok"]
    where = run(project / ".venv/bin/python", "-c", "import dnnl; print(dnnl)", cwd=tmp_path)
    assert str(project / "generated/dnnl") in where.stdout
    assert make(project, "generate", env=env).stderr == "generated/dnnl is up to date\n"

    (prefix,) = filter(Path.is_dir, (tmp_path / "cache/bindweed/sources").iterdir())
    own = make(project, "generate", f"ONEDNN_ROOT={prefix}", "OUT=it's out", env=env)
    assert str(project / "it's out/dnnl") in own.stdout

    assert "install g++" in failure(project, "generate", "CXX=no-such-g++", env=env)
    assert "available: 2.3, " in failure(project, "generate", "ONEDNN=9.9", env=env)

    assert "equals a fresh generation" in make(project, "drift", env=env).stdout
    (project / "generated/dnnl/REPORT.md").write_text("edited")
    assert "REPORT.md differs" in make(project, "drift", env=env, succeeds=False).stderr

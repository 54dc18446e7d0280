"""`bindweed upgrade`, on a copy of the preset and of the package."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest
from support.child import run_source
from support.generating import bindweed
from support.onednn_preset import QUICK, copy_preset, edit, pin

from bindweed import sources

OLD, NEW = "2.3", "3.11.1"


@pytest.fixture
def project(generated, tmp_path):
    generated(NEW)  # so that each upgrade finds its objects compiled
    preset, out = copy_preset(tmp_path), shutil.copytree(generated(OLD), tmp_path / "out")
    sources.move_pin(preset.with_name("source.toml"), OLD)
    return SimpleNamespace(
        preset=preset,
        out=out,
        options=["--preset", preset, "--out", out],
        checksum=pin(preset)["sha256"],
    )


def upgrade(project, *arguments, status=0):
    command = ["upgrade", *arguments, *project.options]
    return bindweed(*command, env=QUICK, imports_from=project.out, status=status)


def assert_on(project, release):
    program = "import dnnl; v = dnnl.version(); print(v.major, v.minor, v.patch, sep='.')"
    assert run_source(program, imports_from=project.out).stdout.startswith(release)
    assert pin(project.preset)["version"] == release
    assert (pin(project.preset)["sha256"] == project.checksum) == (release == OLD)
    assert [path.name for path in project.out.iterdir()] == ["dnnl"]


def test_a_break_does_not_stop_it(project):
    tests = shlex.join([sys.executable, "-c", "import dnnl.graph; print('tests passed')"])
    done = upgrade(project, NEW, "--test", tests)
    assert done.stdout.startswith("# API changes in `dnnl`, `2.3.0` → `3.11.1`")
    assert "## Breaking: removed" in done.stdout
    assert "tests passed" in done.stderr
    assert_on(project, NEW)


def test_failed_tests_keep_the_pin_and_say_how_to_go_back(project):
    done = upgrade(project, NEW, "--test", "false", status=1)
    assert_on(project, NEW)
    program, *arguments = shlex.split(done.stderr.rpartition("To go back: ")[2])
    assert program == "bindweed"
    bindweed(*arguments, env=QUICK)
    assert_on(project, OLD)


def test_an_unknown_version_lists_those_available(project):
    message = upgrade(project, "3.99", status=2).stderr
    assert all(release in message for release in ("3.99", "3.11.1", "3.2", "2.6.3"))
    assert_on(project, OLD)


def test_a_rule_that_no_longer_matches_names_itself(project):
    with project.preset.open("a") as file:
        file.write('\n[[rule]]\nmatch = "dnnl::logsoftmax_forward"\nskip = "not wanted"\n')
    message = upgrade(project, NEW, status=2).stderr
    assert "dnnl::logsoftmax_forward" in message
    assert str(project.preset) in message
    assert_on(project, OLD)


@pytest.mark.parametrize(
    "file", ["threads.hpp", pytest.param("threads.cpp", marks=pytest.mark.slow)]
)
def test_a_broken_header_or_a_compile_error_moves_nothing(project, file):
    edit(project.preset.parent / "native" / file, "int get_thread_count", "nit get_thread_count")
    assert f"{file}:" in upgrade(project, NEW, status=2).stderr
    assert_on(project, OLD)


def start(project, release, flags=""):
    return subprocess.Popen(
        [sys.executable, "-m", "bindweed", "upgrade", release, *project.options],
        env=os.environ | {"CXXFLAGS": QUICK["CXXFLAGS"] + flags},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    )


@pytest.mark.slow
def test_ctrl_c_moves_nothing(project):
    with start(project, NEW, f" -DNOT_CACHED_{os.getpid()}") as run:
        assert any("compiling" in line for line in run.stderr)
        os.killpg(run.pid, signal.SIGINT)
        assert "Traceback" not in run.stderr.read()
    assert run.returncode != 0
    assert_on(project, OLD)


@pytest.mark.slow
def test_two_at_once_leave_pin_and_package_agreeing(project):
    runs = [start(project, release) for release in (NEW, OLD)]
    for run in runs:
        message = run.communicate()[1]
        assert run.returncode == 0, message
    assert_on(project, pin(project.preset)["version"])

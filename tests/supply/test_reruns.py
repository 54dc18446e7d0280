"""A second run does only what is needed, and a failed or interrupted one loses nothing."""

import os
import select
import shlex
import signal
import subprocess
import sys
import uuid

import pytest
from support import installs
from support.child import run_python, run_source

# Logs each call. The first that matches STALL_AT says so on a FIFO and waits for a line on another.
COMPILER = """#!/bin/sh
echo "$*" >> "$(dirname "$0")/calls"
case "$STALL:$*" in ?*:$STALL_AT) mkdir "$STALL" && echo > "$STALL.reached" && read _ < "$STALL.go"
esac 2>/dev/null
exec g++ "$@"
"""
FILES = {
    "preset.toml": (
        'format = 1\npackage = "m"\nheaders = ["m.hpp"]\n[[native]]\nsources = ["m.cpp"]\n'
        '[python]\nfolder = "extras"\n'
    ),
    "m.hpp": '#include "part.hpp"\nint compiled();\n',
    "part.hpp": "#define ANSWER 1\n",
    "m.cpp": '#include "only #1 of $.hpp"\nint compiled() { return value; }\n',
    "only #1 of $.hpp": "const int value = 1;\n",
    "extras/__init__.py": "",
    "cxx": COMPILER,
}


class Project:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        for name, text in FILES.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        (folder / "cxx").chmod(0o755)
        self.env = {"CXX": shlex.quote(str(folder / "cxx"))}
        self.command = ["-m", "bindweed", "generate", "--preset", folder / "preset.toml"]
        self.command += ["--out", self.out]

    def generate(self, status=0, **env):
        return run_python(*self.command, env=self.env | env, status=status).stderr

    def start(self, **env):
        options = {"env": os.environ | self.env | env, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, *self.command], start_new_session=True, **options)

    def start_and_stall(self, at="*_shim.abi3.so"):
        for name in ("stall.reached", "stall.go"):
            os.mkfifo(self.folder / name)
        with open(self.folder / "stall.reached", "r+b", buffering=0) as reached:
            run = self.start(STALL=str(self.folder / "stall"), STALL_AT=at)
            assert select.select([reached], [], [], 180)[0]
        return run

    def edit(self, name, old, new):
        """With its size and its modification time unchanged, if the texts are of one length."""
        file = self.folder / name
        before = file.stat()
        file.write_text(file.read_text().replace(old, new))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    def values(self):
        source = "import m; print(m.ANSWER, m.compiled())"
        return run_source(source, imports_from=self.out).stdout.strip()


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "my projèct")
    project.generate()
    return project


def test_with_nothing_changed_nothing_is_compiled_or_written(project):
    assert project.values() == "1 1"
    (project.folder / "calls").unlink()
    before = (project.out / "m").stat().st_ino
    assert project.generate().endswith("m is up to date\n")
    assert (project.out / "m").stat().st_ino == before
    assert " -o " not in (project.folder / "calls").read_text()


def test_each_kind_of_change_is_noticed(project):
    project.edit("part.hpp", "1", "2")
    project.generate()
    assert project.values() == "2 1"

    project.edit("only #1 of $.hpp", "1", "3")
    project.generate()
    assert project.values() == "2 3"

    (project.folder / "extras/new.py").touch()
    assert "compiling" not in project.generate()
    assert (project.out / "m/_extras/new.py").exists()

    (project.out / "m/_shim.abi3.so").unlink()
    project.generate()
    assert project.values() == "2 3"

    assert "up to date" not in project.generate(CXXFLAGS="-O0 -DOTHER")


def test_each_failure_is_short_and_leaves_the_package_whole(project):
    assert project.generate(2, CXX="no-such-g++").splitlines() == [
        "bindweed: the C++ compiler no-such-g++ was not found: install g++"
    ]
    for name, place in [("m.cpp", "m.cpp:2"), ("m.hpp", "m.hpp:2")]:
        project.edit(name, "int compiled", "nonsense compiled")
        message = project.generate(2)
        assert place in message and "Traceback" not in message
    assert project.values() == "1 1"
    assert os.listdir(project.out) == ["m"]


def test_ctrl_c_leaves_the_package_whole(project):
    project.edit("part.hpp", "1", "2")
    with project.start_and_stall() as run:
        os.killpg(run.pid, signal.SIGINT)
        assert run.communicate(timeout=60)[1].endswith("bindweed: interrupted\n")
    assert run.returncode == 130
    assert project.values() == "1 1"
    assert os.listdir(project.out) == ["m"]


def test_a_second_run_waits_and_takes_up_an_edit_made_during_the_first(project):
    project.edit("part.hpp", "1", "2")
    with project.start_and_stall() as first:
        project.edit("part.hpp", "2", "3")
        with project.start() as second:
            waiting = second.stderr.readline()
            (project.folder / "stall.go").write_text("\n")
            assert waiting.startswith("waiting for another run")
            assert (first.wait(180), second.wait(180)) == (0, 0)
    assert project.values() == "3 1"


def test_a_header_saved_during_a_compile_gets_into_the_package_and_not_into_the_cache(project):
    # A name of its own, so that no earlier run has left the object in the cache.
    project.edit("m.cpp", "int compiled", f"int run_{uuid.uuid4().hex};\nint compiled")
    project.edit("only #1 of $.hpp", "1", "2")
    with project.start_and_stall(at="-c *") as run:
        project.edit("only #1 of $.hpp", "2", "3")
        (project.folder / "stall.go").write_text("\n")
        assert "only #1 of $.hpp changed meanwhile" in run.communicate(timeout=180)[1]
    assert project.values() == "1 3"

    project.edit("only #1 of $.hpp", "3", "2")
    project.generate()
    assert project.values() == "1 2"


def test_a_missing_python_header_is_one_line(tmp_path):
    source = """
        import sys, sysconfig
        from bindweed.cli import main

        sysconfig.get_config_vars()["installed_base"] = sys.argv[1]
        sys.exit(main(["generate", "m.h", "--package", "m", "--out", sys.argv[1]]))
    """
    (line,) = run_source(source, tmp_path, status=2).stderr.splitlines()
    assert line.startswith(f"bindweed: Python.h was not found in {tmp_path}")


def test_a_relative_library_folder_means_another_one_from_elsewhere(tmp_path):
    command = [sys.executable, "-m", "bindweed", "generate", "fnmatch.h", "--package", "m"]
    command += ["-L", "lib", "--no-compile", "--out", tmp_path / "out"]
    (tmp_path / "elsewhere").mkdir()
    folders = [tmp_path, tmp_path, tmp_path / "elsewhere"]
    messages = [installs.run(*command, cwd=folder).stderr for folder in folders]
    assert ["up to date" in each for each in messages] == [False, True, False]

"""A package folder is replaced whole or not at all."""

import os
import signal
import subprocess
import sys

import pytest

from bindweed.errors import BindweedError
from bindweed.platform import files
from bindweed.support import publish

# Writes one file, reports it, and writes another once it is told to go on.
WRITER = """
import sys
from pathlib import Path
from bindweed.platform import files
from bindweed.support import publish

with publish.staged(Path(sys.argv[1])) as folder:
    (folder / "first").write_text(sys.argv[2])
    print("half way", flush=True)
    input()
    (folder / "second").write_text(sys.argv[2])
"""


def start_writer(target, text):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", WRITER, target, text], text=True, **pipes)


def write(target, **files):
    with publish.staged(target) as folder:
        for name, text in files.items():
            (folder / name).write_text(text)


def contents(target):
    return {file.name: file.read_text() for file in target.iterdir() if file.name != publish.MARKER}


@pytest.fixture
def target(tmp_path):
    path = tmp_path / "ré sumé" / "pkg"
    write(path, old="1")
    return path


def test_the_new_folder_replaces_all_of_the_old(target):
    write(target, new="2")
    assert contents(target) == {"new": "2"}
    assert os.listdir(target.parent) == ["pkg"]


def test_a_file_system_without_exchange_gets_the_same_result(target, monkeypatch):
    monkeypatch.setattr(files, "exchange", lambda first, second: False)
    test_the_new_folder_replaces_all_of_the_old(target)


def test_a_failure_keeps_the_old_folder(target):
    with pytest.raises(TypeError):
        write(target, new="2", broken=None)
    assert contents(target) == {"old": "1"}
    assert os.listdir(target.parent) == ["pkg"]


def test_an_empty_folder_is_replaced(tmp_path):
    (tmp_path / "pkg").mkdir()
    write(tmp_path / "pkg", new="2")
    assert contents(tmp_path / "pkg") == {"new": "2"}


@pytest.mark.parametrize("mine", ["pkg/notes.txt", "pkg"])
def test_what_bindweed_did_not_write_is_kept(tmp_path, mine):
    (tmp_path / mine).parent.mkdir(exist_ok=True)
    (tmp_path / mine).write_text("mine")
    with pytest.raises(BindweedError, match="pkg exists and bindweed did not write it"):
        write(tmp_path / "pkg", new="2")
    assert (tmp_path / mine).read_text() == "mine"


def test_an_output_folder_that_is_a_file_is_named(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(BindweedError, match=r"cannot write into .*out"):
        write(tmp_path / "out" / "pkg")


def test_a_link_to_the_package_stays_a_link(target, tmp_path):
    (tmp_path / "link").symlink_to(target)
    write(tmp_path / "link", new="2")
    assert (tmp_path / "link").is_symlink()
    assert contents(target) == {"new": "2"}


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_loses_nothing_and_the_next_clears_up(target, how):
    with start_writer(target, "a") as writer:
        assert writer.stdout.readline() == "half way\n"
        writer.send_signal(how)
        assert writer.wait(60) != 0
    assert contents(target) == {"old": "1"}
    write(target, new="2")
    assert os.listdir(target.parent) == ["pkg"]


def test_a_run_killed_between_two_renames_is_undone(target):
    target.rename(target.with_name(".pkg.bindweed-old"))
    with publish.locked(target):
        assert contents(target) == {"old": "1"}


def test_a_second_run_waits_for_the_first(target):
    with start_writer(target, "a") as first:
        assert first.stdout.readline() == "half way\n"
        with start_writer(target, "b") as second:
            assert second.stderr.readline().startswith("waiting for another run on")
            first.communicate("\n", timeout=60)
            assert second.stdout.readline() == "half way\n"
            assert contents(target) == {"first": "a", "second": "a"}
            second.communicate("\n", timeout=60)
    assert contents(target) == {"first": "b", "second": "b"}
    assert os.listdir(target.parent) == ["pkg"]

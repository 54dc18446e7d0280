"""Libraries are copied into a package, or linked where they are."""

import ctypes
import runpy
import shutil
import subprocess

import pytest

from bindweed.build import bundle, libraries
from bindweed.errors import BindweedError
from bindweed.platform import linking


def link(output, source, *arguments):
    output.parent.mkdir(parents=True, exist_ok=True)
    command = ["g++", "-shared", "-fPIC", "-xc", "-", "-xnone", "-o", output, *arguments]
    subprocess.run(command, input=source, text=True, check=True)


def make_prefix(prefix, answer):
    """`libtop` needs `libbase`, and both have the same SONAME in every prefix."""
    lib = prefix / "lib"
    base = lib / "libbase.so.1"
    link(base, f"int base(void) {{ return {answer}; }}", "-Wl,-soname,libbase.so.1")
    top = "int base(void); int top(void) { return base(); }"
    link(lib / "libtop.so.1", top, "-Wl,-soname,libtop.so.1,-rpath,$ORIGIN", base)
    (lib / "libtop.so").symlink_to("libtop.so.1")
    (prefix / "licenses").mkdir()
    (prefix / "licenses/LICENSE").write_text("terms")
    return prefix


def link_shim(package, names, prefix, *, fetched):
    files = [libraries.find(name, linking.library_folders(prefix)) for name in names]
    arguments = bundle.link(files, package, prefix if fetched else None)
    link(package / "shim.so", "int top(void); int shim(void) { return top(); }", *arguments)


@pytest.fixture
def package(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "pkg").mkdir()
    return tmp_path / "pkg"


def test_a_bundle_outlives_its_prefix_and_can_move(package, tmp_path):
    prefix = make_prefix(tmp_path / "pré fix", 7)
    link_shim(package, ["top", "m"], prefix, fetched=True)
    shutil.rmtree(prefix)
    shutil.rmtree(tmp_path / "cache")
    moved = package.rename(tmp_path / "moved")
    assert ctypes.CDLL(moved / "shim.so").shim() == 7
    assert (moved / "_libs/licenses/LICENSE").read_text() == "terms"
    (recorded,) = runpy.run_path(moved / "_link.py")["LIBRARIES"]
    assert (moved / recorded).is_file()


def test_two_bundles_that_differ_only_in_a_dependency_load_side_by_side(package):
    for answer in (1, 2):
        folder = package / str(answer)
        link_shim(folder, ["top"], make_prefix(folder / "prefix", answer), fetched=True)
    assert [ctypes.CDLL(package / name / "shim.so").shim() for name in "12"] == [1, 2]


def test_a_library_of_the_users_is_linked_in_place(package, tmp_path):
    link_shim(package, ["top"], make_prefix(tmp_path / "a, b", 9), fetched=False)
    assert ctypes.CDLL(package / "shim.so").shim() == 9
    assert not (package / "_libs").exists()


def test_a_missing_library_is_named_with_where_it_was_sought(tmp_path):
    with pytest.raises(BindweedError, match=rf"'nowhere' \(libnowhere.so\) in {tmp_path}"):
        libraries.find("nowhere", [tmp_path])

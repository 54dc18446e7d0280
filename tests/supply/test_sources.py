"""Fetching, from a conda channel and a folder of wheels that the tests make themselves."""

import functools
import hashlib
import http.server
import io
import json
import os
import subprocess
import tarfile
import threading
import tomllib
import zipfile
from pathlib import Path

import pytest
import tomlkit
from support.child import run_source
from support.generating import bindweed

from bindweed import sources
from bindweed.errors import BindweedError

ORIGIN = Path("my preset.toml")
WRONG = "0" * 64


def checksum(file):
    return hashlib.sha256(file.read_bytes()).hexdigest()


class Channel:
    def __init__(self, folder, url):
        self.folder, self.url, self.records = folder, url, {}
        for subdir in ("linux-64", "noarch"):
            (folder / subdir).mkdir()
            (folder / subdir / "repodata.json").write_text('{"packages": {}}')

    def file(self, name, version, build=0):
        return self.folder / "linux-64" / f"{name}-{version}-{build}.tar.bz2"

    def add(self, name, version, build=0, depends=()):
        file = self.file(name, version, build)
        text = f"{version} build {build}".encode()
        with tarfile.open(file, "w:bz2") as archive:
            for path in (f"include/{name}.h", f"lib/lib{name}.so", "info/licenses/LICENSE"):
                member = tarfile.TarInfo(path)
                member.size = len(text)
                archive.addfile(member, io.BytesIO(text))
        record = {"name": name, "version": version, "build": str(build), "build_number": build}
        record |= {"depends": depends, "sha256": checksum(file), "subdir": "linux-64"}
        self.records[file.name] = record
        file.with_name("repodata.json").write_text(json.dumps({"packages": self.records}))

    def table(self, **changes):
        pin = {"conda": "demo", "version": "1.2", "sha256": checksum(self.file("demo", "1.2"))}
        return pin | {"channel": self.url} | changes


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "caché dir"))


@pytest.fixture
def channel(tmp_path):
    folder = tmp_path / "channel"
    folder.mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        channel = Channel(folder, f"http://127.0.0.1:{server.server_port}/")
        channel.add("base", "1")
        channel.add("demo", "1.2", depends=["base"])
        channel.add("demo", "1.10")
        yield channel
        server.shutdown()


@pytest.fixture
def wheel_table(tmp_path, monkeypatch):
    wheel = tmp_path / "demo-2.0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("demo/demo.h", "int demo(void);")
        archive.writestr("demo-2.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
        archive.writestr(
            "demo-2.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: demo\nVersion: 2.0\n"
        )
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())
    release = {"include": ["demo/*.h"], "pypi": {"demo==2.0": checksum(wheel)}}
    return {"version": "2.0", "releases": {"2.0": release}}


def failure(table, release=None):
    with pytest.raises(BindweedError) as caught:
        sources.fetch(table, release, ORIGIN)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_a_package_comes_with_its_dependencies_and_licences_and_only_once(channel):
    table = channel.table()
    prefix = sources.fetch(table, None, ORIGIN)
    assert sorted(os.listdir(prefix / "lib")) == ["libbase.so", "libdemo.so"]
    assert (prefix / "licenses/demo/LICENSE").read_text() == "1.2 build 0"
    channel.file("demo", "1.2").unlink()
    assert sources.fetch(table, "1.2.0", ORIGIN) == prefix


def test_the_checksum_keeps_the_pin_from_a_later_rebuild(channel):
    channel.add("demo", "1.2", build=1)
    prefix = sources.fetch(channel.table(), None, ORIGIN)
    assert (prefix / "include/demo.h").read_text() == "1.2 build 0"


def test_a_wrong_pin_is_refused_even_if_the_version_is_cached(channel):
    prefix = sources.fetch(channel.table(), None, ORIGIN)
    message = failure(channel.table(sha256=WRONG))
    assert message.startswith(f"wrong checksum for demo 1.2: my preset.toml expects {WRONG}")
    assert (prefix / "include/demo.h").exists()


@pytest.mark.parametrize("package", [("demo", "1.2"), ("base", "1")])
def test_a_download_that_differs_from_the_index_is_refused(channel, package):
    table = channel.table()
    channel.file(*package).write_bytes(channel.file("demo", "1.10").read_bytes())
    assert f"wrong checksum for {channel.file(*package).name}" in failure(table)


def test_a_failed_download_is_one_line_and_leaves_nothing_half_done(channel):
    table, file = channel.table(), channel.file("demo", "1.2")
    hidden = file.rename(file.with_name("hidden"))
    assert failure(table).startswith(f"cannot download demo from {channel.url}")
    hidden.rename(file)
    assert (sources.fetch(table, None, ORIGIN) / "include/demo.h").exists()


@pytest.mark.parametrize("release", ["9.9", "latest; true"])
def test_an_unknown_release_gets_the_list_of_those_available(channel, wheel_table, release):
    message = failure(channel.table(releases=wheel_table["releases"]), release)
    assert message == f"there is no release {release!r} of demo; available: 1.2, 1.10, 2.0"


def test_moving_the_pin_changes_only_the_version_and_checksum(channel, tmp_path):
    origin = tmp_path / "source.toml"
    lines = [f'{key} = "{value}"  # why' for key, value in channel.table().items()]
    before = "\r\n".join(["# Café", "[source]", *lines, ""]).encode()
    origin.write_bytes(before)
    with pytest.raises(BindweedError, match="no release"):
        sources.move_pin(origin, "9.9")
    assert origin.read_bytes() == before

    sources.move_pin(origin, "1.10")
    old, new = (checksum(channel.file("demo", version)).encode() for version in ("1.2", "1.10"))
    assert origin.read_bytes() == before.replace(b'"1.2"', b'"1.10"').replace(old, new)
    prefix = sources.fetch(tomllib.loads(origin.read_text())["source"], None, origin)
    assert (prefix / "include/demo.h").read_text() == "1.10 build 0"


def test_a_release_can_be_taken_from_a_wheel(wheel_table):
    prefix = sources.fetch(wheel_table, None, ORIGIN)
    assert (prefix / "include/demo.h").read_text() == "int demo(void);"


def test_a_package_takes_a_library_from_elsewhere_and_stays_standalone(wheel_table, tmp_path):
    compile_library = ["g++", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "libdemo.so"]
    subprocess.run(compile_library, input=b"int demo(void) { return 7; }", check=True)
    settings = {"format": 1, "package": "m", "headers": "demo.h", "source": wheel_table}
    preset, out = tmp_path / "preset.toml", tmp_path / "out"
    preset.write_text(tomlkit.dumps(settings | {"libraries": "demo", "library_dirs": "."}))
    program = "import m, m._runtime; assert m.demo() == 7"
    for command in (["generate", "--standalone"], ["upgrade", "2.0"]):
        bindweed(*command, "--preset", preset, "--out", out)
        run_source(program, imports_from=out)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"pypi": {"demo==2.0": WRONG}}, "wrong checksum for demo-2.0-py3-none-any.whl"),
        ({"pypi": {"demo==3.0": WRONG}}, "cannot download demo==3.0"),
        ({"lib": ["demo/*.so"]}, "'demo/*.so' matches nothing in release 2.0"),
        ({"lib": ["../*"]}, "must be a pattern of paths inside the archives"),
        ({"pypi": {"--pre": WRONG}}, 'must be "NAME==VERSION"'),
    ],
)
def test_a_bad_wheel_release_is_explained(wheel_table, change, expected):
    wheel_table["releases"]["2.0"] |= change
    assert expected in failure(wheel_table)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ({"conda": "demo"}, "source needs a version"),
        ({"version": "1"}, "source needs a conda package or a releases table"),
        ({"conda": "demo", "version": 1.2}, "source.version must be a version in quotes"),
        ({"conda": "demo", "verison": "1"}, "source has an unknown key 'verison'; did you mean 'v"),
    ],
)
def test_a_bad_table_names_the_file_and_the_key(table, expected):
    assert failure(table).startswith(f"my preset.toml: {expected}")

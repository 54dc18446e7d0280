"""The same headers and presets still offer all that they did with release 53fe318."""

import json
import lzma
from pathlib import Path

import pytest
from support.generating import bindweed
from support.releases import only_on

import dnnl

FROZEN = Path(__file__).parent / "frozen"


def changes(name, package, tmp_path):
    """What `bindweed diff` finds between frozen/NAME.api.json.xz and the package's folder."""
    old = tmp_path / "old.json"
    old.write_bytes(lzma.decompress((FROZEN / f"{name}.api.json.xz").read_bytes()))
    done = bindweed("diff", old, package, "--format", "json", status=None)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["changes"]


@only_on("==3.13.4")
def test_nothing_in_dnnl_breaks(tmp_path):
    found = changes("dnnl", Path(dnnl.__file__).parent, tmp_path)
    assert [change for change in found if change["breaking"]] == []


@pytest.mark.parametrize("name", ["lz4c", "sqlite", "tinyxml2"])
def test_an_example_preset_loses_nothing(name, tmp_path):
    bindweed("generate", "--preset", FROZEN / f"{name}.toml", "--no-compile", "--out", tmp_path)
    assert [each for each in changes(name, tmp_path / name, tmp_path) if each["breaking"]] == []


def test_the_preset_with_every_hook_gives_the_same_surface(depot_folder, tmp_path):
    assert changes("depot", depot_folder / "depot", tmp_path) == []

"""Generate `dnnl` through the command line, from other releases or from edited copies."""

import shutil
import tomllib

from bindweed import sources
from support.child import ROOT
from support.generating import bindweed

PRESET = ROOT / "presets/onednn/preset.toml"
# Unoptimised, a shim compiles several times faster.
QUICK = {"CXXFLAGS": "-O0"}


def generate(out, *options, preset=PRESET):
    return bindweed("generate", "--preset", preset, "--out", out, *options, env=QUICK)


def pin(preset=PRESET):
    return tomllib.loads(preset.with_name("source.toml").read_text())["source"]


def copy_preset(folder):
    shutil.copytree(PRESET.parent, folder / "preset")
    return folder / "preset" / PRESET.name


def copy_prefix(folder):
    """The pinned release as a user's own installation, with headers that may be edited."""
    original = sources.fetch(pin(), None, PRESET.with_name("source.toml"))
    shutil.copytree(original / "include", folder / "prefix/include")
    (folder / "prefix/lib").symlink_to(original / "lib")
    return folder / "prefix"


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))

"""The manual's examples of presets: each page's files are generated, and its sessions replayed."""

import dataclasses
import re
import tomllib
from collections import defaultdict

import pytest
from support.child import ROOT
from support.generating import bindweed, write
from support.manual import blocks, replay

from bindweed.preset import model

NAMES = "mapping presets rules-names rules-parameters rules-ownership own-code"
PAGES = [ROOT / f"docs/{name}.md" for name in NAMES.split()]
UNNAMED = {"cpp": "lib.hpp", "toml": "preset.toml", "pycon": "session.txt"}
OPENING = 'format = 1\npackage = "lib"\nheaders = ["lib.hpp"]\n'


def files_of(page):
    """The blocks of one file follow each other in it."""
    files = defaultdict(str)
    for block in blocks(page.read_text()):
        if name := block.file or UNNAMED.get(block.language):
            files[name] += block.text + "\n"
    if "format" not in tomllib.loads(files["preset.toml"]):
        files["preset.toml"] = OPENING + files["preset.toml"]
    return files


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_python_is_what_results(page, tmp_path):
    files = files_of(page)
    for name, text in files.items():
        write(tmp_path / name, "#pragma once\n" + text if name.endswith(".hpp") else text)
    for name in (name for name, text in files.items() if "format = 1" in text):
        bindweed("generate", "--strict", "--preset", tmp_path / name, "--out", tmp_path / "out")
    replay(tmp_path / "session.txt", tmp_path / "out")


@pytest.mark.parametrize("table", [*model.Entry.__subclasses__()], ids=lambda cls: cls.__name__)
def test_every_key_has_an_example(table):
    manual = "".join(page.read_text() for page in PAGES)
    if table is not model.Preset:  # the top-level keys that mirror options stand in a table
        manual = "".join(text for language, text in blocks(manual) if language == "toml")
    keys = [each.name for each in dataclasses.fields(table) if each.metadata]
    assert keys
    assert [key for key in keys if not re.search(rf"\b{key} = ", manual)] == []

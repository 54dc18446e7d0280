"""A file as users really save it gives the same bindings as a clean one."""

import codecs

import pytest
from support.generating import generate, write

HEADER = """\
#include "parts/part.h"
/* COMMENT */
#define WIDE (1 + \\
    2)
/// COMMENT
static inline int twice(part p) { return 2 * p.n; }  // COMMENT
"""
PART = "typedef struct { int n; /**< COMMENT */ } part;\n"
PRESET = """\
format = 1  # COMMENT
headers = ["lib.h"]

[[rule]]
match = "twice"
rename = "doubled"
"""

FORMS = {
    "crlf": ("plain", lambda text: text.replace("\n", "\r\n").encode()),
    "bom": ("plain", lambda text: codecs.BOM_UTF8 + text.encode()),
    "latin-1": ("plain", lambda text: text.replace("COMMENT", "café ©").encode("latin-1")),
    "cjk": ("plain", lambda text: text.replace("COMMENT", "漢字の注釈").encode()),
    "gbk": ("plain", lambda text: text.replace("COMMENT", "中文注释").encode("gbk")),
    "no last newline": ("plain", lambda text: text.rstrip().encode()),
    "path": ("mes en-têtes, été", str.encode),
}


def bindings(folder, encode):
    for name, text in [("lib.h", HEADER), ("parts/part.h", PART), ("preset.toml", PRESET)]:
        write(folder / name, encode(text))
    generate("--preset", folder / "preset.toml", "--no-compile", out=folder)
    names = ["__init__.py", "_types.py", "_shim/shim.cpp", "api.json", "REPORT.md"]
    return {name: (folder / "m" / name).read_bytes() for name in names}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    files = bindings(tmp_path_factory.mktemp("clean"), str.encode)
    assert all(
        each in files["__init__.py"] for each in (b"WIDE = 3", b"def doubled", b"class part")
    )
    return files


@pytest.mark.parametrize("form", FORMS)
def test_same_bindings(tmp_path, clean, form):
    folder, encode = FORMS[form]
    assert bindings(tmp_path / folder, encode) == clean

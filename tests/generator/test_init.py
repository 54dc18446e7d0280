"""`bindweed init` as a command. test_suggestions.py has the rules that it drafts."""

import contextlib
import os
import tomllib

import pytest
from support.generating import bindweed, write

from bindweed.cli import main


def test_the_draft_works_from_another_folder(tmp_path, capfd):
    folder = tmp_path / "bibliothèque 'a'\\b"
    write(folder / "inc" / "sizes.h", "typedef int length;")
    header = "#include <sizes.h>\n#ifdef ON\nvoid größe(void *data, length len);\n#endif\n"
    write(folder / "lib.h", header)
    with contextlib.chdir(folder):
        assert main(["init", "lib.h", "--package", "m", "-I", "inc", "-D", 'ON="x"', "-lm"]) == 0
    text = capfd.readouterr().out
    assert tomllib.loads(text) == {
        "format": 1,
        "package": "m",
        "headers": [str(folder / "lib.h")],
        "libraries": ["m"],
        "include_dirs": [str(folder / "inc")],
        "defines": ['ON="x"'],
        "rule": [{"match": "größe", "buffers": {"data": "len"}}],
    }
    assert "    # len follows data, and is named as a length.\n    { match" in text
    preset = write(tmp_path / "elsewhere" / "preset.toml", text)
    bindweed("generate", "--preset", preset, "--out", tmp_path, "--no-compile", "--strict")
    assert "check_length" in (tmp_path / "m/_shim/shim.cpp").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.h", "--package", "m"], "cannot find the header absent.h"),
        (["bad.h", "--package", "m"], "bad.h:1:1: unknown type name 'nothing'"),
        (["lib.h", "--package", "m", "-l", "absent"], "cannot find the library 'absent'"),
        (["lib.h", "--package", "class"], "as Python can import it"),
        (["lib.h", "--package", "m", "-L", os.fsdecode(b"\xff")], "a preset is UTF-8"),
    ],
)
def test_bad_input_prints_no_preset(tmp_path, capfd, arguments, message):
    write(tmp_path / "lib.h", "int f(void);")
    write(tmp_path / "bad.h", "nothing f(void);")
    with contextlib.chdir(tmp_path):
        assert main(["init", *arguments]) == 2
    printed = capfd.readouterr()
    assert printed.out == "" and message in printed.err

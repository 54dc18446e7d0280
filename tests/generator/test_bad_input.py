"""Bad input gets a message with its cause and place, and never becomes code."""

import pytest
from support.child import run_source
from support.generating import generate, refusal, write


@pytest.fixture
def header(tmp_path):
    return write(tmp_path / "lib.h", "static inline int one(int n) { return 1; }\n")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.h", "int f(void);\nint g(int;\n", "a.h:2:10: expected ')'"),
        ("a.h", '\n\n#include "gone.h"\n', "a.h:3:10: 'gone.h' file not found"),
        ("a.h", "#include <vector>\nclass c { nope x; };\n", "a.h:2:11: unknown type name 'nope'"),
        ("a.hpp", "inline int f() {\n  return y;\n}\n", "a.hpp:2:10: use of undeclared identifier"),
        ("a.hpp", "\nnamespace open {\n", "a.hpp:2:"),
    ],
)
def test_a_broken_header_is_named_with_its_line(tmp_path, name, text, message):
    assert message in refusal(write(tmp_path / name, text), out=tmp_path / "out")
    assert not (tmp_path / "out" / "m").exists()


@pytest.mark.parametrize(
    ("text", "messages"),
    [
        ('format = 1\nheadrs = ["a.h"]', ["'headrs'", "did you mean 'headers'?"]),
        (
            'format = 1\n[[rule]]\nmatch = "one"\nouptuts = ["n"]',
            ["rule 1", "did you mean 'outputs'?"],
        ),
        ('format = 1\n[[rule]]\nmatch = "two"\nskip = "x"', ["(match = two) matches nothing"]),
        ('format = 1\n[[rule]]\nmatch = "one"\noutputs = ["m"]', ["matches nothing"]),
        ('format = 1\n[[rule]]\nmatch = "one"\nbuffers.n = "result"', ["matches nothing"]),
        ('format = 1\n[[rule]]\nmatch = "one"\nversions = "3"', ["must be a range"]),
        ('format = 1\nc_module = "class"', ["`c_module`", "a name that Python allows"]),
        ('format = 1\n[[export]]\nname = "a.b"\ntarget = "c.d"', ["`name` in export 1"]),
        ('format = 1\n[[export]]\nname = "a"\ntarget = "b"', ["must be module.name"]),
        ('format = 1\n[[rule]]\nskip = "x"', ["needs `match`"]),
        ('format = 1\n[[rule]]\nmatch = "one"\nversions = "<3"', ["`version_macros`"]),
        ('format = 1\n[[alias]]\nname = "a"\ntarget = "b"', ["there is no b"]),
        ("format = 1\nlibraries = [1]", ["`libraries`", "not 1"]),
        ("format = 1\nheaders = [", ["not valid TOML"]),
        ('package = "m"', ["`format = 1`"]),
        ("format = 99", ["format 99"]),
        ('format = 1\ninclude = ["p.toml"]', ["included twice"]),
    ],
)
def test_a_wrong_preset_is_named_with_its_fault(tmp_path, header, text, messages):
    stderr = refusal(header, "--preset", write(tmp_path / "p.toml", text), out=tmp_path)
    assert all(each in stderr for each in ["p.toml", *messages]), stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('headers = "lib.h"', "cannot find the header lib.h in {}\n"),
        ('native = [{ bind = "lib.h" }]', "{0}/part.toml: cannot find {0}/lib.h"),
        ('native = [{ sources = "a.cpp" }]', "{0}/part.toml: cannot find {0}/a.cpp"),
        ('versions = ">=2"\nsource.version = "2"', "{}/part.toml: [source] chooses the release"),
        ('versions = ">=2"\ninclude = "pin.toml"', "{}/pin.toml: [source] chooses the release"),
    ],
)
def test_a_wrong_included_file_is_named_with_its_fault(tmp_path, header, text, message):
    folder = write(tmp_path / "part" / "part.toml", text).parent
    write(folder / "pin.toml", 'source.version = "2"')
    preset = write(tmp_path / "p.toml", 'format = 1\ninclude = "part/part.toml"')
    assert message.format(folder) in refusal(header, "--preset", preset, out=tmp_path)


@pytest.mark.parametrize(
    "setting",
    [
        'package = "m; import os"',
        'libraries = ["m -Wl,--wrap=x"]',
        'defines = ["A=1\\n#include <x>"]',
        'headers = ["a.h\\"\\n#error"]',
        'rule = [{ match = "one", rename = "x = print(1)\\ny" }]',
        'rule = [{ match = "one", before = "system(\\"ls\\")" }]',
        'rule = [{ match = "one", free = "f); g(" }]',
        'rule = [{ match = "one", instances = ["int>(); evil(); f<int"] }]',
        'rule = [{ match = "one", decorator = "a.b\\"); print(\\"" }]',
    ],
)
def test_a_preset_cannot_hold_code(tmp_path, header, setting):
    preset = write(tmp_path / "p.toml", f"format = 1\n{setting}")
    assert " must be " in refusal(header, "--preset", preset, out=tmp_path)


def test_text_of_a_header_or_a_path_stays_text(tmp_path):
    text = r'''
        /** """; raise SystemExit(7) # {{ 1 / 0 }} \N{x} */
        #define QUOTE "\"\"\"); raise SystemExit(7) # '\n{{ 1 / 0 }}\\"
        inline const char *echo(const char *text = "\"); raise SystemExit(7) #\n") { return text; }
        inline int dollar$sign() { return 1; }
    '''
    folder = tmp_path / "$(touch made); `touch made`, -x"
    generate(write(folder / "lib.hpp", text), out=folder)
    program = r"""
        import m
        assert m.QUOTE == "\"\"\"); raise SystemExit(7) # '\n{{ 1 / 0 }}\\"
        assert m.echo() == '"); raise SystemExit(7) #\n'
    """
    run_source(program, imports_from=folder)
    assert "dollar$sign" in (folder / "m" / "REPORT.md").read_text()
    assert not list(tmp_path.rglob("made"))


def test_a_handle_class_needs_its_getter(tmp_path):
    text = "template <class T> struct ref { T t; }; struct file : ref<int *> {};"
    preset = write(tmp_path / "p.toml", 'format = 1\nrule = [{ match = "ref", handle = true }]')
    stderr = refusal(write(tmp_path / "a.hpp", text), "--preset", preset, out=tmp_path)
    assert "`handle` for file: it has no method `get`" in stderr


def test_a_missing_header_or_library_is_named(tmp_path, header):
    assert "nowhere.h" in refusal("nowhere.h", out=tmp_path)
    assert "'nowhere'" in generate(header, "-l", "nowhere", out=tmp_path, status=2).stderr


def test_input_past_the_limits_is_refused(tmp_path):
    deep = write(tmp_path / "deep.hpp", "namespace n {" * 40 + "int f();" + "}" * 40)
    assert "32 nested scopes" in refusal(deep, out=tmp_path)
    large = tmp_path / "large.h"
    with large.open("wb") as file:
        file.truncate(33 << 20)
    assert "at most 32 MiB" in refusal(large, out=tmp_path)


def test_python_and_a_shim_that_disagree_do_not_import(tmp_path, header):
    generate(header, out=tmp_path / "old")
    generate(write(header, "static inline int one(long n) { return 1; }"), out=tmp_path / "new")
    (tmp_path / "old" / "m" / "_shim.abi3.so").replace(tmp_path / "new" / "m" / "_shim.abi3.so")
    stderr = run_source("import m", imports_from=tmp_path / "new", status=1).stderr
    assert "ImportError: m and its compiled shim disagree" in stderr


def test_a_long_line_of_bases_is_refused(tmp_path):
    text = "struct c0 {};" + "".join(f"struct c{n + 1} : c{n} {{}};" for n in range(250))
    assert "200 bases" in refusal(write(tmp_path / "line.hpp", text), out=tmp_path)


def test_a_macro_that_doubles_sixty_times_is_left_out(tmp_path):
    text = "#define M0 1\n" + "".join(f"#define M{n + 1} (M{n} + M{n})\n" for n in range(60))
    generate(write(tmp_path / "bomb.h", text), "--no-compile", out=tmp_path)
    assert "M10 = 1024" in (tmp_path / "m" / "__init__.py").read_text()
    assert "`M60`" in (tmp_path / "m" / "REPORT.md").read_text()

"""What the compiler refuses, and a rule with no effect, cannot pass unseen."""

from types import SimpleNamespace

import pytest
from support.analysis import analyze, named
from support.generating import generate, write

from bindweed.build import blame
from bindweed.build.incremental import Refused
from bindweed.errors import BindweedError
from bindweed.passes import idle_rules
from bindweed.support import toolchain

HEADER = """
int sum(const int *data, int size);
void fill(void *data);
int print(const char *format, ...);
"""


@pytest.mark.parametrize(
    ("rule", "why"),
    [
        (
            'match = "sum", buffers = { size = "data" }',
            "`buffers` needs a pointer, and size is int",
        ),
        ('match = "sum", text = true', "`text` needs a pointer, and the result is int"),
        ('match = "fill", success = 0', "`success` needs a result"),
        (
            'match = "print", rename = "say"',
            "all that it matches is left out (print: it is variadic, ",
        ),
    ],
)
def test_a_rule_with_no_effect_is_a_warning_or_an_error(tmp_path, capfd, rule, why):
    _, matches = analyze(tmp_path, HEADER, f"rule = [{{ {rule} }}]")
    idle_rules.check(matches, strict=False)
    warning = capfd.readouterr().err
    assert warning.startswith(f"warning: {tmp_path}/preset.toml: rule 1 (match = ")
    assert f"has no effect: {why}" in warning
    with pytest.raises(BindweedError) as raised:
        idle_rules.check(matches, strict=True)
    assert f"warning: {raised.value}\n" == warning


def test_an_effect_on_one_match_is_enough(tmp_path, capfd):
    rules = """rule = [
        { match = "*", arrays = "data" },
        { match = "*", gil = "keep" },
        { match = "print", skip = "not for users" },
    ]"""
    library, matches = analyze(tmp_path, HEADER, rules)
    idle_rules.check(matches, strict=True)
    assert named(library, "fill").parameters[0].array
    assert capfd.readouterr().err == ""


def test_a_key_that_no_stored_preset_has_must_have_its_effect(tmp_path):
    _, matches = analyze(tmp_path, HEADER, 'rule = [{ match = "sum", arrays = "data" }]')
    with pytest.raises(BindweedError, match="`arrays` needs a `void \\*`"):
        idle_rules.check(matches, strict=False)


def test_strict_fails_where_a_plain_run_passed_and_leaves_its_output(tmp_path):
    preset = write(tmp_path / "p.toml", 'format = 1\nrule = [{ match = "sum", text = true }]')
    options = [write(tmp_path / "lib.h", HEADER), "--preset", preset, "--no-compile"]
    assert "warning: " in generate(*options, out=tmp_path).stderr
    before = (tmp_path / "m/api.json").stat()
    assert "has no effect" in generate(*options, "--strict", out=tmp_path, status=2).stderr
    assert (tmp_path / "m/api.json").stat().st_mtime_ns == before.st_mtime_ns


def blamed(folder, setting, body, strict=False):
    """Of a shim whose second function has that body."""
    functions = f"void *bw_good() {{\n return 0;\n}}\nvoid *bw_bad() {{\n {body};\n}}\n"
    shim = write(folder / "shim.cpp", f"{setting}\n{functions}")
    with pytest.raises(toolchain.CompileError) as raised:
        toolchain.run(["-fsyntax-only", "-w", shim], "compile")
    unhooked = SimpleNamespace(hooks=[])
    plan = SimpleNamespace(functions={"bw_good": unhooked, "bw_bad": unhooked})
    return blame.not_compiling(Refused(raised.value, shim), [], plan, strict)


def test_the_compilers_first_message_is_quoted_without_folders(tmp_path):
    body = 'static_assert(false, "see " __FILE__); static_assert(false, "second")'
    [(symbol, reason)] = blamed(tmp_path, "", body).items()
    assert symbol == "bw_bad"
    assert reason.startswith("the C++ compiler refuses") and reason.endswith("see shim.cpp")
    with pytest.raises(BindweedError, match=r"bw_bad: static.assert.* see shim\.cpp"):
        blamed(tmp_path, "", body, strict=True)


def test_a_missing_caster_always_fails(tmp_path):
    setting = (
        'template <class T> struct C { static_assert(!sizeof(T), "bindweed has no caster"); };'
    )
    with pytest.raises(BindweedError, match=r"C<double>.*\n.*bindweed has no caster"):
        blamed(tmp_path, setting, "C<double>()")


def test_strict_refuses_what_does_not_compile_but_not_a_missing_symbol(tmp_path):
    header = write(tmp_path / "lib.hpp", "int missing();\ninline int one() { return 1; }\n")
    generate(header, "--strict", out=tmp_path)
    assert "missing from the library" in (tmp_path / "m/REPORT.md").read_text()
    text = "template <class T> struct box { int get() { return T::none; } };\nusing b = box<int>;\n"
    write(header, text)
    assert "'none' is not a member" in generate(header, "--strict", out=tmp_path, status=2).stderr
    assert "missing from the library" in (tmp_path / "m/REPORT.md").read_text()
    generate(header, out=tmp_path)
    assert "'none' is not a member" in (tmp_path / "m/REPORT.md").read_text()

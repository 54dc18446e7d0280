"""Each header in cases/ is one kind of construct. Its comment lines say how it must behave.

    // do: STATEMENT                 run it; `\\n\\t` and `\\n\\n` start a line, indented or not
    // true: EXPRESSION              it is true
    // raises NAME: STATEMENT        it raises that exception
    // report: TEXT                  REPORT.md has the text

A TOML file of the same name is its preset. expected/ has the Python that each must give;
`UPDATE_EXPECTED=1 pytest tests/generator` rewrites that, for the diff to be reviewed.
"""

import os

import pytest
from support.child import ROOT, run_python, run_source
from support.generating import CASES, generate

HEADERS = sorted(path for path in CASES.iterdir() if path.suffix in (".h", ".hpp"))


@pytest.fixture(scope="module", params=HEADERS, ids=lambda path: path.name)
def case(request, tmp_path_factory):
    header, out = request.param, tmp_path_factory.mktemp("case")
    preset = header.with_suffix(".toml")
    generate(header, *(["--preset", preset] if preset.exists() else []), out=out)
    return header, out


def test_behaviour(case):
    run_python(ROOT / "tests" / "support" / "case_runner.py", *case)


def test_modules_have_no_public_name_but_the_librarys_and_ffi(case):
    program = """
        import importlib, pathlib, m
        from bindweed.api import api_json

        api = api_json.load(pathlib.Path(m.__file__).with_name("api.json"))
        groups = api.modules, api.classes, api.enums, api.functions, api.constants, api.aliases
        paths = {f"m.{each.path}" for group in groups for each in group} | {"m.ffi"}
        for enum in (each for each in api.enums if not each.scoped):
            scope = f"m.{enum.path}".rpartition(".")[0]
            paths |= {f"{scope}.{member.name}" for member in enum.members}
        for each in api.modules:
            module = importlib.import_module(f"m.{each.path}".rstrip("."))
            names = [*module.__all__, *(name for name in dir(module) if name[0] != "_")]
            assert not {f"{module.__name__}.{name}" for name in names} - paths
    """
    run_source(program, imports_from=case[1])


def test_the_converters_are_wrapped(case):
    lines = (case[1] / "m" / "_types.py").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if len(line) > 100] == []


def test_python_text(case):
    header, out = case
    modules = sorted((out / "m").rglob("__init__.py"))
    text = "\n\n".join(path.read_text(encoding="utf-8") for path in modules)
    expected = CASES.parent / "expected" / f"{header.stem}.txt"
    if os.environ.get("UPDATE_EXPECTED"):
        expected.write_text(text, encoding="utf-8")
    assert text == expected.read_text(encoding="utf-8")

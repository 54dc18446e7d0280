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
from support.child import ROOT, run_python
from support.generating import CASES, generate

HEADERS = sorted(path for path in CASES.iterdir() if path.suffix in (".h", ".hpp"))


@pytest.fixture(scope="module", params=HEADERS, ids=lambda path: path.name)
def case(request, tmp_path_factory):
    header, out = request.param, tmp_path_factory.mktemp("case")
    preset = header.with_suffix(".toml")
    generate(header, *["--preset", preset] * preset.exists(), out=out)
    return header, out


def test_behaviour(case):
    run_python(ROOT / "tests" / "support" / "case_runner.py", *case)


def test_python_text(case):
    header, out = case
    modules = sorted((out / "m").rglob("__init__.py"))
    text = "\n\n".join(path.read_text(encoding="utf-8") for path in modules)
    expected = CASES.parent / "expected" / f"{header.stem}.txt"
    if os.environ.get("UPDATE_EXPECTED"):
        expected.write_text(text, encoding="utf-8")
    assert text == expected.read_text(encoding="utf-8")

"""Each header in cases/ is one kind of construct. Its comment lines say how it must behave.

    // do: STATEMENT                 run it; `\\n\\t` and `\\n\\n` start a line, indented or not
    // true: EXPRESSION              it is true
    // raises NAME: STATEMENT        it raises that exception
    // report: TEXT                  REPORT.md has the text

Each line is a test of its own, such as `test_line[classes.hpp:17]`. The lines of a header run in
order, in one process, with the package as `m` and the runtime as `rt`. `-k classes.hpp` selects a
header, and `CASES_FOLDER=DIR pytest ...` runs the headers of another folder.

A TOML file of the same name is its preset. expected/ has the Python that each must give;
`UPDATE_EXPECTED=1 pytest tests/generator` rewrites that, for the diff to be reviewed.
"""

import functools
import os
import subprocess
from pathlib import Path

import pytest
from support import case_runner
from support.child import run_source
from support.generating import CASES, generate

FOLDER = Path(os.environ.get("CASES_FOLDER") or CASES).resolve()
HEADERS = sorted(path for path in FOLDER.iterdir() if path.suffix in (".h", ".hpp"))
LINES = {
    f"{header.name}:{line.number}": (header, line)
    for header in HEADERS
    for line in case_runner.lines_of(header)
}


def with_its_header(name, header, *rest):
    """With `--dist=loadgroup`, one worker takes all of a header's tests."""
    return pytest.param(header, *rest, id=name, marks=pytest.mark.xdist_group(header.name))


each_header = pytest.mark.parametrize("header", [with_its_header(h.name, h) for h in HEADERS])


class Case:
    """A header, which is generated and run at most once, whichever of its tests are selected."""

    def __init__(self, header, out):
        self.header, self.out, self.refusal = header, out, None
        preset = header.with_suffix(".toml")
        try:
            generate(header, *(["--preset", preset] if preset.exists() else []), out=out)
        except (AssertionError, subprocess.TimeoutExpired) as error:
            self.refusal = f"cannot generate {header.name}: {error}"

    @functools.cached_property
    def failures(self):
        return case_runner.run(self.header, self.out)


@pytest.fixture(scope="module")
def case_of(tmp_path_factory):
    return functools.cache(lambda header: Case(header, tmp_path_factory.mktemp("case")))


@pytest.fixture
def case(header, case_of):
    if refusal := case_of(header).refusal:
        pytest.fail(refusal, pytrace=False)
    return case_of(header)


@pytest.mark.parametrize(
    ("header", "line"), [with_its_header(n, *each) for n, each in LINES.items()]
)
def test_line(case, line):
    if failure := case.failures[line.number]:
        pytest.fail(f"{failure}\n\n{case.header}:{line.number}: {line}", pytrace=False)


@each_header
def test_the_process_ends_cleanly(case):
    if failure := case.failures[case_runner.EXIT]:
        pytest.fail(failure, pytrace=False)


@each_header
def test_the_header_checks_something(header):
    assert {line.verb for line in case_runner.lines_of(header)} - {"do"}


@each_header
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
    run_source(program, imports_from=case.out)


@each_header
def test_no_line_of_the_types_module_is_over_100_columns(case):
    lines = (case.out / "m" / "_types.py").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if len(line) > 100] == []


@each_header
@pytest.mark.skipif(FOLDER != CASES, reason="expected/ is for the project's own cases")
def test_python_text(case):
    modules = sorted((case.out / "m").rglob("__init__.py"))
    text = "\n\n".join(path.read_text(encoding="utf-8") for path in modules)
    expected = CASES.parent / "expected" / f"{case.header.stem}.txt"
    if os.environ.get("UPDATE_EXPECTED"):
        expected.write_text(text, encoding="utf-8")
    assert text == expected.read_text(encoding="utf-8")

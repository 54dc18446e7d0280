"""The runner of header cases must fail where it should, say why, and go on. `m` is Python here."""

import pytest
from support import case_runner
from support.case_runner import EXIT
from support.child import run_python
from support.generating import write

MODULE = """
import os, signal
alive = 0
def add(a, b): return a + b
def fail(): raise KeyError("no key")
def crash(): os.kill(os.getpid(), signal.SIGSEGV)
class Counted:
    def __init__(self): global alive; alive += 1
    def __del__(self): global alive; alive -= 1
    def one(self): return 1
class Mute:
    def __repr__(self): raise ValueError("closed")
"""
# Each line, and all that is said of it.
OUTCOMES = {
    "// do: x = 3": None,
    "// true: m.add(x, 1) == 4 and rt.__name__ == 'bindweed_runtime'": None,
    "// true: m.add(x, 1) == 5": "AssertionError: assert 4 == 5\n  where 4 = m.add(x, 1)",
    "// true: x == 3 and [x] == [2] and m.fail()": (
        "AssertionError: assert [3] == [2]\n  where [3] = [x]"
    ),
    "// true: 4 < x < m.fail()": "AssertionError: assert 4 < 3 < m.fail()\n  where 3 = x",
    "// true: not x or x is None": (
        "AssertionError: assert not 3 or 3 is None\n  where 3 = x\n  where 3 = x"
    ),
    "// true: isinstance(x, str)": (
        "AssertionError: assert isinstance(3, <class 'str'>)\n"
        "  where 3 = x\n  where <class 'str'> = str"
    ),
    "// true: m.alive": "AssertionError: assert 0\n  where 0 = m.alive",
    "// true: m.Mute() is None": (
        "AssertionError: assert <Mute, whose repr raises ValueError('closed')> is None\n"
        "  where <Mute, whose repr raises ValueError('closed')> = m.Mute()"
    ),
    "// true: (y := m.add(*[x, x])) == 6 and all(n < y for n in range(y))": None,
    "// true: m.Counted().one() + m.alive == 1 and m.Counted() and m.alive == 0": None,
    "// do: def check(n):\\n\\tassert n == 1\\n\\ncheck(1); check(2)": (
        "AssertionError: assert 2 == 1\n  where 2 = n"
    ),
    "// do: raise SystemExit(0)": "SystemExit: 0",
    "// true: z": "NameError: name 'z' is not defined",
    "// raises LookupError: m.fail()": None,
    "// raises KeyError: z = 1; m.add(x, z)": "did not raise KeyError, and gave 4",
    "// raises KeyError: x / 0": "ZeroDivisionError: division by zero",
    "// raises NameError: pass": "did not raise NameError, and gave None",
    "// raises rt.Nothing: m.fail()": (
        "AttributeError: module 'bindweed_runtime' has no attribute 'Nothing'"
    ),
    "// report: variadic": None,
    "// report: template": "'template' is not in REPORT.md:\nf: it is variadic",
    "// true: x == 3": None,
}


def prepare(folder, *lines, module=MODULE):
    write(folder / "m" / "__init__.py", module)
    write(folder / "m" / "REPORT.md", "f: it is variadic")
    write(folder / "bindweed_runtime.py", "")  # so that nothing has to be compiled
    return write(folder / "case.h", "\n".join(lines))


def run(folder, *lines, module=MODULE, **options):
    return case_runner.run(prepare(folder, *lines, module=module), folder, **options)


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    return run(tmp_path_factory.mktemp("lines"), *OUTCOMES)


@pytest.mark.parametrize(("number", "line"), list(enumerate(OUTCOMES, 1)), ids=str)
def test_each_line_has_its_own_outcome(outcomes, number, line):
    assert outcomes[number] == OUTCOMES[line]


def test_lines_are_numbered_as_in_the_header(tmp_path):
    text = "\ufeff// do: a\r\nint f();\f\r\n// Some prose: no check.\r\n// raises rt.Error: f()\r\n"
    lines = case_runner.lines_of(write(tmp_path / "case.h", text))
    assert {each.number: str(each) for each in lines} == {
        1: "// do: a",
        4: "// raises rt.Error: f()",
    }


def test_failures_cost_no_second_process(tmp_path):
    log = tmp_path / "log"
    module = f"with open({str(log)!r}, 'a') as file: file.write('imported')"
    failures = run(tmp_path, "// true: 0", "// do: 1 / 0", "// true: 1", module=module)
    assert [number for number, failure in failures.items() if failure] == [1, 2]
    assert log.read_text() == "imported"


def test_the_lines_after_a_crash_run_with_the_state_before_it(tmp_path):
    lines = ["do: x = [1]", "do: m.crash()", "true: x.pop() == 1", "do: m.os._exit(0)", "true: x"]
    failures = run(tmp_path, *(f"// {each}" for each in lines))
    assert [failures[number] for number in (1, 3, EXIT)] == [None, None, None]
    assert failures[2].startswith("the process ended with SIGSEGV") and " in crash" in failures[2]
    assert failures[4] == "the process ended with status 0"
    assert failures[5] == "AssertionError: assert []\n  where [] = x"


def test_a_line_that_hangs_is_stopped(tmp_path):
    failures = run(tmp_path, "// do: m.signal.pause()", "// true: m.add", seconds=2)
    assert "Timeout" in failures[1] and failures[2] is None


def test_a_crash_at_exit_is_a_failure_of_its_own(tmp_path):
    failures = run(tmp_path, "// do: import atexit; atexit.register(m.crash)")
    assert failures[1] is None and "SIGSEGV" in failures[EXIT]


@pytest.mark.parametrize(("end", "said"), [("fail()", "KeyError"), ("crash()", "SIGSEGV")])
def test_no_line_passes_if_the_import_fails(tmp_path, end, said):
    failures = run(tmp_path, "// do: pass", "// true: 1", module=MODULE + end)
    assert failures.keys() == {1, 2, EXIT}
    assert all(each.startswith("cannot import m") and said in each for each in failures.values())


def test_as_a_command_it_prints_what_failed(tmp_path):
    header = prepare(tmp_path, "// true: 1", "// do: m.fail()")
    printed = run_python("-m", "support.case_runner", header, tmp_path, status=1).stdout
    assert printed.startswith(f"{header}:2: // do: m.fail()\nTraceback")
    assert printed.endswith("KeyError: 'no key'\n1 of 2 lines hold\n")

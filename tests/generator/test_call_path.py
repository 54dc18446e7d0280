"""What holds of every call, seen from below the generated Python."""

import shutil
from pathlib import Path

import pytest
from support.child import run_python, run_source
from support.generating import generate, write

import bindweed_runtime

HEADER = """
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>
inline int add(int a, int b = 1 + 2) { return b < 0 ? throw std::out_of_range("b") : a + b; }
inline std::vector<std::string_view> halves(const std::string &text = std::string(40, 'x')) {
    return {std::string_view(text).substr(0, 20), std::string_view(text).substr(20)};
}
typedef int getter, destructor;  // as Python.h has them too
inline getter first(destructor value) { return value; }
struct Pair { Pair(int a, int b = 2) : a(a), b(b) {} int a, b; };
inline int digits(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j = 0) {
    int all = 0;
    for (int each : {a, b, c, d, e, f, g, h, i, j}) all = all * 10 + each;
    return all;
}
"""


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("call_path")
    generate(write(folder / "lib.hpp", HEADER), "--strict", out=folder)
    return folder


def test_a_shim_function_can_be_called_through_cffi_and_takes_no_python(out):
    program = """
        import m
        from m._shim import ffi, lib

        [add] = [getattr(lib, name) for name in dir(lib) if name.startswith("bw_add_")]
        slots, a, b = ffi.new("slot[3]"), ffi.new("int *", 20), ffi.new("int *", 22)
        slots[0].value, slots[1].value = a, b
        assert add(slots) == ffi.NULL and ffi.cast("int *", slots[2].value)[0] == 42
        slots[1].value = ffi.NULL
        assert add(slots) == ffi.NULL and ffi.cast("int *", slots[2].value)[0] == 23
        slots[1].value, b[0] = b, -1
        assert add(slots) != ffi.NULL

        assert m.first(7) == 7
        assert m.halves() == ["x" * 20] * 2  # which point into the default argument
    """
    run_source(program, imports_from=out, env={"MALLOC_PERTURB_": "165"})


def test_no_python_code_runs_during_a_call(out):
    program = """
        import sys, m

        def calls():
            pair = m.Pair(b=4, a=3)
            pair.a = m.add(pair.b, b=1)
            return pair.a, m.Pair(pair).b, m.halves(text="y" * 21), m.digits(*range(1, 10), j=0)

        calls()  # the first call reads the declarations
        entered = []
        sys.setprofile(lambda frame, event, _: event == "call" and entered.append(frame.f_code))
        results = calls()
        sys.setprofile(None)
        assert results == (5, 4, ["y" * 20, "y"], 1234567890), results
        assert entered == [calls.__code__], entered
    """
    run_source(program, imports_from=out)


def test_a_class_is_called_as_any_python_class_is(out):
    program = """
        from unittest import mock
        import m

        fields = lambda pair: (pair.a, pair.b)
        assert fields(m.Pair(*[1], **{"b": 7})) == (1, 7)
        assert [fields(each) for each in map(m.Pair, [5])] == [(5, 2)]

        plain = m.Pair.__init__
        with mock.patch.object(m.Pair, "__init__", lambda self, a, b: plain(self, b, a)):
            assert fields(m.Pair(1, b=9)) == (9, 1)
        assert fields(m.Pair(1, b=9)) == (1, 9)

        class Twice(m.Pair):
            def __init__(self, a):
                super().__init__(a, a)

        assert type(Twice(6)) is Twice and fields(Twice(6)) == (6, 6)
        m.Pair.__new__ = lambda cls, a: "made elsewhere"
        assert m.Pair(1) == "made elsewhere"
    """
    run_source(program, imports_from=out)


def test_a_row_without_its_caster_fails_the_run(tmp_path):
    runtime = tmp_path / "runtime" / "bindweed_runtime"
    shutil.copytree(Path(bindweed_runtime.__file__).parent, runtime)
    write(runtime / "_src/include/bindweed/casters/complex.hpp", "")
    header = write(tmp_path / "lib.hpp", "#include <complex>\nstd::complex<float> root();\n")
    command = "-m", "bindweed", "generate", header, "--package", "m", "--out", tmp_path
    done = run_python(*command, imports_from=runtime.parent, status=2, timeout=600)
    assert "bindweed has no caster" in done.stderr and "complex<float>" in done.stderr
    assert not (tmp_path / "m").exists()

"""What holds of every call, seen from below the generated Python."""

import shutil
from pathlib import Path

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
"""


def test_a_shim_function_can_be_called_through_cffi_and_takes_no_python(tmp_path):
    generate(write(tmp_path / "lib.hpp", HEADER), "--strict", out=tmp_path)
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
    run_source(program, imports_from=tmp_path, env={"MALLOC_PERTURB_": "165"})


def test_a_row_without_its_caster_fails_the_run(tmp_path):
    runtime = tmp_path / "runtime" / "bindweed_runtime"
    shutil.copytree(Path(bindweed_runtime.__file__).parent, runtime)
    write(runtime / "_src/include/bindweed/casters/complex.hpp", "")
    header = write(tmp_path / "lib.hpp", "#include <complex>\nstd::complex<float> root();\n")
    command = "-m", "bindweed", "generate", header, "--package", "m", "--out", tmp_path
    done = run_python(*command, imports_from=runtime.parent, status=2, timeout=600)
    assert "bindweed has no caster" in done.stderr and "complex<float>" in done.stderr
    assert not (tmp_path / "m").exists()

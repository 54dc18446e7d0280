"""Which files are bound, in which language, and against which library."""

import json
import subprocess

from support.child import run_source
from support.generating import generate, write


def names(out):
    api = json.loads((out / "m" / "api.json").read_text())
    return {each["path"] for kind in ("functions", "constants") for each in api[kind]}


def test_only_the_headers_own_folder_tree_is_bound(tmp_path):
    write(tmp_path / "other" / "other.h", "int other(void);")
    write(tmp_path / "lib" / "detail" / "inner.h", "int inner(void);")
    text = '#include <stdio.h>\n#include <other.h>\n#include "detail/inner.h"\nint outer(FILE *f);'
    header = write(tmp_path / "lib" / "lib.h", text)
    generate(header, "-I", tmp_path / "other", "--no-compile", out=tmp_path)
    assert names(tmp_path) == {"inner", "outer"}


def test_a_system_header_can_be_named_without_binding_its_neighbours(tmp_path):
    generate("fnmatch.h", out=tmp_path)
    assert "fnmatch" in names(tmp_path)
    program = "import m; assert m.fnmatch('*.h', 'a.h', 0) == 0 != m.fnmatch('*.h', 'a.c', 0)"
    run_source(f"import sys; sys.path.insert(0, sys.argv[1]); {program}", tmp_path)


def test_language_standard_and_defines(tmp_path):
    text = """
        #ifdef __cplusplus
        int in_cpp(void);
        #if __cplusplus >= 202002L
        int in_20(void);
        #endif
        #else
        int in_c(void);
        #endif
        #if LEVEL == 2
        int level(void);
        #endif
    """
    header = write(tmp_path / "lib.h", text)
    for options, expected in [
        ([], {"in_c"}),
        (["--language", "c++", "-DLEVEL=2"], {"in_cpp", "level"}),
        (["--std", "c++20"], {"in_cpp", "in_20"}),
    ]:
        generate(header, *options, "--no-compile", out=tmp_path)
        assert names(tmp_path) == expected


def test_what_a_library_lacks_costs_nothing_else(tmp_path):
    header = write(
        tmp_path / "lib.hpp",
        """
        struct here { here(); virtual ~here(); virtual int there() const; int absent() const; };
        struct gone { gone(); virtual ~gone(); static int count(); };
        int present(), missing();
        """,
    )
    source = """
        #include "lib.hpp"
        here::here() {}
        here::~here() {}
        int here::there() const { return 1; }
        int gone::count() { return 2; }
        int present() { return 3; }
    """
    library = tmp_path / "libpartial.so"
    build = ["g++", "-shared", "-fPIC", write(tmp_path / "lib.cpp", source), "-o", library]
    subprocess.run(build, check=True)
    generate(header, "-L", tmp_path, "-l", "partial", out=tmp_path)
    program = "import m; assert (m.here().there(), m.gone.count(), m.present()) == (1, 2, 3)"
    run_source(f"import sys; sys.path.insert(0, sys.argv[1]); {program}", tmp_path)
    report = (tmp_path / "m" / "REPORT.md").read_text()
    assert all(f"`{each}()`" in report for each in ("missing", "here::absent", "gone::gone"))

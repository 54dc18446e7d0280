"""Which files are bound, in which language, and against which library."""

import json
import subprocess

from support.child import run_source
from support.generating import generate, write


def names(out):
    api = json.loads((out / "m" / "api.json").read_text())
    return {each["path"] for kind in ("functions", "constants") for each in api[kind]}


def build_library(source, library):
    subprocess.run(["g++", "-shared", "-fPIC", source, "-o", library], check=True)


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
    run_source(program, imports_from=tmp_path)


def test_a_header_wins_over_the_systems_of_the_same_name(tmp_path):
    generate(write(tmp_path / "glob.h", "static inline int mine(void) { return 5; }"), out=tmp_path)
    run_source("import m; assert m.mine() == 5", imports_from=tmp_path)


def test_a_preset_can_give_the_options_with_paths_relative_to_each_file(tmp_path):
    text = """
        #if __cplusplus >= 202002L && LEVEL == 2
        namespace vendor { int answer(); }
        #endif
    """
    write(tmp_path / "sdk" / "include" / "lib.hpp", text)
    source = write(tmp_path / "lib.cpp", "namespace vendor { int answer() { return 42; } }")
    build_library(source, tmp_path / "sdk" / "libanswer.so")
    write(tmp_path / "sdk" / "paths.toml", 'include_dirs = "include"\nlibrary_dirs = "."')
    preset = """
        format = 1
        headers = "lib.hpp"
        libraries = "answer"
        defines = "LEVEL=2"
        std = "c++20"
        namespace = "vendor"
        include = "sdk/paths.toml"
    """
    generate("--preset", write(tmp_path / "preset.toml", preset), out=tmp_path)
    run_source("import m; assert m.answer() == 42", imports_from=tmp_path)


def test_a_header_is_found_beside_the_file_that_names_it(tmp_path):
    write(tmp_path / "lib.h", "int top(void);")
    write(tmp_path / "extra.h", "int named_by_no_file(void);")
    write(tmp_path / "part" / "lib.h", "int part(void);")
    write(tmp_path / "part" / "maybe.h", "int maybe(void);")
    part = 'headers = "lib.h"\noptional_headers = ["maybe.h", "extra.h"]'
    write(tmp_path / "part" / "part.toml", part)
    preset = 'format = 1\nheaders = "lib.h"\ninclude = "part/part.toml"'
    generate("--preset", write(tmp_path / "preset.toml", preset), "--no-compile", out=tmp_path)
    assert names(tmp_path) == {"top", "part", "maybe"}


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
    build_library(write(tmp_path / "lib.cpp", source), tmp_path / "libpartial.so")
    generate(header, "-L", tmp_path, "-l", "partial", out=tmp_path)
    program = "import m; assert (m.here().there(), m.gone.count(), m.present()) == (1, 2, 3)"
    run_source(program, imports_from=tmp_path)
    report = (tmp_path / "m" / "REPORT.md").read_text()
    assert all(f"`{each}()`" in report for each in ("missing", "here::absent", "gone::gone"))


def test_a_rule_overrides_what_makes_an_enum_flags(tmp_path):
    text = """
        enum c_level { c_low = 1 };
        enum class level { low = c_low };
        level operator|(level, level);
        enum c_mode { c_read = 1 };
        enum class mode { read = c_read };
        mode operator|(mode, mode);
    """
    rule = 'format = 1\nrule = [{ match = ["level", "c_mode"], flags = false }]'
    preset = write(tmp_path / "preset.toml", rule)
    generate(write(tmp_path / "lib.hpp", text), "--preset", preset, "--no-compile", out=tmp_path)
    enums = json.loads((tmp_path / "m" / "api.json").read_text())["enums"]
    flags = {each["path"]: each["flag"] for each in enums}
    assert flags == {"level": False, "c_level": False, "mode": True, "c_mode": False}

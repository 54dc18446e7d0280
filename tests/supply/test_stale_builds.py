"""Changes that touch no file which a build has read, and yet must be noticed."""

import os
import subprocess

import pytest
from support.child import run_python, run_source

from bindweed.support import cache, toolchain


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def generate(folder, *options, header="m.h", package="m", status=0, **env):
    command = ["-m", "bindweed", "generate", folder / header, "--package", package, *options]
    return run_python(*command, "--out", folder / "out", status=status, env=env).stderr


def value(folder, expression="m.f()", modules="m"):
    source = f"import {modules}; print({expression})"
    return run_source(source, imports_from=folder / "out").stdout.strip()


def library(folder, result):
    folder.mkdir(exist_ok=True)
    command = ["gcc", "-shared", "-fPIC", "-xc", "-", "-Wl,-soname,libv.so.1", "-o", "libv.so.1"]
    source = f"int f(void) {{ return {result}; }}"
    subprocess.run(command, input=source, text=True, cwd=folder, check=True)


OPTIONAL = "#if {}\n#define K 2\n#else\n#define K 1\n#endif\n"
# The text that defines K as 1, and the file whose arrival makes it 2.
ARRIVALS = {
    "in an earlier folder": ("#include <deep/k.h>", "early/deep/k.h"),
    "in a folder that was not there": ("#include <deep/k.h>", "absent/deep/k.h"),
    "beside the file that includes it": ('#include "deep/k.h"', "deep/k.h"),
    "named by a macro": (
        "#define TEXT(x) #x\n#include TEXT(deep/k.h)",
        "early/deep/k.h",
    ),
    "that is only asked for": (OPTIONAL.format("__has_include(<new/k>)"), "late/new/k"),
    "asked for through a macro": (
        "#define HAS(x) __has_include(x)\n" + OPTIONAL.format('1 && \\\n HAS("new.h")'),
        "new.h",
    ),
    "in a folder of CPATH": (OPTIONAL.format("__has_include(<new.h>)"), "flags/new.h"),
}


@pytest.mark.parametrize(("text", "arrival"), ARRIVALS.values(), ids=ARRIVALS)
def test_a_header_that_arrives_or_leaves(tmp_path, text, arrival):
    header = f"{text}\nstatic inline int f(void) {{ return K; }}\n"
    write(tmp_path, {"m.h": header, "late/deep/k.h": "#define K 1\n", "early/deep/other.h": ""})
    options = [f"-I{tmp_path / name}" for name in ("absent", "early", "late")]
    environment = {"CPATH": str(tmp_path / "flags")}

    def generated():
        return generate(tmp_path, *options, **environment), value(tmp_path)

    assert generated()[1] == "1"
    write(tmp_path, {"notes.txt": "", "early/unrelated.h": ""})
    assert "up to date" in generate(tmp_path, *options, **environment)
    write(tmp_path, {arrival: "#define K 2\n"})
    assert generated()[1] == "2"
    (tmp_path / arrival).unlink()
    assert generated()[1] == "1"


def test_a_library_that_arrives_in_an_earlier_folder(tmp_path):
    write(tmp_path, {"m.h": "int f(void);\n"})
    options = ["-L", tmp_path / "early", "-L", tmp_path / "late", "-l", ":libv.so.1"]
    for folder, result in ("late", 1), ("early", 2):
        library(tmp_path / folder, result)
        generate(tmp_path, *options)
        assert value(tmp_path) == str(result)


def test_two_libraries_with_one_soname(tmp_path):
    write(tmp_path, {"m.h": "int f(void);\n"})
    for package, result in ("one", 1), ("copy", 1), ("two", 2):
        library(tmp_path / package, result)
        generate(tmp_path, "-L", tmp_path / package, "-l", "v", package=package)
    assert value(tmp_path, "one.f(), copy.f()", "one, copy") == "1 1"
    assert value(tmp_path, "two.f()", "two") == "2"
    refusal = run_source("import one, two", imports_from=tmp_path / "out", status=1).stderr
    assert f"ImportError: two needs {tmp_path}/two/libv.so.1, but one has loaded" in refusal


def test_flags_in_the_compilers_name_are_part_of_an_objects_key(tmp_path, monkeypatch):
    write(tmp_path, {"m.c": "struct s { char c; int i; }; int size = sizeof(struct s);\n"})
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    objects = []
    for compiler in "g++", "g++ -fpack-struct":
        monkeypatch.setenv("CXX", compiler)
        objects.append(toolchain.compile_object(tmp_path / "m.c", ["-x", "c"], []).read_bytes())
    assert objects[0] != objects[1]


@pytest.mark.parametrize("damage", [b"", b"\x7fELF", None], ids=["empty", "short", "zeroed"])
def test_a_damaged_object_is_compiled_again(tmp_path, monkeypatch, damage):
    write(tmp_path, {"m.c": "int f(void) { return 1; }\n"})
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    made = toolchain.compile_object(tmp_path / "m.c", ["-x", "c"], [])
    whole = made.read_bytes()
    made.write_bytes(bytes(len(whole)) if damage is None else damage)
    assert toolchain.compile_object(tmp_path / "m.c", ["-x", "c"], []).read_bytes() == whole


def test_generating_survives_a_cache_in_which_every_file_is_cut_short(tmp_path):
    write(tmp_path, {"m.h": "#define K 1\n"})
    environment = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    generate(tmp_path, "--no-compile", **environment)
    report = (tmp_path / "out/m/REPORT.md").read_text()
    for file in (tmp_path / "cache").rglob("*"):
        if file.is_file() and file.suffix != ".sha256":
            os.truncate(file, 20)
    assert "up to date" not in generate(tmp_path, "--no-compile", **environment)
    assert (tmp_path / "out/m/REPORT.md").read_text() == report


def test_a_cached_folder_that_has_lost_a_file_is_not_whole(tmp_path):
    entry = tmp_path / "entry"
    for _ in range(2):
        with cache.staged(entry) as folder:
            write(folder, {"lib/one": "1", "lib/two": "2"})
        assert cache.is_whole(entry)
        (entry / "lib/two").unlink()
        (entry / ".bindweed").unlink()
        assert not cache.is_whole(entry)


@pytest.mark.parametrize("where", ["header", "included", "folder"])
def test_a_path_that_is_not_utf_8_is_refused(tmp_path, where):
    name = os.fsdecode(b"caf\xe9")
    write(tmp_path, {f"{name}.h": "int f(void);\n", f"{name}/m.h": "int f(void);\n"})
    (tmp_path / "m.h").write_bytes(b'#include "caf\xe9.h"\n')
    header = {"header": f"{name}.h", "included": "m.h", "folder": f"{name}/m.h"}[where]
    (line,) = generate(tmp_path, header=header, status=2).splitlines()
    assert "caf\\xe9" in line and "is not UTF-8" in line

"""Which libraries are copied into a package, as they would not load where they are."""

import pytest
from support.generating import write

from bindweed.build import bundle
from bindweed.support import toolchain


@pytest.mark.parametrize(("version", "is_copied"), [("GLIBCXX_3.4", False), ("GLIBCXX_99", True)])
def test_what_a_library_needs_in_turn_may_need_a_newer_libstdcxx(tmp_path, version, is_copied):
    def library(name, source, *more):
        arguments = ["-x", "c", write(tmp_path / "lib.c", source), "-x", "none", *more]
        options = ["-shared", "-fPIC", "-nostdlib", f"-Wl,-soname,{name}", "-o", tmp_path / name]
        toolchain.run([*arguments, *options], "build a library")
        return tmp_path / name

    script = write(tmp_path / "versions", f"{version} {{ global: *; }};")
    runtime = library("libstdc++.so.6", "void a() {}", f"-Wl,--version-script={script}")
    inner = library("libinner.so", "void a(); void b() { a(); }", runtime)
    outer = library("libouter.so", "void b(); void c() { b(); }", inner)
    (tmp_path / "m").mkdir()
    bundle.link([outer], tmp_path / "m")
    assert (tmp_path / "m/_libs").exists() == is_copied

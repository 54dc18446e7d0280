"""The stubs of `dnnl`, as mypy, pyright and stubtest see them."""

import ast
import re
from pathlib import Path

import pytest
from support.child import ROOT
from support.releases import only_on
from support.typecheck import mypy_errors, pyright_errors, stubtest

import dnnl

PACKAGE = Path(dnnl.__file__).parent

# The others import PyTorch, Dask or a model hub, whose own types take minutes to read.
EXAMPLES = [
    path
    for path in sorted((ROOT / "examples").glob("*.py"))
    if not re.search(r"^\s*(import|from) (torch|dask|distributed|hugging)", path.read_text(), re.M)
]

MISTAKES = """\
import dnnl
engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
f32, tag = dnnl.memory.data_type.f32, dnnl.memory.format_tag
desc = dnnl.memory.desc([2, 3], f32, tag.ab)
dnnl.engine(1, 0)  # wrong
dnnl.engine(dnnl.prop_kind.forward, 0)  # wrong
dnnl.engine(dnnl.engine.kind.cpu, 0.5)  # wrong
dnnl.memory.desc([2, 3], tag.ab, f32)  # wrong
dnnl.memory.desc([2.5], f32, tag.a)  # wrong
dnnl.stream(desc)  # wrong
dnnl.graph.graph(tag.ab)  # wrong
dnnl.c.dnnl_set_cpu_isa_hints(dnnl.cpu_isa_hints.no_hints)  # wrong
print(tag.no_such_tag)  # wrong
dnnl.memory.from_array("text", engine)  # wrong
dnnl.memory.copy_of("text", engine)  # wrong
dnnl.memory(desc, engine, "text")  # wrong
dnnl.memory(desc, engine).set_data_handle("text")  # wrong
size: str = desc.get_size()  # wrong
with dnnl.stream(engine) as stream:
    stream.wait().get_engine().get_kind()
    stream.get_dims()  # wrong
"""


@only_on(">=3")
@pytest.mark.parametrize("check", [mypy_errors, pyright_errors])
def test_examples_pass_and_mistakes_do_not(check, tmp_path):
    mistakes = tmp_path / "mistakes.py"
    mistakes.write_text(MISTAKES)
    assert len(EXAMPLES) >= 7
    errors = check([*EXAMPLES, mistakes], PACKAGE.parent)
    assert [error for error in errors if Path(error.file).name != mistakes.name] == []
    wrong = {n for n, line in enumerate(MISTAKES.splitlines(), 1) if line.endswith("# wrong")}
    assert {error.line for error in errors} == wrong


def test_stubs_match_the_package():
    stubtest("dnnl", PACKAGE.parent)


def test_stubs_are_marked_and_have_docs_for_hover():
    assert (PACKAGE / "py.typed").is_file()
    module = ast.parse((PACKAGE / "__init__.pyi").read_text())
    [engine] = [node for node in module.body if getattr(node, "name", "") == "engine"]
    [get_count] = [node for node in engine.body if getattr(node, "name", "") == "get_count"]
    assert "engine" in ast.get_docstring(engine)
    assert "Parameters:\n    akind: " in ast.get_docstring(get_count)

"""No imports run in a circle, and a run with nothing to do loads no parser or templates."""

import ast
import graphlib

import pytest
from support.child import ROOT, run_source
from support.generating import generate, write

PACKAGES = ["generator/bindweed", "runtime/bindweed_runtime", "presets/onednn/extras"]


def statements(node):
    """Its imports at any depth, but for those that only a type checker sees."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
    for child in node.orelse if is_for_types else ast.iter_child_nodes(node):
        yield from statements(child)


def imports(folder):
    """For each module of a package, the others that it imports. A module is a tuple of names."""
    files = {
        file.relative_to(folder.parent).with_suffix("").parts: file for file in folder.rglob("*.py")
    }
    modules = {name[:-1] if name[-1] == "__init__" else name: name for name in files}
    graph = {}
    for module, name in modules.items():
        targets = []
        for node in statements(ast.parse(files[name].read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                targets += [tuple(alias.name.split(".")) for alias in node.names]
                continue
            base = name[: -node.level] if node.level else ()
            base += tuple(node.module.split(".")) if node.module else ()
            for alias in node.names:
                is_compiled = alias.name == "_native"
                is_module = is_compiled or (*base, alias.name) in modules
                targets.append((*base, alias.name) if is_module else base)
        graph[module] = {each for each in targets if each in modules} - {module}
    return graph


def circle(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return [".".join(each) for each in reversed(error.args[1])]
    return []


@pytest.mark.parametrize("package", PACKAGES)
def test_no_modules_import_each_other(package):
    graph = imports(ROOT / package)
    assert any(graph.values())
    assert circle(graph) == []


def test_no_subpackages_of_the_generator_import_each_other():
    graph = {}
    for module, targets in imports(ROOT / PACKAGES[0]).items():
        graph.setdefault(module[:2], set()).update({each[:2] for each in targets} - {module[:2]})
    assert circle(graph) == []


def test_an_import_inside_a_function_counts_and_one_for_types_does_not(tmp_path):
    write(tmp_path / "p/a.py", "def f():\n    from . import b\n")
    write(tmp_path / "p/b.py", "from p.a import f\n")
    assert set(circle(imports(tmp_path / "p"))) == {"p.a", "p.b"}
    write(tmp_path / "p/b.py", "if TYPE_CHECKING:\n    from p.a import f\n")
    assert circle(imports(tmp_path / "p")) == []


def test_a_package_that_is_up_to_date_loads_no_clang_or_jinja2(tmp_path):
    header = write(tmp_path / "lib.h", "int one(void);\n")
    generate(header, "--no-compile", out=tmp_path)
    source = """
        import sys
        from bindweed.cli import main

        main(["generate", sys.argv[1], "--package", "m", "--no-compile", "--out", sys.argv[2]])
        print(sorted({"clang", "jinja2", "cffi"} & set(sys.modules)))
    """
    done = run_source(source, header, tmp_path)
    assert "up to date" in done.stderr
    assert done.stdout == "[]\n"

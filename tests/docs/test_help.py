"""What `help()`, `dir()` and tab completion show of `dnnl`."""

import functools
import pydoc
import re
from pathlib import Path

import pytest
from support.child import run_source
from support.releases import only_on

import dnnl
from bindweed.api import Signature
from bindweed.docs import header_text
from bindweed.docs.names import declarations

DOXYGEN = re.compile(r"(?<!\w)[@\\][a-z{}]+|(?<!\w)#[a-zA-Z_]|///|</?code>")


@pytest.fixture(scope="module")
def api():
    return header_text.load(Path(dnnl.__file__).parent)


def at(path):
    return functools.reduce(getattr, path.split("."), dnnl)


def shown(thing):
    """The text of `help(thing)`, on one line."""
    return " ".join(pydoc.render_doc(thing, renderer=pydoc.plaintext).replace(" |  ", " ").split())


def test_a_function_shows_its_signature_and_sections():
    text = shown(dnnl.engine.get_count)
    assert "get_count(akind: dnnl.engine.kind) -> int" in text
    assert re.search(r"Parameters: akind: \w.* Returns: \w", text)


def test_a_class_shows_each_constructor_and_its_methods():
    text = shown(dnnl.memory.desc)
    assert "aformat_tag: dnnl.memory.format_tag, allow_empty: bool = False" in text
    assert "strides: Sequence[int]" in text
    assert "get_size(" in text
    assert "`dnnl.memory.format_kind.blocked`" in text


def test_a_bound_method_shows_the_same(stream):
    assert "wait() -> dnnl.stream" in shown(stream.wait)


def test_enumerators_have_their_own_text():
    assert "Ymm registers" in dnnl.cpu_isa_hints.prefer_ymm.__doc__
    assert "execution engine" in shown(dnnl.query.engine)
    assert "engine: execution engine" in shown(dnnl.query)


@only_on(">=3")
def test_a_formula_reads_as_text():
    assert "x · sigmoid(a · x)" in dnnl.algorithm.eltwise_swish.__doc__


def test_help_on_the_package_covers_it():
    text = shown(dnnl)
    assert "class convolution_forward(" in text
    assert "sgemm( transa: str," in text


def test_everything_is_documented_and_no_doxygen_is_left(api):
    paths = [each.path for each in (*api.classes, *api.enums) if each.comment]
    paths += [function.path for function in api.functions]
    paths += [f"{enum.path}.{m.name}" for enum in api.enums for m in enum.members if m.comment]
    texts = {path: at(path).__doc__ or "" for path in paths}
    assert len(texts) > 1000
    assert [path for path, text in texts.items() if DOXYGEN.search(text)] == []
    unsigned = {each.path for each in api.functions if "(" not in texts[each.path]}
    assert {path.rpartition(".")[2] for path in unsigned} <= {"__copy__", "__hash__"}


@only_on("==3.13.4")
def test_every_copydoc_is_resolved(api):
    copies = [(path, each) for path, each in declarations(api) if "@copydoc" in each.comment]
    assert len({(each.cpp_name, each.comment) for _, each in copies}) >= 470
    for path, declaration in copies:
        text = at(path).__doc__
        assert not re.search(r"^ *See `[^`]*`\.$", text, re.MULTILINE), path
        prose = text.partition("\n\n")[2] if isinstance(declaration, Signature) else text
        assert prose, path


@only_on(">=3")
def test_lazily_built_names_are_listed_and_completed_before_their_first_use():
    run_source("""
        import rlcompleter
        import dnnl
        assert {"graph", "c", "plan", "algorithm", "matmul", "DNNL_ARG_SRC"} <= set(dir(dnnl))
        assert "format_tag" in dir(dnnl.memory)
        complete = rlcompleter.Completer({"dnnl": dnnl}).complete
        assert complete("dnnl.gra", 0) == "dnnl.graph"
        assert complete("dnnl.memory.format_tag.nhw", 0) == "dnnl.memory.format_tag.nhwc"
        assert complete("dnnl.c.dnnl_nhw", 0) == "dnnl.c.dnnl_nhwc"
    """)

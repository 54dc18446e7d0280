"""From a header's comment to a docstring, on small hand-made packages."""

import ast
import dataclasses
import random
import textwrap

import pytest

from bindweed import docs
from bindweed.api import Api, Class, Enum, Enumerator, Function, Module, Parameter, Signature


def signature(cpp_name, comment="", *parameters, returns="int", outputs=()):
    typed = tuple(Parameter(each, "int") if isinstance(each, str) else each for each in parameters)
    return Signature(typed, returns, outputs, cpp_name, "", comment)


def package(*functions):
    members = (
        Enumerator("fast", 1, "lib::box::mode::fast", "/// @copydoc lib_fast"),
        Enumerator("slow", 2, "lib::box::mode::slow", "///< Slower than #fast."),
    )
    c_members = (Enumerator("lib_fast", 1, "lib_fast", "/// No waiting."),)
    enums = (
        Enum("box.mode", False, True, members, "lib::box::mode", "", "/// Speeds."),
        Enum("c.lib_mode", False, False, c_members, "lib_mode", ""),
    )
    box = Class("box", "class", (), 1, "lib::box", "", "/// A box.")
    return Api(
        "m", None, "runtime", (Module(""), Module("c")), (box,), enums, functions, (), (), ()
    )


def docstrings(*functions):
    namespace = {}
    exec(docs.render(package(*functions))["_docs.py"], namespace)
    return namespace["DOCS"]


def method(name, *signatures):
    return Function(f"box.{name}", "method", signatures)


def prose(comment, *others, **details):
    own = signature("lib::box::f", comment, *details.pop("parameters", ()), **details)
    return textwrap.dedent(docstrings(method("f", own), *others)["box.f"].partition("\n\n")[2])


@pytest.mark.parametrize(
    "comment",
    [
        "/// One\n    /// two.",
        "//! One\r\n//! two.",
        "///< One two.",
        "/** One two. */",
        "/*! @brief One\n *  two.\n */",
        "/**\n\tOne\n\ttwo.\n*/",
        "/*\n** One\n** two.\n*/",
        "/*********\n * \\brief One two.\n *********/",
        "/// @endcond\n/// @}\n/// @struct box\n/// One two.",
        "/// @addtogroup g Group\n/// About the group.\n/// @{\n/// One two.",
    ],
)
def test_markers_and_structure_are_dropped(comment):
    assert prose(comment) == "One two."


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("#lib::box::mode::fast.", "`m.box.mode.fast`."),
        ("mode::slow or box::f()", "`m.box.mode.slow` or `m.box.f()`"),
        ("(@ref lib_fast)", "(`m.c.lib_fast`)"),
        ('@ref box "a crate"', "`a crate`"),
        ("::lib_fast (@sa box)", "`m.c.lib_fast` (see `m.box`)"),
        ("`#gone_t *`, source #0, `#include <a>`", "`gone_t *`, source #0, `#include <a>`"),
        ("@sa box, lib_fast", "See also:\n    `m.box`, `m.c.lib_fast`"),
        ("A | B\n/// --|--\n/// #box | 1", "A        B\n-------  -\n`m.box`  1"),
        ("Packs.\n/// @size : In bytes.", "Packs.\n\nParameters:\n    size: In bytes."),
        ("#lib_fast/#box", "`m.c.lib_fast`/`m.box`"),
        ("`x == lib::box::mode::fast`", "`x == m.box.mode.fast`"),
        ("lib::unbound and std::vector", "`lib.unbound` and `std::vector`"),
        ("@p lambda, @c true, @c 'n' and \\a size.", "`lambda_`, `True`, `'n'` and `size`."),
        ("<code>{N, C}</code> <b>bold</b> **too** X**T", "`{N, C}` bold too X**T"),
        ("[guide](https://example.org/a) [b](@ref nowhere)", "guide (https://example.org/a) b"),
        ("\\f$\\prod\\limits_{d \\in m} \\alpha \\cdot x\\_d\\f$", "`∏_{d ∈ m} \u03b1 · x_d`"),
        ("a@p.org, \\@home, C:\\note, vector<b>, &lt;", "a@p.org, @home, C:\\note, vector<b>, <"),
    ],
)
def test_inline_markup(markup, text):
    assert prose(f"/// {markup}") == text


def test_sections_lists_and_code():
    comment = """\
    /// Packs.
    /// 1. First
    ///    step.
    ///    - Inner.
    /// 2. Second.
    ///
    /// @code{.cpp}
    ///     if (a)
    ///         b(); // @param stays
    /// @endcode
    /// @note
    ///     Careful.
    ///
    ///     Very.
    /// @param[in] from Start. @param[out] count How many.
    /// @throws box When full.
    /// @returns Size."""
    assert prose(comment, parameters=["from_"], outputs=("count",)) == textwrap.dedent("""\
        Packs.

        1. First step.

           - Inner.
        2. Second.

            if (a)
                b(); // @param stays

        Note:
            Careful.

            Very.

        Parameters:
            from_: Start.

        Raises:
            m.box: When full.

        Returns:
            Size.

        Returns:
            count: How many.""")


def test_a_name_is_found_in_a_base_class():
    api = package(
        OVERLOADED, Function("f", "function", (signature("f", "/// @copydoc crate::g()"),))
    )
    crate = Class("crate", "class", ("m.box",), 1, "crate", "")
    files = docs.render(dataclasses.replace(api, classes=(*api.classes, crate)))
    assert 'def f() -> int:\n    """The first."""' in files["__init__.pyi"]


def test_a_status_that_python_raises_is_not_called_a_result():
    assert prose("/// @returns Zero.", returns="None") == "Status (a failure is raised):\n    Zero."


OVERLOADED = method(
    "g",
    signature("lib::box::g", "/// By index.\n///\n/// More.", "index"),
    signature("lib::box::g", "/// The first."),
)


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("@copydoc lib::box::g()const", "The first."),
        ("@copydoc g(std::map<int, int>) const\n/// Own.", "By index.\n\nMore.\n\nOwn."),
        ("\\copydoc g", "The first."),
        ("@copybrief g(int)", "By index."),
        ("@copydetails g(int)", "More."),
        ("@copydoc mode::fast", "No waiting."),
        ("@copydoc missing()", "See `missing`."),
        ("@copydoc f", "See `m.box.f`."),
    ],
)
def test_copies(command, text):
    assert prose(f"/// {command}", OVERLOADED) == text


def test_long_and_branching_chains_of_copies_end():
    chain = [
        method(f"g{i}", signature(f"lib::box::g{i}", f"/// @copydoc g{i + 1}\n" * 2))
        for i in range(1200)
    ]
    assert "copydoc" not in prose("/// @copydoc g0", *chain)


def test_an_enum_lists_its_members():
    texts = docstrings()
    assert texts["box.mode.fast"] == "No waiting."
    assert texts["box.mode"] == (
        "Speeds.\n\nMembers:\n    fast: No waiting.\n    slow: Slower than `m.box.mode.fast`."
    )


def test_each_overload_shows_its_signature():
    parameters = [
        Parameter("arg0", "collections.abc.Sequence[int]", positional_only=True),
        Parameter("how", "m.box.mode", "mode::fast"),
        Parameter("x", "float", "1.f"),
    ]
    overloads = [
        signature("lib::box::box", "/// Empty."),
        signature("lib::box::box", "", *parameters),
    ]
    assert docstrings(method("__init__", *overloads))["box.__init__"] == (
        "box()\n\n    Empty.\n\n"
        "box(arg0: Sequence[int], /, how: m.box.mode = m.box.mode.fast, x: float = 1.0)"
    )


@pytest.mark.parametrize(
    ("cpp", "python"),
    [
        ("nullptr", "None"),
        ("0x1Fu", "0x1F"),
        ('"a|b"', '"a|b"'),
        ("box()", "m.box()"),
        ("mode::fast | mode::slow", "m.box.mode.fast | m.box.mode.slow"),
        ("lib::box::unbound()", "..."),
    ],
)
def test_a_default_is_shown_as_python_spells_it(cpp, python):
    function = method("f", signature("lib::box::f", "", Parameter("x", "int", cpp)))
    assert docstrings(function)["box.f"] == f"f(x: int = {python}) -> int"


MARKUP = (
    '" """ \' \\ \\N \0 \r \x0c \udce9 é 字 {{1}} - 1. ` ``` < <pre> <b> </b> [ ]( ) | --|-- # :: '
    "@code @endcode @param @copydoc @note @par @sa \\f$ \\f[ \\f] @p @ref f box"
)


def test_any_comment_stays_a_string():
    pieces = [*MARKUP.split(" "), *[" ", "\n/// ", "\n///     ", "\n///\n/// "] * 6]
    generator = random.Random(0)
    comments = ["/// " + "".join(generator.choices(pieces, k=30)) for _ in range(1000)]
    comments.append("/// " + "- " * 2000 + "deep")
    functions = [method(f"f{i}", signature("f", comment)) for i, comment in enumerate(comments)]
    files = docs.render(package(*functions))
    [_, table] = ast.parse(files["_docs.py"].encode()).body
    assert len(ast.literal_eval(table.value)) > len(comments)
    stub = ast.parse(files["__init__.pyi"].encode())
    methods = [node for node in ast.walk(stub) if getattr(node, "name", "").startswith("f")]
    assert len(methods) == len(comments)
    assert all(isinstance(only.value, ast.Constant) for node in methods for [only] in [node.body])

"""A mapped type is one row, which the parser and the passes ask."""

import pytest
from support.analysis import analyze, named
from support.generating import write

from bindweed import typemaps
from bindweed.docs.stub_imports import Imports
from bindweed.errors import BindweedError
from bindweed.ir import SELF

INCLUDES = "".join(
    f"#include <{name}>\n"
    for name in (
        "array",
        "complex",
        "filesystem",
        "functional",
        "map",
        "optional",
        "tuple",
        "vector",
    )
)
PATH = "str | bytes | os.PathLike[str]"
BUFFER = "_typeshed.ReadableBuffer"
# As C++ spells it, then what it accepts and gives.
TYPES = [
    ("std::string", f"str | {BUFFER}", "str"),
    ("std::vector<unsigned char>", f"{BUFFER} | collections.abc.Sequence[int]", "bytes"),
    ("std::array<int, 3>", "collections.abc.Sequence[int]", "list[int]"),
    ("std::tuple<>", "tuple[()]", "tuple[()]"),
    ("std::optional<std::optional<int>>", "int | None", "int | None"),
    ("std::complex<long double>", "complex", "complex"),
    ("std::filesystem::path", PATH, "pathlib.Path"),
    (
        "std::map<std::filesystem::path, std::complex<float>>",
        f"collections.abc.Mapping[{PATH}, complex]",
        "dict[pathlib.Path, complex]",
    ),
]
OTHERS = """
void whole(std::complex<int>);
void opaque(const std::filesystem::path *);
int find(int key);
int find(int key, std::filesystem::path &where);
struct job { job(const int *data); std::filesystem::path file; std::function<void()> run; };
"""


def annotations(of):
    if not of.map:
        return "int", "int"
    return typemaps.annotations(of, [annotations(a) for a in of.args if a.kind != "value"], "rt")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    lines = [f"void f{number}(const {each[0]} &);" for number, each in enumerate(TYPES)]
    return analyze(tmp_path_factory.mktemp("maps"), INCLUDES + "\n".join(lines) + OTHERS)[0]


@pytest.mark.parametrize("row", TYPES, ids=lambda row: row[0])
def test_a_type_has_its_spelling_and_annotations(library, row):
    of = named(library, f"f{TYPES.index(row)}").parameters[0].type.plain
    assert (str(of), *annotations(of)) == row


def test_other_arguments_than_a_row_names_are_unsupported(library):
    of = named(library, "whole").parameters[0].type
    assert (of.kind, of.name) == ("unsupported", "std::complex")


def test_a_new_row_changes_nothing_that_was_bound(library):
    assert named(library, "opaque").parameters[0].type.points_to("record")
    assert [len(f.parameters) for f in library.functions if f.name == "find" and f.bound] == [1]
    made = library.records["job"].functions[0]
    assert [(each.how, each.keeper, each.kept) for each in made.lifetimes] == [
        ("keeps", SELF, "data")
    ]


def test_a_stub_imports_what_an_annotation_names():
    imports = Imports(set(), set(), set())
    imports.spell(f"dict[{PATH}, pathlib.Path]")
    assert imports.statements() == ["import os", "import pathlib"]


OWN = """
namespace lib {
struct Slice { const char *data; int size; };
template <class T, int N = 4> struct Small { T items[N]; };
struct Reader { Reader(Slice text); Slice text; };
Small<Slice> split(const Slice &text);
}
"""


def own_type(match, accepts="str", gives="str", more=""):
    keys = f'match = "{match}"\nheader = "casters.hpp"\naccepts = "{accepts}"\ngives = "{gives}"'
    return f"[[type]]\n{keys}\n{more}\n"


def test_a_preset_adds_rows(tmp_path):
    write(tmp_path / "casters.hpp", "")
    tables = own_type("lib::Slice", "str | bytes", more="borrows = true")
    tables += own_type("lib::Small", "collections.abc.Sequence[{0}]", "list[{0}]")
    library, _ = analyze(tmp_path, OWN, tables)
    result = named(library, "lib::split").result
    assert str(result) == "lib::Small<lib::Slice, 4>"
    assert annotations(result) == ("collections.abc.Sequence[str | bytes]", "list[str]")
    assert (result.map.header, result.map.builtin) == ('"casters.hpp"', "list")
    assert named(library, "lib::Slice").covered and named(library, "lib::Small").covered
    assert "maps its class" in named(library, "lib::Slice::size").skipped
    made = library.records["lib::Reader"].functions[0]
    assert [(each.keeper, each.kept) for each in made.lifetimes] == [(SELF, "text")]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        (own_type("lib::Slise"), r"type 1 \(match = lib::Slise\) matches no class"),
        (own_type("lib::Slice") * 2, "type 2 .* is mapped twice"),
        (own_type("lib::Small", "tuple[{0}, {1}]"), "no type argument for {1}"),
        (own_type("lib::Slice", "list[{0}]"), "no type argument for {0}"),
        (own_type("lib::Slice", "print(1)"), "`accepts` in type 1 must be an annotation"),
        (own_type("lib::Slice", gives="list[str"), "`gives` in type 1 must be an annotation"),
        (own_type("lib::Slice", gives="a if b else c"), "must be an annotation"),
        (own_type("lib::Slice", gives="{0.real}"), "must be an annotation"),
        (own_type("lib::Slice").replace("casters", "gone"), "cannot find .*gone.hpp"),
        ('[[type]]\nmatch = "lib::Slice"', "type 1 needs `header`"),
    ],
)
def test_a_wrong_type_table_is_named_with_its_fault(tmp_path, tables, message):
    write(tmp_path / "casters.hpp", "")
    with pytest.raises(BindweedError, match=message):
        analyze(tmp_path, OWN, tables)

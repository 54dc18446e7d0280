"""What `bindweed diff` counts as a break, on APIs small enough to judge by eye."""

import json
from dataclasses import replace

import pytest

from bindweed import api as model
from bindweed import diff

GROUPS = {
    "modules": model.Module,
    "classes": model.Class,
    "enums": model.Enum,
    "functions": model.Function,
    "fields": model.Field,
    "constants": model.Constant,
    "aliases": model.Alias,
}


def api(*declarations):
    groups = {
        name: tuple(item for item in declarations if isinstance(item, kind))
        for name, kind in GROUPS.items()
    }
    return model.Api("lib", None, "bindweed_runtime", **groups)


def signature(text):
    """From "a: int, b: float = 1 -> int". A name that starts with `_` is positional only."""
    listed, _, returns = text.partition(" -> ")
    parameters = []
    for item in filter(None, listed.split(", ")):
        head, _, default = item.partition(" = ")
        name, annotation = head.split(": ")
        parameters.append(model.Parameter(name, annotation, default or None, name[0] == "_"))
    return model.Signature(tuple(parameters), returns or "None", (), "", "")


def function(path, *overloads, kind="function"):
    return model.Function(path, kind, tuple(map(signature, overloads or [""])))


def cls(path, *bases, kind="class", size=8):
    return model.Class(path, kind, bases, size, "", "")


def enum(path, flag=False, scoped=True, **members):
    listed = tuple(model.Enumerator(name, value, "") for name, value in members.items())
    return model.Enum(path, flag, scoped, listed, "", "")


def field(path, annotation="int", offset=0, writable=True):
    return model.Field(path, annotation, annotation if writable else None, offset, "", "")


def constant(path, value):
    return model.Constant(path, type(value).__name__, value, "", "")


def changes(old, new):
    """Each change as a line, which starts with `!` if it breaks a caller."""
    found = diff.compare(api(*old), api(*new)).changes
    return [f"{'!' if c.breaking else ''}{c.action} {c.what} {c.name}" for c in found]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (["a: int"], ["a: int"], []),
        (["a: int", "a: str"], ["a: str", "a: int"], []),
        (["_0: int"], ["_1: int"], []),
        (["a: int = f(1,2)"], ["a: int = f( 1,2 )"], []),
        (["a: int"], ["a: int, b: int = 0"], ["changed signature"]),
        (["a: int"], ["a: int = 0"], ["changed signature"]),
        (["a: int"], ["a: int | None"], ["changed signature"]),
        (["_0: int"], ["a: int"], ["changed signature"]),
        (["a: int"], ["a: int -> int"], ["changed signature"]),
        (["a: int"], ["a: int", "a: str"], ["added overload"]),
        (["a: int", "a: int, b: int"], ["a: int, b: int = 0"], ["changed signature"] * 2),
        (["a: int"], ["a: int, b: int"], ["!changed signature"]),
        (["a: int"], ["b: int"], ["!changed signature"]),
        (["a: int"], ["_0: int"], ["!changed signature"]),
        (["a: int, b: int"], ["b: int, a: int"], ["!changed signature"]),
        (["a: int | None"], ["a: int"], ["!changed signature"]),
        (["a: list[int | str]"], ["a: list[int] | str"], ["!changed signature"]),
        (["a: int -> int"], ["a: int -> int | None"], ["!changed signature"]),
        (["a: int = 0"], ["a: int = 1"], ["!changed default"]),
        (["a: int = 0"], ["a: int"], ["!changed default"]),
        (['a: str = "x y"'], ['a: str = "xy"'], ["!changed default"]),
        (["a: int", "a: str"], ["a: int"], ["!removed overload"]),
    ],
)
def test_overloads(old, new, expected):
    found = changes([function("f", *old)], [function("f", *new)])
    assert found == [f"{change} lib.f" for change in expected]


def test_outputs_that_swap_places_break():
    old, new = (
        model.Function("f", "function", (replace(signature(" -> tuple[int, int]"), outputs=names),))
        for names in (("low", "high"), ("high", "low"))
    )
    assert changes([old], [new]) == ["!changed outputs lib.f"]


def test_a_parameter_may_widen_to_a_base_class_and_a_result_may_not():
    classes = [cls("base"), cls("leaf", "lib.base")]
    old = [function("f", "a: lib.leaf"), function("g", " -> lib.leaf")]
    new = [function("f", "a: lib.base"), function("g", " -> lib.base")]
    assert changes(classes + old, classes + new) == [
        "!changed signature lib.g",
        "changed signature lib.f",
    ]


@pytest.mark.parametrize("marker", ["format_tag_last", "LastSymbol", "KIND_COUNT", "op_end"])
def test_an_end_marker_may_move(marker):
    old = enum("e", a=0, **{marker: 1}, force_int=0x7FFFFFFF)
    new = enum("e", a=0, b=1, **{marker: 2}, force_int=0x7FFFFFFF)
    assert changes([old], [new]) == [
        f"changed enumerator lib.e.{marker}",
        "added enumerator lib.e.b",
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (enum("e", a=0, b=1), enum("e", a=0, b=2), "!changed enumerator lib.e.b"),
        (enum("e", op_max=0, z=5), enum("e", op_max=1, z=5), "!changed enumerator lib.e.op_max"),
        (enum("e", blend=1), enum("e", blend=2), "!changed enumerator lib.e.blend"),
        (enum("e", a=0, b=1), enum("e", a=0), "!removed enumerator lib.e.b"),
        (enum("e", flag=True), enum("e"), "!changed kind lib.e"),
        (enum("e"), enum("e", flag=True), "changed kind lib.e"),
        (enum("e", scoped=False), enum("e"), "!changed scope lib.e"),
        (constant("LIMIT", 1), constant("LIMIT", 2), "!changed value lib.LIMIT"),
        (
            constant("VERSION_MINOR", 1),
            constant("VERSION_MINOR", 2),
            "changed value lib.VERSION_MINOR",
        ),
        (cls("s", kind="struct"), cls("s", kind="struct", size=16), "!changed size lib.s"),
        (cls("c"), cls("c", size=16), "changed size lib.c"),
        (cls("c", "RuntimeError"), cls("c"), "!removed base lib.c"),
        (field("s.x"), field("s.x", offset=32), "!changed offset lib.s.x"),
        (field("s.x"), field("s.x", "float"), "!changed type lib.s.x"),
        (field("s.x"), field("s.x", writable=False), "!changed access lib.s.x"),
        (function("c.f", kind="static"), function("c.f", kind="method"), "!changed kind lib.c.f"),
        (function("c.f", kind="method"), function("c.f", kind="static"), "changed kind lib.c.f"),
        (function("x"), constant("x", 1), "!changed kind lib.x"),
    ],
)
def test_one_declaration(old, new, expected):
    assert changes([old], [new]) == [expected]


def test_an_informative_constant_may_change():
    new = replace(constant("VENDOR", 1), informative=True)
    assert changes([constant("VENDOR", 0)], [new]) == ["changed value lib.VENDOR"]


def test_nan_equals_itself():
    assert changes([constant("X", float("nan"))], [constant("X", float("nan"))]) == []


def test_a_scope_is_listed_without_its_contents():
    graph = [model.Module("graph"), cls("graph.op"), enum("graph.op.kind", a=0)]
    assert changes([], graph) == ["added module lib.graph"]
    assert changes(graph, []) == ["!removed module lib.graph"]


def test_a_method_may_move_to_a_base_and_a_constructor_may_not():
    old = [cls("leaf"), function("leaf.f"), function("leaf.__init__")]
    new = [cls("base"), cls("leaf", "lib.base"), function("base.f"), function("base.__init__")]
    assert changes(old, new) == [
        "!removed constructor lib.leaf.__init__",
        "added class lib.base",
        "added base lib.leaf",
    ]


def test_a_rename_with_an_alias_breaks_nothing():
    old = [cls("was"), function("was.f"), function("g", "a: lib.was")]
    new = [cls("now"), function("now.f"), function("g", "a: lib.now")]
    assert "!removed class lib.was" in changes(old, new)
    kept = model.Alias("was", "lib.now", deprecated=True)
    assert changes(old, [*new, kept]) == ["changed name (the old one is kept) lib.was"]
    assert changes([*new, kept], [*new, kept]) == []
    assert changes([*new, kept], new) == ["!removed alias lib.was"]


def test_an_alias_that_names_something_else_breaks():
    classes = [cls("a"), cls("b")]
    old, new = ([*classes, model.Alias("t", target)] for target in ("lib.a", "lib.b"))
    assert changes(old, new) == ["!changed target lib.t"]


def test_a_cycle_of_aliases_or_bases_ends():
    cycle = [model.Alias("a", "lib.b"), model.Alias("b", "lib.a"), cls("c", "lib.c")]
    assert changes([*cycle, function("c.f")], cycle) == ["!removed function lib.c.f"]


def test_the_names_of_the_package_and_its_runtime_are_no_change():
    old = api(cls("c"), function("f", "a: lib.c -> bindweed_runtime.Pointer"))
    new = api(cls("c"), function("f", "a: other.c -> other._runtime.Pointer"))
    assert not diff.compare(old, replace(new, package="other", runtime="other._runtime")).changes


def test_markdown():
    old = api(enum("e", a=0), function("f", "a: int"), function("gone"), field("s.x"))
    new = api(enum("e", a=0, b=1, c=2), function("f", "a: str"), field("s.x", offset=35))
    difference = diff.compare(replace(old, version="1.0"), replace(new, version="1.1"))
    assert diff.as_markdown(difference).splitlines() == [
        "# API changes in `lib`, `1.0` → `1.1`",
        "",
        "3 breaking, 2 compatible.",
        "",
        "## Breaking: removed",
        "",
        "- `lib.gone`: function",
        "",
        "## Breaking: changed",
        "",
        "- `lib.f`: signature",
        "  - was `(a: int) -> None`",
        "  - now `(a: str) -> None`",
        "- `lib.s.x`: offset `byte 0` → `byte 4, bit 3`",
        "",
        "## Compatible: added",
        "",
        "- `lib.e`: 2 enumerators: `b`, `c`",
    ]


def test_a_header_cannot_write_markdown():
    old, new = (api(function("f", f"a: str = {text}")) for text in ('""', '"`\n# <b>\x1b"'))
    last = diff.as_markdown(diff.compare(old, new)).splitlines()[-1]
    assert last.endswith(r'→ `` a: str = "`\n# <b>\x1b" ``')


def test_json():
    document = json.loads(diff.as_json(diff.compare(api(constant("N", 1)), api(constant("N", 2)))))
    assert (document["format"], document["breaking"]) == (1, True)
    assert document["changes"] == [
        {
            "name": "lib.N",
            "action": "changed",
            "what": "value",
            "breaking": True,
            "old": "1",
            "new": "2",
        }
    ]

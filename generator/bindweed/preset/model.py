"""What a preset can say. Each field is a TOML key, and its metadata says what the key may hold.

A preset holds names, never code: whatever ends up in generated source must fit a pattern here.
"""

import keyword
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from bindweed.preset.checks import Pattern

_WORD = r"[A-Za-z_]\w*"
_QUALIFIED = rf"{_WORD}(::{_WORD})*"
_ARGUMENT = rf"\s*({_WORD}|raw\({_WORD}\)|-?\d+)\s*"
_TYPE = r"[\w:<>,*& -]+"
_FACTOR = rf"({_WORD}|[1-9]\d{{0,17}})"
_PATH = Pattern(r'[^"\n\r\0]+', "a path")
_RANGE = r"\s*((==|!=|<=|>=|<|>)\s*\d+(\.\d+)*|(==|!=)\s*\d+(\.\d+)*\.\*)\s*"

PATTERNS = {
    "name": Pattern(_WORD, "a name"),
    "attribute": Pattern(rf"(?!({'|'.join(keyword.kwlist)})$){_WORD}", "a name that Python allows"),
    "dotted": Pattern(rf"{_WORD}(\.{_WORD})*", "a dotted Python name"),
    "extra": Pattern(rf"{_WORD}(\.{_WORD})+", "module.name"),
    "qualified": Pattern(_QUALIFIED, "a C++ name"),
    "hook": Pattern(
        rf"{_QUALIFIED}\((({_ARGUMENT},)*{_ARGUMENT})?\)", "a call such as ns::f(x, raw(y))"
    ),
    "type": Pattern(_TYPE, "a C++ type"),
    "signature": Pattern(rf"{_TYPE}\(({_TYPE})?\)", "a signature such as int(int)"),
    "annotation": Pattern(
        r"([\w.,| \[\]]|\{(\d|all|runtime)\})+", "an annotation such as list[{0}]"
    ),
    "gil": Pattern("keep|release", '"keep" or "release"'),
    "length": Pattern(rf"{_FACTOR}( *\* *{_FACTOR})*", 'a name, or a product such as "n * d"'),
    "member": Pattern(rf"{_WORD}|operator bool", "the name of a method or field"),
    "library": Pattern(r":?\w[\w.+-]*", "a library's name, as after -l"),
    "module": Pattern(r"\w[\w.+-]*( *(<|<=|=|!=|>=|>) *\w[\w.+-]*)?", "a name for pkg-config"),
    "define": Pattern(rf"{_WORD}(=[^\n\r\0]*)?", "NAME or NAME=VALUE"),
    "language": Pattern(r"c|c\+\+", '"c" or "c++"'),
    "std": Pattern(r"(c|gnu)(\+\+)?\d[\da-z]", 'a standard such as "c11" or "c++20"'),
    "url": Pattern(r"https?://\S+", "an address that starts with https://"),
    "path": _PATH,
    "nearby": _PATH,  # relative to the file that has it, and made absolute when that is read
    "header": _PATH,  # becomes a `Header`
    "line": Pattern(r"[^\n\r\0]+", "one line of text"),
    "versions": Pattern(rf"{_RANGE}(,{_RANGE})*", 'a range such as ">=3.1, <4"'),
}


class Header(NamedTuple):
    """A file, if `folder` has one of that name; otherwise a name on the include path."""

    name: str
    folder: Path


def _one(holds: str, on: str = "", shape: str = "one") -> Any:
    return field(default=None, metadata={"holds": holds, "shape": shape, "on": on})


def _many(holds: str, on: str = "", shape: str = "list") -> Any:
    return field(default_factory=list, metadata={"holds": holds, "shape": shape, "on": on})


def _table(holds: str, on: str, shape: str = "table") -> Any:
    return field(default_factory=dict, metadata={"holds": holds, "shape": shape, "on": on})


@dataclass(eq=False)
class Entry:
    """A table of a preset file."""

    origin: Path = Path()
    title: str = ""  # how a message names it
    versions: list[str] = field(default_factory=list)  # all must hold

    @property
    def place(self) -> str:
        return f"{self.origin}: {self.title}"


@dataclass(eq=False)
class Rule(Entry):
    """`on` names the kinds of declaration that a key applies to; all, if it is empty.

    They are `function`, `class`, `template` (an instance of a class template), `enum`, `callback`
    (a typedef, field or variable of a callback's type) and `other`, which a callback is too.
    """

    match: list[str] = _many("line")
    excluding: list[str] = _many("line")
    having: list[str] = _many("line", "function")
    lacking: list[str] = _many("line", "function")
    returning: str | None = _one("line", "function")

    skip: str | None = _one("line")
    include: bool | None = _one("bool")
    rename: str | None = _one("name")
    instances: dict[str, str] | list[str] = _many("type", shape="list or table")
    signature: list[str] = _many("signature", "function")
    flags: bool | None = _one("bool", "enum")
    sequence: bool | None = _one("bool", "class template")
    live: bool | None = _one("bool", "class template other")

    outputs: list[str] = _many("name", "function")
    inputs: list[str] = _many("name", "function")
    buffers: dict[str, str] = _table("length", "function class template callback")
    terminated: list[str] = _many("name", "function")
    readonly: list[str] = _many("name", "function")
    not_null: list[str] = _many("name", "function")
    untyped: list[str] = _many("name", "function")
    arrays: list[str] = _many("name", "function")
    informative: bool | None = _one("bool", "other")
    gives: list[str] = _many("dotted", "function other")
    text: bool | None = _one("bool", "function")
    implicit: bool | None = _one("bool", "function")
    success: list[int] = _many("int", "function")
    raises: str | None = _one("qualified", "function")
    message: str | None = _one("qualified", "function")
    status: dict[str, str] = _table("member", "class template")
    noreturn: bool | None = _one("bool", "callback")

    free: str | None = _one("qualified", "function class template")
    owned: bool | list[str] | None = _one("name", "function", "bool or list")
    consumes: list[str] = _many("name", "function")
    invalidates: list[str] = _many("name", "function")
    borrows: list[str] = _many("name", "function")
    keeps: dict[str, list[str]] = _table("name", "function", "table of lists")
    inherits: dict[str, list[str]] = _table("name", "function", "table of lists")
    holds: dict[str, list[str]] = _table("name", "function", "table of lists")
    self_contained: bool | None = _one("bool", "class template")
    handle: bool | None = _one("bool", "template")
    locked: bool | None = _one("bool", "class template")

    gil: str | None = _one("gil", "function")

    before: str | None = _one("hook", "function")
    after: str | None = _one("hook", "function")
    instead: str | None = _one("hook", "function")
    replace: dict[str, str] = _table("hook", "function")
    decorator: str | None = _one("extra", "function")
    mixin: str | None = _one("extra", "class template")

    @property
    def owned_outputs(self) -> list[str]:
        return self.owned if isinstance(self.owned, list) else []


@dataclass(eq=False)
class Native(Entry):
    headers: list[str] = _many("nearby")
    bind: list[str] = _many("nearby")
    sources: list[str] = _many("nearby")
    together: bool | None = _one("bool")


@dataclass(eq=False)
class OwnType(Entry):
    """A `[[type]]`."""

    match: str = _one("qualified")
    header: str = _one("nearby")
    accepts: str = _one("annotation")
    gives: str = _one("annotation")
    borrows: bool | None = _one("bool")


@dataclass(eq=False)
class Python(Entry):
    folder: str | None = _one("nearby")
    on_import: list[str] = _many("extra")
    on_load_error: str | None = _one("extra")
    main: str | None = _one("extra")
    errors: str | None = _one("extra")


@dataclass(eq=False)
class Export(Entry):
    name: str = _one("attribute")
    target: str = _one("extra")


@dataclass(eq=False)
class Renamed(Entry):
    """An `[[alias]]`."""

    name: str = _one("dotted")
    target: str = _one("dotted")


@dataclass(eq=False)
class Preset(Entry):
    package: str = _one("name")
    headers: list[Header] = _many("header")
    optional_headers: list[Header] = _many("header")
    libraries: list[str] = _many("library")
    include_dirs: list[str] = _many("nearby")
    library_dirs: list[str] = _many("nearby")
    defines: list[str] = _many("define")
    pkg_config: list[str] = _many("module")
    licenses: list[str] = _many("nearby")
    language: str | None = _one("language")
    std: str | None = _one("std")
    namespace: str | None = _one("name")
    c_module: str | None = _one("attribute")
    version_macros: list[str] = _many("name")
    doc_links: dict[str, str] = _table("url", "", "table by glob")

    folder: Path = Path()
    files: list[Path] = field(default_factory=list)  # itself, and those it includes
    source: dict[str, Any] | None = None
    source_origin: Path = Path()
    rules: list[Rule] = field(default_factory=list)
    natives: list[Native] = field(default_factory=list)
    types: list[OwnType] = field(default_factory=list)
    pythons: list[Python] = field(default_factory=list)
    exports: list[Export] = field(default_factory=list)
    aliases: list[Renamed] = field(default_factory=list)

    def python_setting(self, key: str) -> str | None:
        return next((value for each in self.pythons if (value := getattr(each, key))), None)

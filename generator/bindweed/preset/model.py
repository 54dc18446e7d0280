"""What a preset can say. Each field is a TOML key, and its metadata says what the key may hold.

A preset holds names, never code: whatever ends up in generated source must fit a pattern here.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_WORD = r"[A-Za-z_]\w*"
_QUALIFIED = rf"{_WORD}(::{_WORD})*"
_ARGUMENT = rf"\s*({_WORD}|raw\({_WORD}\)|-?\d+)\s*"
_TYPE = r"[\w:<>,*& -]+"

PATTERNS = {
    "name": (_WORD, "a name"),
    "dotted": (rf"{_WORD}(\.{_WORD})*", "a dotted Python name"),
    "extra": (rf"{_WORD}(\.{_WORD})+", "module.name"),
    "qualified": (_QUALIFIED, "a C++ name"),
    "hook": (rf"{_QUALIFIED}\((({_ARGUMENT},)*{_ARGUMENT})?\)", "a call such as ns::f(x, raw(y))"),
    "type": (_TYPE, "a C++ type"),
    "signature": (rf"{_TYPE}\(({_TYPE})?\)", "a signature such as int(int)"),
    "library": (r":?\w[\w.+-]*", "a library's name, as after -l"),
    "define": (rf"{_WORD}(=[^\n\r\0]*)?", "NAME or NAME=VALUE"),
    "language": (r"c|c\+\+", '"c" or "c++"'),
    "std": (r"(c|gnu)(\+\+)?\d[\da-z]", 'a standard such as "c11" or "c++20"'),
    "path": (r'[^"\n\r\0]+', "a path"),
    "line": (r"[^\n\r\0]+", "one line of text"),
}


def _one(kind: str, on: str = "") -> Any:
    return field(default=None, metadata={"holds": kind, "on": on})


def _many(kind: str, on: str = "") -> Any:
    return field(default_factory=list, metadata={"holds": kind, "shape": list, "on": on})


def _table(kind: str, on: str, shape: type | None = None) -> Any:
    metadata = {"holds": kind, "shape": dict, "values": shape, "on": on}
    return field(default_factory=dict, metadata=metadata)


@dataclass(eq=False)
class Entry:
    """A table of a preset file."""

    origin: Path = Path()
    title: str = ""  # how a message names it
    versions: list[str] = field(default_factory=list)  # all must hold


@dataclass(eq=False)
class Rule(Entry):
    """`on` names the kinds of declaration that a key applies to; all, if it is empty."""

    match: list[str] = _many("line", "selector")
    excluding: list[str] = _many("line", "selector")
    having: list[str] = _many("line", "selector")
    lacking: list[str] = _many("line", "selector")
    returning: str | None = _one("line", "selector")

    skip: str | None = _one("line")
    include: bool | None = _one("bool")
    rename: str | None = _one("name")
    instances: dict[str, str] | list[str] = field(
        default_factory=list, metadata={"holds": "type", "shape": "list or dict", "on": ""}
    )
    signature: str | None = _one("signature", "function")
    flags: bool | None = _one("bool", "enum")

    outputs: list[str] = _many("name", "function")
    inputs: list[str] = _many("name", "function")
    buffers: dict[str, str] = _table("name", "function")
    terminated: list[str] = _many("name", "function")
    readonly: list[str] = _many("name", "function")
    not_null: list[str] = _many("name", "function")
    untyped: list[str] = _many("name", "function")
    informative: bool | None = _one("bool", "other")
    gives: list[str] = _many("dotted", "function other")
    text: bool | None = _one("bool", "function")
    implicit: bool | None = _one("bool", "function")
    success: list[int] = _many("int", "function")
    raises: str | None = _one("qualified", "function")

    free: str | None = _one("qualified", "function class")
    owned: bool | None = _one("bool", "function")
    consumes: list[str] = _many("name", "function")
    invalidates: list[str] = _many("name", "function")
    borrows: list[str] = _many("name", "function")
    keeps: dict[str, list[str]] = _table("name", "function", list)
    inherits: dict[str, list[str]] = _table("name", "function", list)
    holds: dict[str, list[str]] = _table("name", "function", list)
    self_contained: bool | None = _one("bool", "class")
    handle: bool | None = _one("bool", "template")
    locked: bool | None = _one("bool", "class")

    before: str | None = _one("hook", "function")
    after: str | None = _one("hook", "function")
    instead: str | None = _one("hook", "function")
    replace: dict[str, str] = _table("hook", "function")
    decorator: str | None = _one("extra", "function")
    mixin: str | None = _one("extra", "class")


@dataclass(eq=False)
class Native(Entry):
    headers: list[str] = _many("path")
    bind: list[str] = _many("path")
    sources: list[str] = _many("path")
    together: bool | None = _one("bool")


@dataclass(eq=False)
class Python(Entry):
    folder: str | None = _one("path")
    on_import: list[str] = _many("extra")
    on_load_error: str | None = _one("extra")
    main: str | None = _one("extra")
    errors: str | None = _one("extra")


@dataclass(eq=False)
class Link(Entry):
    """An `[[export]]` or an `[[alias]]`."""

    name: str = _one("dotted")
    target: str = _one("dotted")


@dataclass(eq=False)
class Preset(Entry):
    package: str = _one("name")
    headers: list[str] = _many("path")
    optional_headers: list[str] = _many("path")
    libraries: list[str] = _many("library")
    include_dirs: list[str] = _many("path")
    library_dirs: list[str] = _many("path")
    defines: list[str] = _many("define")
    language: str | None = _one("language")
    std: str | None = _one("std")
    namespace: str | None = _one("name")
    c_module: str | None = _one("name")
    version_macros: list[str] = _many("name")

    folder: Path = Path()
    files: list[Path] = field(default_factory=list)  # itself, and those it includes
    source: dict[str, Any] | None = None
    source_origin: Path = Path()
    rules: list[Rule] = field(default_factory=list)
    natives: list[Native] = field(default_factory=list)
    pythons: list[Python] = field(default_factory=list)
    exports: list[Link] = field(default_factory=list)
    aliases: list[Link] = field(default_factory=list)

    def python_setting(self, key: str) -> str | None:
        return next((value for each in self.pythons if (value := getattr(each, key))), None)

"""All that the templates need, already decided."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass, field

from bindweed.emit.layout import Call, Code
from bindweed.ir import Type


class Unbindable(Exception):
    """Why one declaration cannot be bound. It goes into the report."""


def symbol_for(path: str, signature: str) -> str:
    """From the name and signature alone, so that an upgrade changes only what it must."""
    digest = hashlib.sha256(f"{path} {signature}".encode()).hexdigest()[:8]
    return f"bw_{identifier(path)}_{digest}"


def identifier(text: str) -> str:
    return re.sub(r"[\W_]+", "_", text, flags=re.ASCII).strip("_")


def number_name(of: Type) -> str:
    """As the runtime calls it: `uint8`, `double`."""
    if of.kind == "integer":
        return f"{'uint' if of.is_unsigned else 'int'}{8 * of.size}"
    return "int8" if of.kind == "char" else of.name


# For shim.cpp.j2


@dataclass
class Local:
    """An argument, or with no `slot` an output."""

    name: str
    type: str
    slot: int | None = None
    part: str = ""  # the expression for the value, with {} for what is in the slot
    default: str = ""


@dataclass
class ShimFunction:
    symbol: str
    takes: list[str] = field(default_factory=list)  # the casters' types
    gives: list[str] = field(default_factory=list)
    locals: list[Local] = field(default_factory=list)
    locks: dict[int, bool] = field(default_factory=dict)  # by slot: whether it is exclusive
    statements: list[Code] = field(default_factory=list)
    hooks: list[str] = field(default_factory=list)
    type_of: str = ""  # the class, if all that it does is give its Type


@dataclass
class Override:
    name: str
    signature: Type
    qualifiers: str
    throws: bool
    base: str  # the class whose method runs if Python has none; empty for a pure one


@dataclass
class ShimClass:
    alias: str
    spelling: str
    path: str
    ancestors: list[str]
    polymorphic: bool
    copy_for_callbacks: bool
    free: str | None
    handle: str  # its HandleOperations
    sources: list[str] = field(default_factory=list)  # of implicit conversions
    c_pointer: str = ""  # if pointers to it are given as cffi's
    trampoline: str = ""
    overrides: list[Override] = field(default_factory=list)


@dataclass
class ShimException:
    spelling: str
    path: str
    fields: list[str]


@dataclass
class ShimThrown:
    """A class that may be thrown, though it is no `std::exception`."""

    alias: str
    name: str
    message: str  # the method that has its text


# For module.py.j2


@dataclass
class Assignment:
    name: str
    value: Code
    spaced: bool = False  # by blank lines
    kind = "assignment"


@dataclass
class Definition:
    name: str
    parameters: list[str]
    returns: str
    symbol: str
    policy: list[Code]
    decorators: list[Code] = field(default_factory=list)
    kind, spaced = "function", True


@dataclass
class ClassStatement:
    name: str
    bases: list[str]
    decorator: Code
    body: list[Statement]
    kind, spaced = "class", True


@dataclass
class LazyClass:
    """Defines a class on first use."""

    name: str
    body: list[Statement]
    kind, spaced = "lazy class", True


Statement = Assignment | Definition | ClassStatement | LazyClass


@dataclass
class Module:
    path: str
    body: list[Statement] = field(default_factory=list)
    unscoped_enums: list[str] = field(default_factory=list)


@dataclass
class Output:
    modules: dict[str, Module] = field(default_factory=dict)
    bindings: dict[str, Call] = field(default_factory=dict)  # of `_types.py`, by name
    enumerators: dict[str, dict[str, int]] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)  # old names that warn, by path

    functions: dict[str, ShimFunction] = field(default_factory=dict)
    classes: list[ShimClass] = field(default_factory=list)
    exceptions: list[ShimException] = field(default_factory=list)
    thrown: list[ShimThrown] = field(default_factory=list)
    enum_paths: dict[str, str] = field(default_factory=dict)  # this and the next are by spelling
    c_types: dict[str, str] = field(default_factory=dict)
    caster_headers: set[str] = field(default_factory=set)
    dropped: dict[str, str] = field(default_factory=dict)  # what failed to build, and why
    has_landings: bool = False  # a `noreturn` callback of a C library jumps back into the shim

    def add(self, function: ShimFunction) -> str:
        if function.symbol in self.dropped:
            raise Unbindable(self.dropped[function.symbol])
        self.functions[function.symbol] = function
        return function.symbol

"""All that the templates need, already decided."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass, field

from bindweed.emit.layout import Block, Call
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


@dataclass
class ShimFunction:
    symbol: str
    parameters: list[str]
    body: list[str]
    guarded: bool = True  # it may throw, and counts as a call in flight
    hooks: list[str] = field(default_factory=list)


@dataclass
class Override:
    head: str
    body: list[str]


@dataclass
class ShimClass:
    alias: str
    spelling: str
    path: str
    ancestors: list[str]
    members: list[str]
    trampoline: str = ""
    overrides: list[Override] = field(default_factory=list)


@dataclass
class ShimException:
    spelling: str
    path: str
    fields: list[str]


@dataclass
class Module:
    path: str
    blocks: list[Block] = field(default_factory=list)
    unscoped_enums: list[str] = field(default_factory=list)


@dataclass
class Plan:
    modules: dict[str, Module] = field(default_factory=dict)
    converters: dict[str, Call] = field(default_factory=dict)  # definitions by name, in order
    enumerators: dict[str, dict[str, int]] = field(default_factory=dict)
    functions: dict[str, ShimFunction] = field(default_factory=dict)
    classes: list[ShimClass] = field(default_factory=list)
    exceptions: list[ShimException] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)  # old names that warn, by path
    dropped: dict[str, str] = field(default_factory=dict)  # what failed to build, and why

    def add(self, function: ShimFunction) -> str:
        if function.symbol in self.dropped:
            raise Unbindable(self.dropped[function.symbol])
        self.functions[function.symbol] = function
        return function.symbol

"""Where a declaration stands, and what every kind of declaration has."""

from dataclasses import dataclass
from typing import Any

from bindweed.ir import Record
from bindweed.parse import libclang
from bindweed.parse.libclang import Cursor
from bindweed.parse.types import TypeReader


@dataclass(frozen=True)
class Scope:
    namespaces: tuple[str, ...] = ()
    record: Record | None = None
    depth: int = 0

    def qualify(self, *names: str) -> str:
        return "::".join([*([self.record.qualified] if self.record else self.namespaces), *names])


def describe(types: TypeReader, cursor: Cursor, scope: Scope) -> dict[str, Any]:
    """The fields of an `ir.Declaration`."""
    return {
        "name": cursor.spelling,
        "qualified": scope.qualify(cursor.spelling),
        "spelling": types.qualified(cursor),
        "namespaces": scope.namespaces,
        "parent": scope.record,
        "text": " ".join(libclang.printed(cursor).removesuffix("{\n}").split()),
        "comment": types.comments.of(cursor),
    }

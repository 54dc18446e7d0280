"""The rows of one run: bindweed's own, and those of the preset's `[[type]]` tables."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from bindweed.errors import BindweedError
from bindweed.ir import Type, TypeMap
from bindweed.preset import OwnType, Preset
from bindweed.typemaps.rows import ROWS

_BUILTINS = ("bool", "bytes", "complex", "dict", "float", "int", "list", "set", "str", "tuple")


class Table:
    def __init__(self, preset: Preset) -> None:
        self._rows: dict[str, list[TypeMap]] = {}
        for row in ROWS:
            self._rows.setdefault(row.template or row.pattern, []).append(row)
        self._own: dict[str, OwnType] = {}
        self._met: set[str] = set()
        self._classes: dict[TypeMap, TypeMap] = {}
        for entry in preset.types:
            if entry.match in self._own:
                raise _fault(entry, "is mapped twice")
            self._own[entry.match] = entry
            # It wins, so that a preset still works when a later release has that row too.
            self._rows[entry.match] = [_row_of(entry, preset)]

    def rows(self, name: str) -> list[TypeMap]:
        """Those for the class or class template of this qualified name, which the headers have."""
        if name in self._own:
            self._met.add(name)
        return self._rows.get(name, [])

    def of_class(self, name: str) -> Type | None:
        """The mapped type of a class that is no template's instance."""
        for row in self.rows(name):
            self._check_placeholders(row, ())
            if row.is_template:  # a preset does not say which it is
                row = self._classes.setdefault(row, replace(row, is_template=False))
            return Type("mapped", row.pattern, map=row)
        return None

    def of_instance(
        self, name: str, arguments: tuple[Type, ...], spelling: str = "", is_custom: bool = False
    ) -> Type:
        """The type of an instance of a template that has rows. `spelling` is clang's, if any.

        A container `is_custom` if it has an order, hash or allocator of its own.
        """
        rows = self.rows(name)
        for row in (each for each in rows if not (is_custom and each.is_bytes)):
            if (not row.only_of or arguments[0].name in row.only_of) and row.containing in spelling:
                self._check_placeholders(row, arguments)
                pattern = spelling if (row.verbatim or is_custom) and spelling else row.pattern
                needs_spelling = is_custom or (row.is_template and row.verbatim and not arguments)
                if needs_spelling and "<" not in pattern:
                    break
                return Type("mapped", pattern, arguments if row.is_template else (), map=row)
        return Type("unsupported", rows[-1].otherwise or name)

    def require_all_met(self) -> None:
        for name, entry in self._own.items():
            if name not in self._met:
                raise _fault(entry, "matches no class or class template that the headers use")

    def _check_placeholders(self, row: TypeMap, arguments: Sequence[Type]) -> None:
        if entry := self._own.get(row.pattern):
            count = sum(each.kind != "value" for each in arguments)
            for number in re.findall(r"{(\d)}", row.accepts + row.gives):
                if int(number) >= count:
                    raise _fault(entry, f"has no type argument for {{{number}}}")


def _row_of(entry: OwnType, preset: Preset) -> TypeMap:
    given = entry.gives.partition("[")[0]
    return TypeMap(
        entry.match,
        entry.accepts,
        entry.gives,
        header=f'"{os.path.relpath(entry.header, preset.folder)}"',
        builtin=given if given in _BUILTINS and "|" not in entry.gives else "",
        borrows=bool(entry.borrows),
    )


def _fault(entry: OwnType, fault: str) -> BindweedError:
    return BindweedError(f"{entry.place} {fault}")

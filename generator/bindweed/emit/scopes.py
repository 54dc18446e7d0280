"""The bound declarations of each class and module."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from bindweed.ir import Declaration, Library, Record
from bindweed.support.graphs import reachable

D = TypeVar("D", bound=Declaration)


class Scopes:
    """A scope is a class, or the path of a module."""

    def __init__(self, library: Library) -> None:
        self.records = _by_scope(library.records.values())
        self.enums = _by_scope(library.enums.values())
        self.functions = _by_scope(library.functions)
        self.variables = _by_scope(library.variables)
        self.aliases = _by_scope(library.aliases)
        groups = (self.records, self.enums, self.functions, self.variables, self.aliases)
        self.modules = {scope for group in groups for scope in group if isinstance(scope, str)}
        self._needs: dict[str, set[str]] = defaultdict(set)
        for record in filter(lambda each: each.bound, library.records.values()):
            self._needs[record.module] |= {b.module for b in record.python_bases} - {record.module}

    def imports_circularly(self, module: str) -> bool:
        """Whether importing the modules of its classes' bases would lead back to it."""
        return module in reachable(self._needs, module)

    def declarations(self, scope: Record | str) -> list[Declaration]:
        types: list[Declaration] = [*self.records[scope], *self.enums[scope], *self.aliases[scope]]
        return [*types, *self.functions[scope], *self.variables[scope]]


def _by_scope(declarations: Iterable[D]) -> dict[Record | str, list[D]]:
    scopes: dict[Record | str, list[D]] = defaultdict(list)
    for each in declarations:
        if each.bound:
            scopes[each.parent or each.module].append(each)
    return scopes

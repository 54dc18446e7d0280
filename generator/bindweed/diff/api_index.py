"""Look a name up in a stored API as Python would: through aliases and base classes."""

from collections.abc import Iterator
from dataclasses import dataclass

from bindweed.api import Alias, Api, Class, Constant, Enum, Field, Function, Module
from bindweed.support.dotted import join, last_name, parent


@dataclass(frozen=True)
class Member:
    """An enumerator, under its full path."""

    path: str
    value: int
    enum: Enum


Declaration = Module | Class | Enum | Member | Function | Field | Constant | Alias


class ApiIndex:
    def __init__(self, api: Api) -> None:
        self.api = api
        members = [
            Member(join(enum.path, member.name), member.value, enum)
            for enum in api.enums
            for member in enum.members
        ]
        declared: list[Declaration] = [*api.modules, *api.classes, *api.enums, *members]
        declared += [*api.functions, *api.fields, *api.constants, *api.aliases]
        self.declarations = {item.path: item for item in declared if item.path}
        self._unscoped = {
            join(parent(member.enum.path), last_name(member.path)): member
            for member in members
            if not member.enum.scoped
        }

    def find(self, path: str, _seen: frozenset[str] = frozenset()) -> Declaration | None:
        """What `path` gives. An alias stands for itself only if its target is not described."""
        scope, _, name = path.rpartition(".")
        for owner in self._scopes(scope, _seen, inherited=name != "__init__"):
            key = join(owner, name)
            found = self.declarations.get(key) or self._unscoped.get(key)
            if isinstance(found, Alias) and key not in _seen:
                return self.find(self.relative(found.target), _seen | {key}) or found
            if found:
                return found
        return None

    def ancestors(self, cls: Class) -> list[str]:
        """All the bases of `cls`, nearest first."""
        found = list(dict.fromkeys(map(self.relative, cls.bases)))
        for path in found:  # grows as it is walked
            base = self.declarations.get(path)
            if isinstance(base, Class):
                found += [name for name in map(self.relative, base.bases) if name not in found]
        return found

    def relative(self, name: str) -> str:
        """`name` without what depends on how the package was named and built."""
        if name.startswith(f"{self.api.runtime}."):
            return "bindweed_runtime" + name.removeprefix(self.api.runtime)
        return name.removeprefix(f"{self.api.package}.")

    def _scopes(self, scope: str, seen: frozenset[str], inherited: bool) -> Iterator[str]:
        owner = self.find(scope, seen) if scope else None
        yield owner.path if owner else scope
        if inherited and isinstance(owner, Class):
            yield from self.ancestors(owner)

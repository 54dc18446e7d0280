"""Look a name up in a stored API as Python would: through aliases and base classes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bindweed.api import Alias, Api, Class, Constant, Enum, Field, Function, Module


@dataclass(frozen=True)
class Member:
    """An enumerator, under its full path."""

    path: str
    value: int
    enum: Enum


Declaration = Module | Class | Enum | Member | Function | Field | Constant | Alias

_DOTTED_NAME = re.compile(r"\w+(?:\.\w+)+")


def parent(path: str) -> str:
    return path.rpartition(".")[0]


def _join(scope: str, name: str) -> str:
    return f"{scope}.{name}" if scope else name


class Surface:
    def __init__(self, api: Api) -> None:
        self.api = api
        members = [
            Member(_join(enum.path, member.name), member.value, enum)
            for enum in api.enums
            for member in enum.members
        ]
        declared: list[Declaration] = [*api.modules, *api.classes, *api.enums, *members]
        declared += [*api.functions, *api.fields, *api.constants, *api.aliases]
        self.declarations = {item.path: item for item in declared if item.path}
        self._unscoped = {
            _join(parent(member.enum.path), member.path.rpartition(".")[2]): member
            for member in members
            if not member.enum.scoped
        }

    def find(self, path: str, _seen: frozenset[str] = frozenset()) -> Declaration | None:
        """What `path` gives. An alias stands for itself only if its target is not described."""
        scope, _, name = path.rpartition(".")
        for owner in self._scopes(scope, _seen, inherited=name != "__init__"):
            key = _join(owner, name)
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


class Types:
    """Compares an old annotation with a new one, knowing what the old names now stand for."""

    def __init__(self, old: Surface, new: Surface) -> None:
        self._old, self._new = old, new

    def widened(self, old: str, new: str) -> bool:
        """Whether every value of the `old` type is one of the `new`."""
        return self._within(self._choices(old, self._old), self._choices(new, self._new))

    def narrowed(self, old: str, new: str) -> bool:
        return self._within(self._choices(new, self._new), self._choices(old, self._old))

    def same(self, old: str, new: str) -> bool:
        return self._choices(old, self._old) == self._choices(new, self._new)

    def _within(self, inner: set[str], outer: set[str]) -> bool:
        def supertypes(name: str) -> set[str]:
            cls = self._new.declarations.get(name)
            return {name, "object", *(self._new.ancestors(cls) if isinstance(cls, Class) else ())}

        return all(supertypes(name) & outer for name in inner)

    def _choices(self, annotation: str, surface: Surface) -> set[str]:
        def current(match: re.Match[str]) -> str:
            path = surface.relative(match[0])
            found = self._new.find(path)
            return found.path if found else path

        choices, depth = [""], 0
        for character in _DOTTED_NAME.sub(current, annotation).replace(" ", ""):
            depth += (character == "[") - (character == "]")
            if character == "|" and depth == 0:
                choices.append("")
            else:
                choices[-1] += character
        return set(choices)

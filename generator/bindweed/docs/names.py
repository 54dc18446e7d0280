"""Finds declarations by their C++ names, as a comment spells them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bindweed.api import Api, Class, Constant, Enum, Enumerator, Field, Signature
from bindweed.docs.document import Span
from bindweed.support.dotted import join, last_name, parent

Commented = Class | Enum | Enumerator | Signature | Field | Constant

_TEMPLATE_ARGUMENTS = re.compile(r"(?<!operator)(?<!<)<.*>")


class _Known(NamedTuple):
    path: str
    declarations: list[Commented]


def declarations(api: Api) -> Iterator[tuple[str, Commented]]:
    """All that can have a comment, with its path. A class comes before its constructors."""
    for group in (api.classes, api.enums, api.fields, api.constants):
        for declaration in group:
            yield declaration.path, declaration
    for enum in api.enums:
        for member in enum.members:
            yield f"{enum.path}.{member.name}", member
    for function in api.functions:
        for signature in function.signatures:
            yield function.path.removesuffix(".__init__"), signature


def scope_of(declaration: Commented) -> str:
    """Where the names in a declaration's comment are looked up first."""
    name = _key(declaration.cpp_name)
    return name if isinstance(declaration, Class | Enum) else name.rpartition("::")[0]


def _key(cpp_name: str) -> str:
    return _TEMPLATE_ARGUMENTS.sub("", cpp_name) if "<" in cpp_name else cpp_name


class Names:
    def __init__(self, api: Api) -> None:
        self._package = api.package
        self._known: dict[str, _Known] = {}
        for path, declaration in declarations(api):
            self._add(_key(declaration.cpp_name), path, declaration)
        for enum in api.enums:
            if not enum.scoped:
                self._add_unscoped(enum)
        classes = {join(api.package, cls.path): _key(cls.cpp_name) for cls in api.classes}
        self._bases = {
            _key(cls.cpp_name): [classes[base] for base in cls.bases if base in classes]
            for cls in api.classes
        }
        self._scopes = {name.partition("::")[0] for name in self._known if "::" in name}
        # An alias has no C++ name of its own here, but it is mostly spelled like its path.
        for alias in api.aliases:
            for name in (alias.path.replace(".", "::"), last_name(alias.path)):
                self._known.setdefault(name, _Known(alias.path, []))

    def _add(self, name: str, path: str, declaration: Commented) -> None:
        known = self._known.setdefault(name, _Known(path, []))
        known.declarations.append(declaration)
        # An inherited member has many paths: name the one in the class that declares it.
        if path != known.path and f"::{name}".endswith("::" + path.replace(".", "::")):
            self._known[name] = known._replace(path=path)

    def _add_unscoped(self, enum: Enum) -> None:
        scope, separator, _ = enum.cpp_name.rpartition("::")
        for member in enum.members:
            own = member.cpp_name.rpartition("::")[2]
            for name in (scope + separator + own, f"{enum.cpp_name}::{own}"):
                self._known[name] = _Known(join(parent(enum.path), member.name), [member])

    def _find(self, name: str, scope: str) -> _Known | None:
        if name.startswith("::"):
            name, scope = name[2:], ""
        while scope:
            # Inside a class, its name means the class and not the constructor.
            is_own_name = scope.rpartition("::")[2] == name
            if not is_own_name and (known := self._get(f"{scope}::{name}")):
                return known
            scope = scope.rpartition("::")[0]
        return self._get(name)

    def _get(self, name: str) -> _Known | None:
        """What has this full name, or is inherited under it."""
        owner, separator, member = name.rpartition("::")
        owners = [owner]
        for each in owners:  # grows as it is walked
            if known := self._known.get(each + separator + member):
                return known
            owners += [base for base in self._bases.get(each, ()) if base not in owners]
        return None

    def overloads(self, name: str, scope: str) -> list[Commented]:
        """The overloads that `name` means inside `scope`; none if it is not bound."""
        known = self._find(name.replace("#", "::").replace(".", "::"), scope)
        return known.declarations if known else []

    def resolve(self, scope: str, name: str) -> Span | None:
        if known := self._find(name, scope):
            return Span("name", join(self._package, known.path), known.path)
        first, separator, _ = name.partition("::")
        if separator and (first in self._scopes or self._find(first, scope)):
            return Span("code", name.replace("::", "."))  # the library's, but not bound
        return None

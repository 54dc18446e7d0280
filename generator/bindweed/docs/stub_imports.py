"""Spells absolute names so that they mean the same anywhere in one stub."""

import keyword
import re

from bindweed.support.dotted import parent

_NAME_OR_STRING = re.compile(r"""'[^']*'|"[^"]*"|(?<![\w.])[^\W\d][\w.]*""")


class Imports:
    """A bound name may hide a builtin or a module (`list`, `typing`); those get an alias."""

    def __init__(self, declared: set[str], types: set[str], modules: set[str]) -> None:
        self._declared = declared  # every name that the stub defines, at any depth
        self._types = types  # the absolute names of the package's classes and enums
        self._modules = modules  # and of its modules
        self._spelled: dict[str, str] = {}
        self._statements: set[str] = set()

    def spell(self, annotation: str) -> str:
        if annotation not in self._spelled:
            self._spelled[annotation] = _NAME_OR_STRING.sub(self._name, annotation)
        return self._spelled[annotation]

    def statements(self) -> list[str]:
        return sorted(self._statements)

    def _name(self, match: re.Match[str]) -> str:
        name = match[0]
        if name[0] in "'\"" or keyword.iskeyword(name):
            return name
        if "." not in name and name not in self._modules:
            if name not in self._declared:
                return name
            name = f"builtins.{name}"
        module = name if name in self._modules else parent(name)
        while module in self._types:
            module = parent(module)
        if module.partition(".")[0] not in self._declared:
            self._statements.add(f"import {module}")
            return name
        alias = f"_{module.replace('.', '_')}"
        while alias in self._declared:
            alias += "_"
        self._statements.add(f"import {module} as {alias}")
        return alias + name[len(module) :]

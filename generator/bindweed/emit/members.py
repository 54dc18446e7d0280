"""The members of a module or class: functions, fields, constants and aliases."""

import contextlib
import functools
from collections import defaultdict
from collections.abc import Iterable

from bindweed.emit import accessors, definitions
from bindweed.emit.api_builder import ApiBuilder
from bindweed.emit.layout import Call, quoted
from bindweed.emit.output import Assignment, Definition, Output, Statement, Unbindable
from bindweed.emit.overload import Overload
from bindweed.emit.python_types import PythonTypes
from bindweed.emit.shim_function import ShimWriter
from bindweed.ir import Alias, Enum, Function, Library, Template, Variable
from bindweed.passes.operators import RETURN_NOT_IMPLEMENTED
from bindweed.passes.overloads import is_fallback

_BUILTINS = {"bool": "bool", "integer": "int", "float": "float", "char": "str"}


def lazy(name: str, value: str) -> Assignment:
    return Assignment(name, f"_rt.lazy(lambda: {value})")


def _declare(definition: Definition, decorator: str = "_package.function", *more: str) -> None:
    definition.decorators.append(
        Call(decorator, [quoted(definition.symbol), *more, *definition.policy])
    )


class Members:
    def __init__(
        self, library: Library, output: Output, types: PythonTypes, api: ApiBuilder
    ) -> None:
        self._library, self._output = library, output
        self._types, self._api = types, api

    def _overload(self, function: Function, trampoline: str = "") -> tuple[Overload, Definition]:
        overload = Overload(self._types, function)
        shim = ShimWriter(self._library, function, trampoline).write()
        definition = definitions.define(self._types, overload, shim.symbol, bool(trampoline))
        self._output.add(shim)
        return overload, definition

    def functions(self, functions: Iterable[Function], trampoline: str = "") -> list[Statement]:
        groups: dict[str, list[tuple[Overload, Definition]]] = defaultdict(list)
        for function in functions:
            if function.bound:
                try:
                    made = self._overload(function, trampoline * (function.kind == "constructor"))
                except Unbindable as reason:
                    function.skipped = str(reason)
                else:
                    groups[function.python].append(made)
        return [each for name, group in groups.items() for each in self._group(name, group)]

    def _group(self, name: str, group: list[tuple[Overload, Definition]]) -> list[Statement]:
        overloads = [overload for overload, _ in group]
        functions = [overload.function for overload in overloads]
        self._api.add_function(overloads)
        named = dict.fromkeys(each for function in functions for each in function.decorators)
        wrappers = [f"_package.extra({quoted(each)})" for each in named]
        kinds = {each.kind for each in functions}
        if functions[0].iterates:
            wrappers.append("_rt.iterator")
        elif kinds == {"static"}:
            wrappers.append("_rt.staticmethod")
        elif {"static", "method"} <= kinds:
            wrappers.append("_rt.partly_static")
        fallbacks = [d for o, d in group if is_fallback(self._library, o.function)]
        for definition in fallbacks if len(fallbacks) < len(group) else ():
            definition.policy.append("fallback=True")
        first, *others = (definition for _, definition in group)
        if not others:
            first.decorators += reversed(wrappers)
        _declare(first, "_package.function", *["operator=True"] * (name in RETURN_NOT_IMPLEMENTED))
        for definition in others:
            _declare(definition, f"{name}._overload")
        wrapped = [Assignment(name, f"{each}({name})") for each in wrappers if others]
        return [first, *others, *wrapped]

    def variables(self, variables: Iterable[Variable]) -> list[Statement]:
        statements: list[Statement] = []
        for variable in variables:
            if variable.bound:
                try:
                    statements += self._variable(variable)
                except Unbindable as reason:
                    variable.skipped = str(reason)
        return statements

    def _variable(self, variable: Variable) -> list[Statement]:
        literal = _literal(variable)
        if literal is not None:
            self._api.add_constant(variable, type(literal).__name__, literal)
            text = quoted(literal) if isinstance(literal, str) else repr(literal)
            return [Assignment(variable.python, text)]
        reading, read = self._overload(accessors.getter(variable))
        statements: list[Statement] = [read]
        accepts = None
        setter = accessors.setter(self._library, variable)
        if setter:
            with contextlib.suppress(Unbindable):  # it can still be read
                writing, write = self._overload(setter)
                write.decorators.append(f"{variable.python}.setter")
                _declare(write)
                statements.append(write)
                accepts = writing.accepts[setter.parameters[0]]
        if variable.kind == "field":
            decorator = "_rt.property"
            self._api.add_field(variable, reading.returns, accepts)
        elif variable.kind == "macro":
            decorator = "_rt.lazy"
            self._api.add_constant(variable, reading.returns.removesuffix(" | None"), None)
        else:
            decorator = "_rt.lazy" if variable.type.const else "_rt.variable"
            self._api.add_constant(variable, reading.returns, None)
        read.decorators.append(decorator)
        _declare(read)
        return statements

    def enums(self, enums: Iterable[Enum]) -> list[Statement]:
        statements: list[Statement] = []
        for enum in enums:
            cls = f"_t.{self._types.binding(enum)}.cls"
            statements.append(lazy(enum.python, cls))
            if enum.parent and not enum.scoped:  # a module finds these by itself
                statements += [lazy(m.python, f"{cls}[{quoted(m.python)}]") for m in enum.members]
        return statements

    def aliases(self, aliases: Iterable[Alias]) -> list[Statement]:
        statements: list[Statement] = []
        for alias in aliases:
            of, library = alias.type, self._library
            named = library.records.get(of.name) or library.enums.get(of.name)
            path = named.path if named and named.bound else self._paths.get(alias.target)
            builtin = of.map.builtin if of.map else _BUILTINS.get(of.kind)
            if path == alias.path:
                alias.covered = True
            elif path:
                statements.append(lazy(alias.python, f"_package.find({quoted(path)})"))
                self._api.add_alias(alias.path, f"{self._types.package}.{path}")
            elif builtin:
                statements.append(Assignment(alias.python, f"_rt.builtins.{builtin}"))
                self._api.add_alias(alias.path, f"builtins.{builtin}")
            elif alias.target:
                alias.skipped = f"it names {alias.target}, which is not bound"
            else:
                alias.covered = True  # what uses it takes the type behind it
        return statements

    @functools.cached_property
    def _paths(self) -> dict[str, str]:
        """The Python path of each bound declaration and namespace, by its C++ name."""
        bound = [each for each in self._library.declarations() if each.bound]
        bound = [each for each in bound if not isinstance(each, Alias | Template)]
        paths = {"::".join(each.namespaces): each.module for each in bound if each.namespaces}
        return paths | {each.qualified: each.path for each in bound}


def _literal(variable: Variable) -> int | float | str | None:
    value, kind = variable.value, variable.type.kind
    if isinstance(value, int) and variable.kind != "enumerator":
        if kind == "char":
            return bytes([value & 0xFF]).decode("utf-8", "surrogateescape")
        if kind == "bool":
            return bool(value)
        return value if kind == "integer" else None
    return value

"""The members of a module or class: functions, fields, constants and aliases."""

import contextlib
import functools
from collections import defaultdict
from collections.abc import Iterable

from bindweed.emit import accessors
from bindweed.emit.converters import Converters
from bindweed.emit.layout import Block, Call, lines, quoted
from bindweed.emit.model import Plan, Unbindable
from bindweed.emit.overload import Overload
from bindweed.emit.python_function import PythonWriter
from bindweed.emit.shim_function import ShimWriter
from bindweed.emit.surface import Surface
from bindweed.ir import Alias, Enum, Function, Library, Template, Variable
from bindweed.passes.operators import RETURN_NOT_IMPLEMENTED

_BUILTINS = {
    "bool": "bool", "integer": "int", "float": "float", "char": "str", "string": "str",
    "vector": "list", "map": "dict", "unordered_map": "dict", "pair": "tuple", "tuple": "tuple",
}  # fmt: skip


def lazy(name: str, value: str) -> Block:
    return Block([f"{name} = _rt.lazy(lambda: {value})"])


class Members:
    def __init__(
        self, library: Library, plan: Plan, converters: Converters, surface: Surface
    ) -> None:
        self._library, self._plan = library, plan
        self._converters, self._surface = converters, surface

    def _overload(
        self, function: Function, indent: int, trampoline: str = "", overrides: str = ""
    ) -> tuple[Overload, Block]:
        overload = Overload(self._converters, function)
        writer = PythonWriter(self._converters, overload, indent)
        if function.sharing == "copy":
            return overload, writer.write_handle_copy()
        shim = ShimWriter(self._library, function, trampoline).write()
        block = writer.write(shim.symbol, overrides)
        self._plan.add(shim)
        return overload, block

    def functions(
        self, functions: Iterable[Function], indent: int, trampoline: str = "", overrides: str = ""
    ) -> list[Block]:
        groups: dict[str, list[tuple[Overload, Block]]] = defaultdict(list)
        for function in functions:
            if function.bound:
                subclassed = (trampoline, overrides) if function.kind == "constructor" else ("", "")
                try:
                    planned = self._overload(function, indent, *subclassed)
                except Unbindable as reason:
                    function.skipped = str(reason)
                else:
                    groups[function.python].append(planned)
        return [
            block for name, group in groups.items() for block in self._group(name, group, indent)
        ]

    def _group(self, name: str, group: list[tuple[Overload, Block]], indent: int) -> list[Block]:
        overloads = [overload for overload, _ in group]
        functions = [overload.function for overload in overloads]
        self._surface.add_function(overloads)
        named = dict.fromkeys(each for function in functions for each in function.decorators)
        wrappers = [f"_package.extra({quoted(each)})" for each in named]
        kinds = {each.kind for each in functions}
        if kinds == {"static"}:
            wrappers.append("_rt.staticmethod")
        blocks = [block for _, block in group]
        is_operator = name in RETURN_NOT_IMPLEMENTED
        if len(group) == 1 and not is_operator:
            blocks[0].lines[:0] = [f"@{each}" for each in reversed(wrappers)]
            return blocks
        const_matters = len({each.const for each in functions if each.kind == "method"}) > 1
        for overload, block in group:
            first = "_rt.operator" if is_operator else "_rt.overloaded"
            decorator = first if overload is overloads[0] else f"{name}._also"
            types = overload.dispatch_types(const_matters)
            block.lines[:0] = lines(Call(decorator, types), indent, "@")
        if {"static", "method"} <= kinds:
            wrappers.append("_rt.partly_static")
        return blocks + [Block([f"{name} = {each}({name})"]) for each in wrappers]

    def variables(self, variables: Iterable[Variable], indent: int) -> list[Block]:
        blocks = []
        for variable in variables:
            if variable.bound:
                try:
                    blocks += self._variable(variable, indent)
                except Unbindable as reason:
                    variable.skipped = str(reason)
        return blocks

    def _variable(self, variable: Variable, indent: int) -> list[Block]:
        literal = _literal(variable)
        if literal is not None:
            self._surface.add_constant(variable, type(literal).__name__, literal)
            text = quoted(literal) if isinstance(literal, str) else repr(literal)
            return [Block([f"{variable.python} = {text}"])]
        reading, read = self._overload(accessors.getter(variable), indent)
        blocks, accepts = [read], None
        setter = accessors.setter(self._library, variable)
        if setter:
            with contextlib.suppress(Unbindable):  # it can still be read
                writing, write = self._overload(setter, indent)
                write.lines.insert(0, f"@{variable.python}.setter")
                blocks.append(write)
                accepts = writing.inputs[setter.parameters[0]].accepts
        if variable.kind == "field":
            decorator = "@_rt.property"
            self._surface.add_field(variable, reading.returns, accepts)
        elif variable.kind == "macro":
            decorator = "@_rt.lazy"
            self._surface.add_constant(variable, reading.returns.removesuffix(" | None"), None)
        else:
            decorator = "@_rt.lazy" if variable.type.const else "@_rt.variable"
            self._surface.add_constant(variable, reading.returns, None)
        read.lines.insert(0, decorator)
        return blocks

    def enums(self, enums: Iterable[Enum]) -> list[Block]:
        blocks = []
        for enum in enums:
            cls = f"{self._converters.declared(enum)}.cls"
            blocks.append(lazy(enum.python, cls))
            if enum.parent and not enum.scoped:  # a module finds these by itself
                blocks += [lazy(m.python, f"{cls}[{quoted(m.python)}]") for m in enum.members]
        return blocks

    def aliases(self, aliases: Iterable[Alias]) -> list[Block]:
        blocks = []
        for alias in aliases:
            of, library = alias.type, self._library
            named = library.records.get(of.name) or library.enums.get(of.name)
            path = named.path if named and named.bound else self._paths.get(alias.target)
            builtin = _BUILTINS.get(of.name if of.kind == "std" else of.kind)
            if path == alias.path:
                alias.covered = True
            elif path:
                blocks.append(lazy(alias.python, f"_package.find({quoted(path)})"))
                self._surface.add_alias(alias.path, f"{self._converters.package}.{path}")
            elif builtin:
                blocks.append(Block([f"{alias.python} = _rt.builtins.{builtin}"]))
                self._surface.add_alias(alias.path, f"builtins.{builtin}")
            elif alias.target:
                alias.skipped = f"it names {alias.target}, which is not bound"
            else:
                alias.covered = True  # what uses it takes the type behind it
        return blocks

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

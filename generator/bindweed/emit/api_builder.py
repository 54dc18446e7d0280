"""Collects what is emitted into the `Api` behind api.json, stubs and docs."""

from dataclasses import replace
from typing import Any

from bindweed import api
from bindweed.emit.overload import Overload
from bindweed.errors import BindweedError
from bindweed.ir import Declaration, Enum, Record, Variable

_COPIED = "Reading it gives a copy: assign a changed one back, or bind it with `live = true`."


def _origin(each: Declaration) -> dict[str, Any]:
    return {"cpp_name": each.qualified, "declaration": each.text, "comment": each.comment}


class ApiBuilder:
    def __init__(self, package: str) -> None:
        self._package = package
        self._items: list[Any] = []
        self._retyped: list[Declaration] = []
        self._assignable: dict[Variable, str] = {}
        self._constructors: dict[str, int] = {}  # the index of each among the items

    def _annotation(self, each: Declaration, inferred: str) -> str:
        if not each.gives:
            return inferred
        self._retyped.append(each)
        return " | ".join(f"{self._package}.{path}" for path in each.gives)

    def add_module(self, path: str, has_ffi: bool) -> None:
        self._items.append(api.Module(path, has_ffi))

    def add_class(self, record: Record, bases: list[str]) -> None:
        kind: Any = "struct" if "zeroed" in record.traits else "class"
        if record.exception or record.free:
            kind = "exception" if record.exception else "opaque"
        self._items.append(
            api.Class(record.path, kind, tuple(bases), record.size or None, **_origin(record))
        )

    def add_enum(self, enum: Enum) -> None:
        members = tuple(
            api.Enumerator(each.python, int(each.value or 0), each.qualified, each.comment)
            for each in enum.members
        )
        flag = bool(enum.flag)
        self._items.append(api.Enum(enum.path, flag, enum.scoped, members, **_origin(enum)))

    def add_function(self, overloads: list[Overload]) -> None:
        first = overloads[0].function
        kinds = {each.function.kind for each in overloads}
        kind: Any = first.kind if kinds in ({"function"}, {"static"}) else "method"
        signatures = (
            _signature(each, self._annotation(each.function, each.returns)) for each in overloads
        )
        if first.kind == "constructor":
            self._constructors[first.path] = len(self._items)
        self._items.append(api.Function(first.path, kind, tuple(signatures)))

    def accepts(self, field: Variable) -> str | None:
        """What can be assigned to it."""
        return self._assignable.get(field)

    def add_field_constructor(self, record: Record, fields: list[Variable]) -> None:
        index = self._constructors[f"{record.path}.__init__"]
        parameters = tuple(api.Parameter(f.python, self._assignable[f], "{}") for f in fields)
        signatures = (*self._items[index].signatures, api.Signature(parameters, "None", (), "", ""))
        self._items[index] = replace(self._items[index], signatures=signatures)

    def add_copy(self, record: Record) -> None:
        signature = api.Signature((), f"{self._package}.{record.path}", (), "", "")
        self._items.append(api.Function(f"{record.path}.__copy__", "method", (signature,)))

    def add_hash(self, record: Record) -> None:
        signature = api.Signature((), "int", (), "", "")
        self._items.append(api.Function(f"{record.path}.__hash__", "method", (signature,)))

    def add_field(self, field: Variable, annotation: str, accepts: str | None) -> None:
        is_thrown = field.parent and field.parent.exception
        offset = None if is_thrown else field.bit_offset
        annotation = self._annotation(field, annotation)
        accepts = annotation if is_thrown else accepts
        if accepts:
            self._assignable[field] = accepts
        origin, is_live = _origin(field), bool(field.live and field.is_container)
        if field.is_container and accepts and not is_live:
            origin["comment"] = f"{field.comment}\n///\n/// {_COPIED}".lstrip()
        self._items.append(
            api.Field(field.path, annotation, accepts, offset, live=is_live, **origin)
        )

    def add_constant(
        self, each: Variable, annotation: str, value: int | float | str | None
    ) -> None:
        annotation = self._annotation(each, annotation)
        self._items.append(
            api.Constant(
                each.path, annotation, value, informative=each.informative, **_origin(each)
            )
        )

    def add_alias(self, path: str, target: str, deprecated: bool = False) -> None:
        self._items.append(api.Alias(path, target, deprecated))

    def paths(self) -> set[str]:
        enums = [each for each in self._items if isinstance(each, api.Enum)]
        members = {f"{enum.path}.{member.name}" for enum in enums for member in enum.members}
        for enum in enums:
            scope = enum.path.rpartition(".")[0]
            members.update(f"{scope}.{m.name}".lstrip(".") for m in enum.members if not enum.scoped)
        return members | {each.path for each in self._items}

    def build(self, version: str | None, runtime: str) -> api.Api:
        types = {each.path for each in self._items if isinstance(each, api.Class | api.Enum)}
        for each in self._retyped:
            if missing := ", ".join(path for path in each.gives if path not in types):
                raise BindweedError(f"`gives` for {each.qualified}: no class or enum {missing}")
        kinds = (api.Module, api.Class, api.Enum, api.Function, api.Field, api.Constant, api.Alias)
        groups: list[Any] = [tuple(e for e in self._items if isinstance(e, kind)) for kind in kinds]
        return api.Api(self._package, version, runtime, *groups)


def _signature(overload: Overload, returns: str) -> api.Signature:
    function = overload.function
    inputs = [] if function.iterates else list(overload.accepts.items())
    parameters = tuple(
        api.Parameter(
            each.python,
            "object" if each.untyped else accepts,
            each.default,
            positional_only=any(later.positional for later, _ in inputs[index:]),
        )
        for index, (each, accepts) in enumerate(inputs)
    )
    origin = _origin(function) | {"cpp_name": function.declared_as or function.qualified}
    outputs = tuple(each.python for each in function.returned_outputs)
    return api.Signature(parameters, returns, outputs, **origin)

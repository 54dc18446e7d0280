"""What the shim and `_types.py` must know of a class: its bases, layout and virtual methods."""

import contextlib

from bindweed.emit import handles, sequences
from bindweed.emit.layout import Call, Code, python_tuple, quoted
from bindweed.emit.output import (
    Local,
    Output,
    Override,
    ShimClass,
    ShimFunction,
    Unbindable,
    symbol_for,
)
from bindweed.emit.python_types import PythonTypes
from bindweed.ir import Library, Record, Type
from bindweed.passes.naming import allowed


def _alias(record: Record) -> str:
    """Inside bindweed's templates, its own names would hide the library's."""
    return symbol_for(record.path, "class")


def describe(output: Output, library: Library, record: Record) -> ShimClass:
    is_polymorphic = "polymorphic" in record.traits
    is_value = {"copy", "destroy"} <= record.traits and not record.holds_pointers
    output.classes.append(
        ShimClass(
            _alias(record),
            record.spelling,
            record.path,
            [_alias(each) for each in record.ancestors],
            is_polymorphic,
            is_value and not is_polymorphic,
            record.free and library.in_cpp(record.free),
            handles.operations(record, _alias(record)),
        )
    )
    return output.classes[-1]


def binding(output: Output, library: Library, record: Record) -> Call:
    """The runtime's `Class`, which says so if a function that it lacks is ever needed."""
    arguments: list[Code] = [quoted(record.path), str(record.size)]
    traits = frozenset() if record.free else record.traits
    functions = {"type_of": ShimFunction(symbol_for(record.path, "type"), type_of=record.spelling)}
    if {"default", "destroy"} <= traits and "zeroed" not in traits:
        functions["placer"] = ShimFunction(
            symbol_for(record.path, "place"),
            takes=["std::uintptr_t", "bool"],
            locals=[Local("address_", "std::uintptr_t", 0), Local("construct_", "bool", 1)],
            statements=[f"bindweed::place<{record.spelling}>(address_, construct_)"],
        )
    for key, function in functions.items():
        with contextlib.suppress(Unbindable):
            arguments.append(f"{key}={quoted(output.add(function))}")
    arguments += [f"{each}=True" for each in ("plain", "zeroed", "polymorphic") if each in traits]
    fields = [each for each in record.fields if each.bound]
    offsets = [
        f"{quoted(each.python)}: {each.bit_offset // 8}"
        for each in fields
        if each.bit_offset is not None and not each.bit_width
    ]
    numbers = [
        quoted(f.python) for f in fields if f.type.kind in ("bool", "integer", "float", "enum")
    ]
    if offsets:
        arguments.append(Call("offsets=", offsets, ("{", "}")))
    if numbers and "zeroed" in traits:
        arguments.append(python_tuple(numbers, "shown="))
    if layout := sequences.layout(library, record):
        rows = [f"({quoted(name)}, {at}, {quoted(of)}, {count})" for name, at, of, count in layout]
        arguments.append(python_tuple(rows, "layout="))
    return Call("_package.bound_class", arguments)


def add_trampoline(output: Output, types: PythonTypes, record: Record, shim: ShimClass) -> None:
    """Define the C++ subclass that calls Python, if there can be one."""
    name = symbol_for(record.path, "overrides")
    overrides, entries = [], []
    for method in record.overridable if name not in output.dropped else ():
        parameters = (each.type.decayed for each in method.parameters)
        signature = Type("function", args=(method.result, *parameters))
        try:
            types.of_callable(signature)
        except Unbindable:
            if method.pure:
                return
            continue
        assert method.parent
        qualifiers = " const" * method.const + " noexcept" * method.noexcept
        base = "" if method.pure else _alias(method.parent)
        overrides.append(
            Override(method.spelling, signature, qualifiers, not method.noexcept, base)
        )
        entries.append(Call("", [quoted(method.python or allowed(method.name)), str(method.pure)]))
    if overrides:
        shim.trampoline, shim.overrides = name, overrides
        known = output.bindings[types.binding(record)]
        arguments = [*known.arguments, python_tuple(entries, "overridable=")]
        output.bindings[types.binding(record)] = Call(known.head, arguments)

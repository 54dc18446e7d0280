"""Data whose length a rule gives, and the other terms of a callback, as the shim spells them."""

import math
from collections.abc import Callable

from bindweed.emit.output import Unbindable
from bindweed.ir import Library, Parameter, Terms, Type, factors

COUNTED_HEADER = "<bindweed/casters/counted.hpp>"
TERMS_HEADER = "<bindweed/casters/terms.hpp>"
_INTEGER_REGISTERS = 6
_NEVER = "bindweed::NeverReturns"


def product(length: str, value_of: Callable[[str], str]) -> str:
    values = [each if each.isdigit() else value_of(each) for each in factors(length)]
    return values[0] if len(values) == 1 else f"bindweed::product({', '.join(values)})"


def counted(of: Type) -> str:
    """The caster of what a pointer or array has."""
    return f"bindweed::Counted<{of.decayed.item}>"


def of_fields(library: Library, parameter: Parameter) -> list[str]:
    """A struct that is passed and the lengths to check in it, if it has any."""
    record = library.record(parameter.type)
    if not record or record.free or parameter.consumed or parameter.by_value:
        return []
    scope = record.spelling.removeprefix("struct ")
    members = {f.name: f"&{scope}::{f.spelling}" for f in record.fields if not f.bit_width}
    found = []
    for field in record.fields:
        if field.length and field.type.kind == "pointer":
            constant, names = _split(field.length)
            if set(names) <= set(members):
                arguments = [members[field.name], str(constant), *(members[n] for n in names)]
                found.append(f"bindweed::FieldLength<{', '.join(arguments)}>")
    return [record.spelling, *found] if found else []


def _split(length: str) -> tuple[int, list[str]]:
    """The product of its numbers, and its names."""
    constant = math.prod(int(each) for each in factors(length) if each.isdigit())
    return constant, [each for each in factors(length) if not each.isdigit()]


def with_terms(of: Type, terms: Terms) -> str:
    """The caster of a callback."""
    assert of.callback
    integers = sum(each.kind != "float" for each in of.callback.args[1:])
    if terms.noreturn and not of.plain.map and integers >= _INTEGER_REGISTERS:
        raise Unbindable("a `noreturn` callback may have at most five integers and pointers")
    lengths = []
    for data, length in terms.lengths.items():
        constant, names = _split(length)
        numbers = [terms.names.index(data), constant, *map(terms.names.index, names)]
        lengths.append(f"bindweed::Length<{', '.join(map(str, numbers))}>")
    arguments = [str(of.plain.decayed), _NEVER if terms.noreturn else "bindweed::Returns", *lengths]
    return f"bindweed::WithTerms<{', '.join(arguments)}>"


def never_returns(caster: str) -> bool:
    return _NEVER in caster

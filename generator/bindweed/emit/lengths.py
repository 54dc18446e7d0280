"""Data whose length a rule gives, and the other terms of a callback, as the shim spells them."""

import math
from collections.abc import Callable

from bindweed.emit.output import Unbindable
from bindweed.ir import Terms, Type, factors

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


def with_terms(of: Type, terms: Terms) -> str:
    """The caster of a callback."""
    assert of.callback
    integers = sum(each.kind != "float" for each in of.callback.args[1:])
    if terms.noreturn and not of.plain.map and integers >= _INTEGER_REGISTERS:
        raise Unbindable("a `noreturn` callback may have at most five integers and pointers")
    lengths = []
    for data, length in terms.lengths.items():
        constant = math.prod(int(each) for each in factors(length) if each.isdigit())
        places = [terms.names.index(each) for each in factors(length) if not each.isdigit()]
        numbers = [terms.names.index(data), constant, *places]
        lengths.append(f"bindweed::Length<{', '.join(map(str, numbers))}>")
    arguments = [str(of.plain.decayed), _NEVER if terms.noreturn else "bindweed::Returns", *lengths]
    return f"bindweed::WithTerms<{', '.join(arguments)}>"


def never_returns(caster: str) -> bool:
    return _NEVER in caster

"""Special methods that stand on a class's bound ones: iteration, truth, and making an aggregate."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


def iterator(step: Callable[..., list[Any]]) -> Callable[[Any], Iterator[Any]]:
    """`step` gives the next items, or none at the end. It keeps its place in the list."""

    def __iter__(self: Any) -> Iterator[Any]:
        cell, place = self._cell, list[object]()
        try:
            while items := step(self, place):
                yield from items
        finally:
            del place, cell  # a C++ iterator must go before its container

    __iter__.__qualname__ = step.__qualname__
    return __iter__


def truth(self: Any) -> bool:
    """What the object's truth would be if its bound class had no `__len__`."""
    bases = type(self).__mro__
    for cls in bases:
        if vars(cls).get("__bool__", truth) is not truth:
            return bool(vars(cls)["__bool__"](self))
    has_own_length = any("__len__" in vars(cls) and "_binding_" not in vars(cls) for cls in bases)
    return not has_own_length or len(self) > 0


def from_fields(construct: Callable[..., None], *fields: str) -> Callable[..., None]:
    """Wraps the constructors of an aggregate, which make an empty one or a copy."""
    owner = construct.__qualname__.removesuffix(".__init__")

    def __init__(self: Any, /, *values: Any, **named: Any) -> None:
        if not values and not named:
            return construct(self)
        cls = next(c for c in type(self).__mro__ if vars(c).get("__init__") is __init__)
        original = values[0] if values else named.get("other")
        if len(values) + len(named) == 1 and isinstance(original, cls):
            return construct(self, original)
        if len(values) > len(fields):
            raise TypeError(f"{owner}() takes at most {len(fields)} fields, got {len(values)}")
        given = dict(zip(fields, values, strict=False))
        for name in named:
            if name in given or name not in fields:
                fault = "got two values for" if name in given else "has no field"
                raise TypeError(f"{owner}() {fault} {name!r}")
        construct(self)
        for name, value in (given | named).items():
            getattr(cls, name).__set__(self, value)
        return None

    __init__.__qualname__ = construct.__qualname__
    return __init__

"""Attributes of generated classes and modules that need no generated code of their own."""

from __future__ import annotations

import warnings

from .._memory.scope import unscoped
from .._native import CLOSED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    from .._native import Object

_METHODS = ("function", "Function")


class lazy:
    """An attribute that is worked out on first use, and then takes this one's place."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make

    def value(self) -> Any:
        return unscoped(self._make)

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner, self._name = owner, name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        value = self.value()
        setattr(self._owner, self._name, value)
        return value


class variable:
    """A global or static variable, which is read anew each time."""

    def __init__(self, get: Callable[[], Any]) -> None:
        self.value = get
        self._set: Callable[[Any], None] | None = None

    def setter(self, assign: Callable[[Any], None]) -> variable:
        self._set = assign
        return self

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self.value()

    def __set__(self, instance: object, value: object) -> None:
        if self._set is None:
            raise AttributeError(f"{self.value.__qualname__} cannot be assigned")
        self._set(value)


class renamed(variable):
    """A name that the library dropped, and the preset keeps."""

    def __init__(self, package: Any, old: str, new: str) -> None:
        super().__init__(lambda: package.find(new))
        self.message = f"{package.name}.{old} is now {package.name}.{new}"

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        warnings.warn(self.message, DeprecationWarning, stacklevel=2)
        value = self.value()
        is_method = instance is not None and type(value).__name__ in _METHODS
        return value.__get__(instance, owner) if is_method else value


def partly_static(overloads: Callable[..., Any]) -> Callable[..., Any]:
    """Overloads of which some are static. Those can be called on an object too."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return overloads(*arguments, **keywords)
        except TypeError as error:
            if not arguments or not str(error).startswith("no overload"):
                raise
            if not hasattr(type(arguments[0]), call.__name__):
                raise
        return overloads(*arguments[1:], **keywords)

    call.__name__, call.__qualname__ = overloads.__name__, overloads.__qualname__
    return call


def no_constructor(reason: str) -> Callable[..., NoReturn]:
    def __init__(self: object, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError(f"{type(self).__qualname__} {reason}")

    return __init__


def default_repr(self: Any) -> str:
    name = f"{type(self).__module__}.{type(self).__qualname__}"
    if not self._cell.object:
        return f"<{name}, closed>"
    binding = self._binding_
    if not binding.zeroed or not binding.offsets:
        return f"<{name} at {self._cell.identity or self._cell.object:#x}>"
    # Only numbers: following a pointer, in a union say, is not safe.
    shown = [f"{field}={getattr(self, field)!r}" for field in binding.shown]
    return f"{name}({', '.join([*shown, '...'][: len(binding.offsets)])})"


def refuse_pickling(self: object) -> NoReturn:
    raise TypeError(f"{type(self).__qualname__} wraps a native object, and cannot be pickled")


def outlast_closing(cls: Any) -> None:
    """A closed object keeps its hash and equals only itself, as a released memoryview does.

    Otherwise a closed key could not be removed from its dict, and would make lookups there raise.
    """
    hash_if_open, equal_if_open = cls.__hash__, cls.__eq__

    def __hash__(self: Object) -> int:
        if self._cell is not CLOSED:
            self._last_hash = hash(hash_if_open(self))
        return self._last_hash

    def __eq__(self: Object, other: object) -> Any:
        try:
            return equal_if_open(self, other)
        except ValueError:
            if self._cell is CLOSED or getattr(other, "_cell", None) is CLOSED:
                return self is other
            raise

    __eq__.__doc__ = equal_if_open.__doc__
    cls.__hash__, cls.__eq__ = __hash__, __eq__

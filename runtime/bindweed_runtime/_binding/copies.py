"""Copies of bound objects, which keep the class and the attributes of a Python subclass."""

from __future__ import annotations

from .._native import Object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def copy(self: Any) -> Any:
    """A copy, made by the C++ copy constructor."""
    bound = self._binding_.cls
    if type(self) is bound:
        return bound(self)
    made = copy_as(type(self), self)
    set_state(made, self.__getstate__())
    return made


def copy_as(cls: Any, original: object) -> Any:
    """Has no attributes yet. A subclass's own constructor may take anything, so it is not run."""
    made = Object.__new__(cls)
    cls._binding_.cls.__init__(made, original)
    return made


def set_state(instance: Any, state: Any) -> None:
    """Takes what `__getstate__` gave, as `pickle` does."""
    if state is None:
        return
    if hasattr(instance, "__setstate__"):
        instance.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) else (state, None)
    if attributes:
        vars(instance).update(attributes)
    for name, value in (slots or {}).items():
        setattr(instance, name, value)

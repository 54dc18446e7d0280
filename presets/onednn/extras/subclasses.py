"""Adds a subclass's class and attributes to the pickle or deep copy of its bound base."""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import dnnl

if TYPE_CHECKING:
    from bindweed_runtime import _support as _rt
else:
    _rt = dnnl._rt  # a standalone package has its own copy of the runtime


def reduce(instance: Any, reduce_base: Callable[[Any], tuple[Any, ...]]) -> tuple[Any, ...]:
    bound = instance._binding_.cls
    if type(instance) is bound:
        return reduce_base(instance)
    return load_subclass, (type(instance), bound(instance)), instance.__getstate__()


def load_subclass(cls: type, base: object) -> Any:
    """Stored pickles name this: never move it."""
    return _rt.copy_as(cls, base)


def deep_copy(instance: Any, memo: dict[int, object], copy_base: Callable[[Any], Any]) -> Any:
    bound = instance._binding_.cls
    if type(instance) is bound:
        return copy_base(instance)
    made = load_subclass(type(instance), copy_base(bound(instance)))
    memo[id(instance)] = made  # an attribute may lead back to it
    _rt.set_state(made, copy.deepcopy(instance.__getstate__(), memo))
    return made

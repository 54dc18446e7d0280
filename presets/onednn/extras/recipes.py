"""Calls written down as plain data, so that another process can repeat them for `explain()`.

A descriptor can be copied out, but attributes, primitive descriptors and graphs cannot be read
back. So each remembers the calls that made it. A recipe keeps no native object alive.
"""

from __future__ import annotations

import enum
import operator
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import dnnl

_MOST_STEPS = 2000  # an attribute that is changed for ever must not grow for ever


class Step(NamedTuple):
    name: str  # a path in `dnnl` for the first step, and then a method of the last result
    args: tuple[Any, ...] = ()
    kwargs: tuple[tuple[str, Any], ...] = ()


class Recipe(NamedTuple):
    steps: tuple[Step, ...]


class _Unrepeatable(Exception):
    pass


def of_call(path: str, arguments: Mapping[str, object]) -> Recipe | None:
    rest = {name: value for name, value in arguments.items() if name != "self"}
    if "self" in arguments:
        return _extended(arguments["self"], path.rpartition(".")[2], (), rest)
    return _extended(None, path, (), rest)


def record_constructor(generated: Callable[..., Any], self: Any, /, *args: Any, **kw: Any) -> None:
    generated(self, *args, **kw)
    if self._cell.held("recipe") is None:  # a copy of a handle has the original's
        self._cell.hold("recipe", _extended(None, self._binding_.path, args, kw))


def record_change(generated: Callable[..., Any], self: Any, /, *args: Any, **kw: Any) -> Any:
    result = generated(self, *args, **kw)
    self._cell.hold("recipe", _extended(self, generated.__name__, args, kw))
    return result


def record_result(generated: Callable[..., Any], self: Any, /, *args: Any, **kw: Any) -> Any:
    result = generated(self, *args, **kw)
    recipe = _extended(self, generated.__name__, args, kw)
    if not isinstance(result, list):
        result._cell.hold("recipe", recipe)
    elif recipe:
        for index, item in enumerate(result):
            item._cell.hold("recipe", Recipe((*recipe.steps, Step("__getitem__", (index,)))))
    return result


def _extended(target: object, name: str, args: Any, kwargs: Mapping[str, Any]) -> Recipe | None:
    try:
        steps = () if target is None else _freeze(target).steps
        named = tuple((key, _freeze(value)) for key, value in kwargs.items())
        step = Step(name, tuple(map(_freeze, args)), named)
    except (_Unrepeatable, ValueError):  # ValueError: closed
        return None
    return Recipe((*steps, step)) if len(steps) < _MOST_STEPS else None


def _freeze(value: Any) -> Any:
    if value is None or isinstance(value, enum.Enum) or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, dnnl.memory.desc) and hasattr(value, "get_blob") and value:
        return _made("memory.desc", value.get_blob())
    if isinstance(value, dnnl.engine) and value:
        return _made("engine", value.get_kind(), 0)
    if isinstance(value, dnnl.memory) and value and value.get_desc().get_size():
        return _made("memory", _freeze(value.get_desc()), _made("engine", dnnl.engine.kind.cpu, 0))
    if hasattr(value, "_cell"):
        if recipe := value._cell.held("recipe"):
            return recipe
    elif hasattr(value, "tolist"):
        return _freeze(value.tolist())
    elif isinstance(value, list | tuple | range):
        return [_freeze(item) for item in value]
    elif hasattr(value, "__index__"):
        return operator.index(value)
    raise _Unrepeatable


def _made(path: str, *args: Any) -> Recipe:
    return Recipe((Step(path, args),))


def prepare(recipe: Recipe) -> Callable[[], Any]:
    """Follows the recipe up to its last call, and returns that."""
    *earlier, (name, args, kwargs) = recipe.steps
    target = _follow(Recipe(tuple(earlier))) if earlier else dnnl
    function = operator.attrgetter(name)(target)
    call = partial(function, *map(_follow, args), **{key: _follow(item) for key, item in kwargs})
    return lambda: target if (result := call()) is None else result


def _follow(value: Any) -> Any:
    if isinstance(value, list):
        return [_follow(item) for item in value]
    return prepare(value)() if isinstance(value, Recipe) else value


def steps_of(obj: Any) -> tuple[Step, ...]:
    """Empty if it is not known how `obj` was made."""
    recipe: Recipe = obj._cell.held("recipe") or Recipe(())
    return recipe.steps

"""Calls written down as plain data, so that another process can repeat them for `explain()`.

A descriptor can be copied out, but attributes, primitive descriptors and graphs cannot be read
back. So each remembers the calls that made it: the graph API's objects here, and the others in
inspection/history.hpp. A recipe keeps no native object alive.
"""

from __future__ import annotations

import enum
import json
import operator
import re
import struct
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import dnnl
from dnnl import _native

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
        if recipe := _recipe_of(value):
            return recipe
    elif hasattr(value, "tolist"):
        return _freeze(value.tolist())
    elif isinstance(value, list | tuple | range):
        return [_freeze(item) for item in value]
    elif hasattr(value, "__index__"):
        return operator.index(value)
    raise _Unrepeatable


def _recipe_of(obj: Any) -> Recipe | None:
    if hasattr(_native, "history_of_attribute"):  # from oneDNN 3 on
        if isinstance(obj, dnnl.primitive_attr):
            return from_history(json.loads(_native.history_of_attribute(obj)), "primitive_attr")
        if isinstance(obj, dnnl.post_ops):
            return from_history(json.loads(_native.history_of_post_ops(obj)), "post_ops")
        if isinstance(obj, dnnl.primitive_desc_base):
            return from_history(json.loads(_native.history_of_descriptor(obj)))
    recipe: Recipe | None = obj._cell.held("recipe")
    return recipe


def from_history(calls: Any, cls: str = "") -> Recipe | None:
    """From the JSON of inspection/history.cpp. With no calls, it is a new object of `cls`."""
    try:
        return _from_calls(calls, cls)
    except _Unrepeatable:
        return None


def _from_calls(calls: Any, cls: str) -> Recipe:
    if calls is None:
        raise _Unrepeatable
    steps = [] if calls else [Step(cls)]
    for path, arguments in calls:
        owner, _, name = path.rpartition(".")
        if not steps and owner in ("primitive_attr", "post_ops"):
            steps.append(Step(owner))  # the default constructor is not noted
        named = tuple((key, _noted(kind, value)) for key, kind, value in arguments)
        steps.append(Step(name if steps else path, (), named))
    return Recipe(tuple(steps))


def _noted(cpp_type: str, value: Any) -> Any:
    """`cpp_type` is a mangled name, such as `N4dnnl6memory4descE`, or `f` for a float."""
    path = ".".join(re.findall(r"\d+([a-z_]+)", cpp_type.partition("4dnnl")[2]))
    if value is None:
        raise _Unrepeatable
    if cpp_type.startswith("St6vector"):
        item_type = "N4dnnl6memory4descE" if path else cpp_type.removeprefix("St6vectorI")[0]
        return [_noted(item_type, item) for item in value]
    if cpp_type == "f":
        return struct.unpack("f", struct.pack("I", value))[0]
    if not path:
        return bool(value) if cpp_type == "b" else value
    if path == "memory.desc":
        return _made(path, value)
    if path == "memory":
        return _made(path, _made("memory.desc", value), _made("engine", dnnl.engine.kind.cpu, 0))
    if path == "engine":
        return _made(path, dnnl.engine.kind(value), 0)
    return (
        _from_calls(value, path)
        if isinstance(value, list)
        else operator.attrgetter(path)(dnnl)(value)
    )


def _made(path: str, *args: Any) -> Recipe:
    return Recipe((Step(path, args),))


def prepare(recipe: Recipe) -> Callable[[], Any]:
    """Follows the recipe up to its last call, and returns that."""
    *earlier, (name, args, kwargs) = recipe.steps
    target = follow(Recipe(tuple(earlier))) if earlier else dnnl
    function = operator.attrgetter(name)(target)
    call = partial(function, *map(follow, args), **{key: follow(item) for key, item in kwargs})
    return lambda: target if (result := call()) is None else result


def follow(value: Any) -> Any:
    if isinstance(value, list):
        return [follow(item) for item in value]
    return prepare(value)() if isinstance(value, Recipe) else value


def steps_of(obj: Any) -> tuple[Step, ...]:
    """Empty if it is not known how `obj` was made."""
    recipe: Recipe = _recipe_of(obj) or Recipe(())
    return recipe.steps

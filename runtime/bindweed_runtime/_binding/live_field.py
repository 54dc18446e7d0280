"""What reading a `live` container field gives: a list, dict or set whose changes are written back.

Each change is made to the field as it is now, which C++ may have changed since it was read.
"""

from __future__ import annotations

from .._native import Object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # The way from the field to a container inside it: each key, and the length of what has it.
    Route = tuple[tuple[Any, int], ...]


class _Live:
    _plain: Any  # the built-in class
    _field: tuple[Callable[[Any], Any], object]  # its getter, and its object
    _route: Route

    def _change(self, method: str, *arguments: Any, **keywords: Any) -> Any:
        read, instance = self._field
        whole = read(instance)
        result = getattr(self._find_in(whole), method)(*arguments, **keywords)
        if method in ("pop", "popitem"):
            result = _detached(result)
        setattr(instance, read.__name__, whole)
        part = read(instance)
        for key, _ in self._route:
            part = part[key]
        self._plain.clear(self)
        self._fill(part)
        if method == "setdefault":
            return self[arguments[0]]  # type: ignore[index]
        return self if method.startswith("__i") else result

    def _find_in(self, part: Any) -> Any:
        may_have_moved = False
        for key, length in self._route:
            may_have_moved |= isinstance(part, list) and len(part) != length
            part = part[key]
        if may_have_moved and part != self:
            raise ValueError("the list that held this container has changed: read it again")
        return part

    def _fill(self, items: Any) -> None:
        self._plain.__init__(self, _with_live_items(items, self._field, self._route))

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return self._plain, (self._plain(self),)


def _live_class(plain: type, changes: str) -> type:
    def changer(method: str) -> Callable[..., Any]:
        return lambda self, *arguments, **keywords: self._change(method, *arguments, **keywords)

    methods = {name: changer(name) for name in ["clear", "pop", *changes.split()]}
    return type(plain.__name__, (_Live, plain), {"_plain": plain, **methods})


_CLASSES: dict[type, type] = {
    list: _live_class(
        list, "append extend insert remove reverse sort __setitem__ __delitem__ __iadd__ __imul__"
    ),
    dict: _live_class(dict, "popitem setdefault update __setitem__ __delitem__ __ior__"),
    set: _live_class(
        set,
        "add discard remove update difference_update intersection_update "
        "symmetric_difference_update __ior__ __iand__ __isub__ __ixor__",
    ),
}


def _with_live_items(items: Any, field: Any, route: Route) -> Any:
    if isinstance(items, set):
        return items
    pairs = items.items() if isinstance(items, dict) else enumerate(items)
    live = {key: _live(item, field, (*route, (key, len(items)))) for key, item in pairs}
    return live if isinstance(items, dict) else list(live.values())


def _live(value: Any, field: Any, route: Route) -> Any:
    if type(value) is tuple:
        return tuple(_with_live_items(value, field, route))
    if type(value) not in _CLASSES:
        return value
    made = _CLASSES[type(value)]()
    made._field, made._route = field, route
    made._fill(value)
    return made


def _detached(value: Any) -> Any:
    """A copy of what is about to leave the container."""
    if isinstance(value, dict):
        return {key: _detached(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_detached, value))
    is_inside = isinstance(value, Object) and value._cell.in_container
    return value.__copy__() if is_inside else value


def live_field(read: Callable[[Any], Any], instance: object) -> Any:
    """Wraps the getter of a field."""
    return _live(read(instance), (read, instance), ())

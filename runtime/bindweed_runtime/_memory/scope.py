"""Scope: close, in one go, the objects that a block made."""

from __future__ import annotations

import _thread
import weakref

from .. import _native

TYPE_CHECKING = False  # typing takes longer to import than this whole package
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self, TypeVar

    T = TypeVar("T")

_open: dict[int, list[Scope]] = {}  # by thread, innermost last


class Scope:
    """`with Scope() as scope:` closes the objects and pointers that this thread makes inside.

    An object that another still needs stays alive for that other, as after any `close()`.
    """

    def __init__(self) -> None:
        self._made: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        self._thread: int | None = None

    def __enter__(self) -> Self:
        if self._thread is not None:
            raise ValueError("this Scope is already open")
        self._thread = _thread.get_ident()
        _open.setdefault(self._thread, []).append(self)
        _native.watch_new_objects(note)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._thread is None:
            return
        _open[self._thread].remove(self)
        if not _open[self._thread]:
            del _open[self._thread]
        self._thread = None
        if not _open:
            _native.watch_new_objects(None)
        if _open:  # another thread may have opened one meanwhile
            _native.watch_new_objects(note)
        made = list(self._made.values())
        self._made.clear()
        for thing in reversed(made):
            thing.__exit__(None, None, None)  # a class may have a `close` of its own

    def detach(self, obj: T) -> T:
        """Leave `obj` open when the scope ends, and return it."""
        self._made.pop(id(obj), None)
        return obj


def note(thing: object) -> None:
    scopes = _open.get(_thread.get_ident())
    if scopes:
        scopes[-1]._made[id(thing)] = thing


def unscoped(make: Callable[[], T]) -> T:
    """Make something that is cached, and so must outlast whatever scope is open."""
    with Scope() as scope:
        result = make()
        scope._made.clear()
    return result

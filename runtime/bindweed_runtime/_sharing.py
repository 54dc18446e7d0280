"""Lifetimes that take more than `keep`: shared C handles, and pointers that replace others."""

from __future__ import annotations

import _thread

from . import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _owner(instance: Any, handle: object) -> Any:
    package = instance._converter_.package
    owners = package.handles.owners_of(handle) if package.is_cdata(handle) else ()
    return owners[0] if owners else None


def share(instance: Any, handle: object, *, or_refuse: bool = False) -> bool:
    """Make `instance` another name for the object whose `get()` gave `handle`, if one did."""
    owner = _owner(instance, handle)
    if not isinstance(owner, _native.Cell):
        return False
    address = instance._converter_.package.handles.memory_of(handle).address
    if issubclass(owner.cls, instance._converter_.cls) and owner.identity == address:
        instance._cell = owner
        return True
    if or_refuse:
        raise ValueError(f"the handle belongs to a {owner.cls.__qualname__}, which will free it")
    return False


def is_owned(instance: Any, handle: object) -> bool:
    """Whether an object will free `handle`, so that `instance` may only borrow it."""
    return _owner(instance, handle) is not None


def depend(instance: Any, handle: object) -> None:
    """Keep the owner of a borrowed handle alive, and share what its guards know."""
    owner = _owner(instance, handle)
    if isinstance(owner, _native.Cell):
        instance._cell.keep(owner)
        instance._cell.share_state(owner)


def keep(keeper: object, *things: object) -> None:
    """For a keeper that may be null, or an array."""
    if isinstance(keeper, _native.Cell):
        keeper.keep(*things)


def needed_by(sent: Any, held: bool = True) -> Any:
    """What the objects in an argument keep alive, and with `held` what they hold."""
    if isinstance(sent, _native.Cell):
        return sent.needs(held)
    if isinstance(sent, _native.Wire) and not sent.is_span:
        return _native.pack([needed_by(each, held) for each in sent.refs])
    return sent


def kept_by(sent: Any) -> Any:
    return needed_by(sent, held=False)


def close_if_taken(value: _native.Object | None) -> None:
    """Once a function has freed an object, what the object needed may go too."""
    if value is not None and not value._cell.object:
        _native.Object.close(value)


class holding:
    """Around a call that makes an object point to `thing` in place of what it held as `name`.

    Two threads must leave the object holding the thing that it points to, and an interrupt must
    leave it holding both.
    """

    _making_lock = _thread.allocate_lock()

    def __init__(self, cell: Any, name: str, thing: object) -> None:
        self._cell, self._name, self._thing = cell, name, thing

    def __enter__(self) -> None:
        if not isinstance(self._cell, _native.Cell):
            return
        lock, name = _thread.RLock(), f"lock of {self._name}"
        with self._making_lock:
            if self._cell.held(name) is None:
                self._cell.hold(name, lock)
            self._lock = self._cell.held(name)
        self._lock.acquire()

    def __exit__(self, kind: type[BaseException] | None, *rest: object) -> None:
        if not isinstance(self._cell, _native.Cell):
            return
        try:
            if kind is None:
                self._cell.hold(self._name, self._thing)
            elif not issubclass(kind, Exception):
                self._cell.keep(self._thing)
        finally:
            self._lock.release()

"""The Python callables that C++ can call."""

from __future__ import annotations

import _thread
import weakref

from .._native import Span
from . import messages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .classes import Class

_closures: weakref.WeakValueDictionary[object, Target] = weakref.WeakValueDictionary()
_forever: set[object] = set()


class Target:
    """One callable. C++ refers to it weakly where it can, so that cycles are collected."""

    closure: Span | None = None  # if it is a C callback

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.weak = function, weakref.ref(self)
        self.failures: list[BaseException | None] = [None]  # of the last call that was given it
        self._results: dict[int, object] = {}

    def keep_result(self, held: object) -> None:
        """C++ may still be using the last result on each thread."""
        self._results[_thread.get_ident()] = held

    def in_result(self, error: BaseException) -> BaseException:
        return messages.at(error, f"the result of {self.function!r}")

    def make_closure(self, ffi: Any, c_type: str, relay: Callable[..., Any]) -> Span:
        callback = ffi.callback(c_type, relay)
        return self.use_closure(int(ffi.cast("uintptr_t", callback)), callback)

    def use_closure(self, address: int, owner: object) -> Span:
        self.closure = Span(address, 0, True, self, owner)
        return self.closure


def target_for(function: Any, c_signature: int = 0) -> Target:
    """A C callback has one closure for each callable and signature, as C may compare them."""
    if not c_signature:
        return Target(function)
    parts = (function.__self__, function.__func__) if hasattr(function, "__func__") else (function,)
    return _closures.setdefault((c_signature, *map(id, parts)), Target(function))


def keep_forever(thing: object) -> None:
    """For what C stores where no object owns it."""
    _forever.add(thing)


def overrides_of(instance: object, binding: Class) -> list[Target | None]:
    """One for each virtual method; none at all unless a Python class has a part in it."""
    kind, bound = type(instance), binding.cls
    own = [c for c in kind.__mro__ if "_binding_" not in vars(c) and c not in bound.__mro__]
    targets, missing = [], set()
    for name, is_pure in binding.overridable:
        definer = next((cls for cls in kind.__mro__ if name in vars(cls)), None)
        targets.append(Target(_method(instance, name)) if definer in own else None)
        if is_pure and definer not in own:
            missing.add(name)
    if missing:
        names = ", ".join(sorted(missing))
        raise TypeError(f"{kind.__qualname__} is abstract: a subclass must define {names}")
    return targets if own else []


def _method(instance: object, name: str) -> Callable[..., Any]:
    return lambda *arguments: getattr(instance, name)(*arguments)

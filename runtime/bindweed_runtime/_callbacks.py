"""Python callables as `std::function`s, function pointers and overrides of virtual methods."""

from __future__ import annotations

import _thread
import sys
import weakref

from . import _native, _numbers
from ._converter import EXACT, NO, Converter
from ._pointer import Pointer
from ._scalars import Void

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, SupportsInt

    from ._instances import Instance

_forever: set[object] = set()


def keep_forever(encoded: object) -> None:
    """For a callback that C stores where no object owns it."""
    _forever.add(encoded)


class _Target:
    """A callable, and what C++ may still be using of its last result on each thread."""

    wire: _native.Wire  # its closure, if it is a C callback

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.results: dict[int, object] = {}
        self.sent_from = (0, 0)  # thread and frame


class Function(Converter):
    """A `std::function`; `call` is the shim function that runs one which C++ returned."""

    cls = object

    def __init__(
        self, result: Converter, *parameters: Converter, call: Callable[..., int] | None = None
    ) -> None:
        self._result, self._parameters, self._call = result, parameters, call

    @property
    def label(self) -> str:
        taken = ", ".join(each.label for each in self._parameters)
        return f"Callable[[{taken}], {self._result.label}] | None"

    def score(self, value: Any) -> int:
        return EXACT if value is None or callable(value) else NO

    def _convert(self, value: Any) -> SupportsInt:
        if value is None:
            return 0
        target = _Target(value)
        entry = self._entry(target)
        return _native.span(id(entry), 0, True, target, entry)

    def _entry(self, strong: _Target) -> Callable[[int, bool], object]:
        """What C++ calls. It refers to the callable weakly, so that cycles can be collected."""
        _native.expect_callbacks()
        self._note_sender(strong)
        weak = weakref.ref(strong)

        def entry(arguments: int, within_call: bool) -> object:
            words, target = _native.unpack(arguments), weak()
            lender = self.anchor()  # the objects that C++ lent expire with it
            try:
                values = [each.decode(words[i], lender) for i, each in enumerate(self._parameters)]
                return self._reply(target, target.function(*values)) if target else None
            except BaseException as error:
                return self._failed(error, target, within_call)
            finally:
                lender.invalidate()

        return entry

    def _note_sender(self, target: _Target) -> None:
        frame: Any = sys._getframe()
        while frame and not self.package.is_generated(frame):
            frame = frame.f_back
        target.sent_from = _thread.get_ident(), id(frame)

    def _reply(self, target: _Target, value: object) -> tuple[SupportsInt]:
        if isinstance(self._result, Void):
            return (0,)
        try:
            encoded = self._result.encode(value)
        except TypeError as error:
            raise TypeError(f"the result of {target.function!r}: {error}") from None
        target.results[_thread.get_ident()] = encoded
        return (encoded,)

    def _failed(self, error: BaseException, target: _Target | None, within_call: bool) -> object:
        if within_call:
            self.package.failures.pending[_thread.get_ident()] = error
            return True
        # On a thread of the library's own, the outer call is the one that was given the callable.
        thread, frame = target.sent_from if target else (0, 0)
        if id(sys._current_frames().get(thread)) != frame:
            raise error  # reported as unraisable
        self.package.failures.pending.setdefault(thread, error)
        self.package.lib.bindweed_fail_thread(_numbers.signed(thread))
        return None

    def _decode(self, word: int, kept: tuple[object, ...]) -> Any:
        if not word:
            return None
        cell, shim = self.adopt(None, word, *kept), self._call
        assert shim

        def function(*arguments: object) -> Any:
            if len(arguments) != len(self._parameters):
                raise TypeError(f"expected {len(self._parameters)} arguments, got {len(arguments)}")
            sent = [each.encode(arguments[i]) for i, each in enumerate(self._parameters)]
            return self._result.receive(shim(cell, *sent), cell)

        return function


class FunctionPointer(Function):
    """A C callback. cffi makes a closure of `c_type`, which `relay` in the shim carries on."""

    def __init__(
        self, c_type: str, relay: Callable[..., int], result: Converter, *parameters: Converter
    ) -> None:
        super().__init__(result, *parameters)
        self._c_type, self._relay = c_type, relay
        self._made: weakref.WeakValueDictionary[object, _Target] = weakref.WeakValueDictionary()

    def score(self, value: Any) -> int:
        return EXACT if isinstance(value, Pointer) else super().score(value)

    def _convert(self, value: Any) -> SupportsInt:
        if value is None:
            return 0
        if self.package.is_cdata(value):
            return self.package.handles.memory_of(value)
        if isinstance(value, Pointer):  # such as a library's sentinel
            return value._window()
        # One closure for each callable, as C may compare them.
        bound = hasattr(value, "__func__")
        key = (id(value.__self__), id(value.__func__)) if bound else id(value)
        target = self._made.get(key)
        if target is None:
            target = self._made[key] = _Target(value)
            target.wire = self._closure(target)
        self._note_sender(target)
        return target.wire

    def _closure(self, target: _Target) -> _native.Wire:
        entry, relay, ffi = self._entry(target), self._relay, self.package.shim.ffi
        result, package = self._c_type.partition("(")[0].strip(), self.package

        def closure(*raw: float) -> object:
            words = [
                _numbers.bits_of(x) if isinstance(x, float) else _numbers.signed(x) for x in raw
            ]
            word = relay(id(entry), _native.pack(words))
            if word == _native.FAILED:
                package.failures.raise_recorded(sys._getframe())
            if result in ("float", "double"):
                return self._result.decode(word)
            return None if result == "void" else int(ffi.cast(result, word))

        callback = ffi.callback(self._c_type, closure)
        return _native.span(int(ffi.cast("uintptr_t", callback)), 0, True, target, callback)

    def _decode(self, word: int, kept: tuple[object, ...]) -> Any:
        return self.package.handles.make("void *", word, kept) if word else None


class Overrides:
    """The virtual methods of a class, as (name, converter, is pure), in the shim's order."""

    def __init__(self, instance: Instance, *methods: tuple[str, Function, bool]) -> None:
        self._instance, self._methods = instance, methods

    def of(self, instance: Any) -> SupportsInt:
        """What the constructor is given: 0 if Python overrides nothing."""
        kind, bound = type(instance), self._instance.cls
        own = [c for c in kind.__mro__ if "_converter_" not in vars(c) and c not in bound.__mro__]
        targets: list[SupportsInt] = []
        missing = set()
        for name, converter, pure in self._methods:
            definer = next((cls for cls in kind.__mro__ if name in vars(cls)), None)
            targets.append(converter.encode(_method(instance, name)) if definer in own else 0)
            if pure and definer not in own:
                missing.add(name)
        if missing:
            names = ", ".join(sorted(missing))
            raise TypeError(f"{kind.__qualname__} is abstract: a subclass must define {names}")
        return _native.pack(targets) if own else 0


def _method(instance: object, name: str) -> Callable[..., Any]:
    return lambda *arguments: getattr(instance, name)(*arguments)

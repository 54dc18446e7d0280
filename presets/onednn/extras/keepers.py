"""Finds the least that keeps some bytes alive.

A memory that kept the view it was given would keep the memory behind that view, and so on without
end. So bytes get one `Keeper` when they first come in, and find it again whenever they return.
"""

from __future__ import annotations

import sys
import weakref
from typing import TYPE_CHECKING, Any

import dnnl

if TYPE_CHECKING:
    from bindweed_runtime import _support as _rt
else:
    _rt = dnnl._rt  # a standalone package has its own copy of the runtime

# The keepers whose bytes were lent out, by the power of two in their size, and then by their
# address in such units. Two that do not overlap never share a place.
_lent: dict[int, weakref.WeakValueDictionary[int, Keeper]] = {}


class Keeper:
    __slots__ = ("__weakref__", "_end", "_is_sure", "_owner", "_start")

    def __init__(self, owner: object, address: int, nbytes: int, *, is_sure: bool) -> None:
        """It `is_sure` if the bytes last as long as `owner`. Only then may it replace another."""
        self._owner, self._is_sure = owner, is_sure
        self._start, self._end = address, address + nbytes

    def lend(self) -> None:
        """From now on the bytes may return inside something opaque, such as a PyTorch tensor."""
        if self._is_sure and self._end > self._start:
            power = (self._end - self._start).bit_length() - 1
            if power not in _lent:
                _lent[power] = weakref.WeakValueDictionary()
            _lent[power][self._start >> power] = self


class Kept:
    """A base for what lends bytes that have a keeper."""

    __slots__ = ()
    keeper: Keeper | None


def keeper_for(owner: object, address: int, nbytes: int) -> Keeper | None:
    """For the bytes that `owner` shows."""
    source = _source_of(owner)
    if isinstance(source, Kept):
        return source.keeper
    if _has_its_own_bytes(source):
        return Keeper(owner, address, nbytes, is_sure=True)
    lender = _lender_of(address, nbytes)
    return lender or Keeper(owner, address, nbytes, is_sure=not _is_raw_address(source))


def _source_of(view: Any) -> object:
    numpy = sys.modules.get("numpy")
    while True:
        if isinstance(view, _rt.Wire) and view.is_span and view.refs:
            view = view.refs[0]
        elif isinstance(view, memoryview):
            view = view.obj
        elif numpy and isinstance(view, numpy.ndarray) and not view.flags.owndata:
            view = view.base
        else:
            return view


def _has_its_own_bytes(source: object) -> bool:
    numpy = sys.modules.get("numpy")
    return isinstance(source, (_rt.Block, bytes, bytearray, numpy.ndarray if numpy else ()))


def _is_raw_address(source: Any) -> bool:
    if isinstance(source, _rt.Wire):
        return not source.is_span  # what a C function's result keeps
    if source is None or isinstance(source, _rt.Cell) or hasattr(source, "__array_interface__"):
        return True
    return any(cls.__module__ in ("_ctypes", "_cffi_backend") for cls in type(source).__mro__)


def _lender_of(address: int, nbytes: int) -> Keeper | None:
    for power, keepers in _lent.copy().items():  # another thread may add to it
        if keepers and nbytes >> power < 2:
            for back in range(3):  # a keeper has less than two units, from anywhere in its first
                found = keepers.get((address >> power) - back)
                if found and found._start <= address and address + nbytes <= found._end:
                    return found
    return None

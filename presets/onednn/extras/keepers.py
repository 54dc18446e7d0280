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
    __slots__ = ("__weakref__", "end", "is_sure", "span", "start")

    def __init__(self, span: _rt.Span, *, is_sure: bool) -> None:
        """It `is_sure` if the bytes last as long as `span`. Only then may it replace another."""
        self.span, self.is_sure = span, is_sure
        self.start, self.end = span.address, span.address + span.nbytes


def keeper_for(span: _rt.Span) -> Keeper:
    """For bytes that come in. guards/storage.cpp asks, unless NumPy allocated them."""
    source = _source_of(span)
    if isinstance(source, Keeper):
        return source
    if _has_its_own_bytes(source):
        return Keeper(span, is_sure=True)
    return _lender_of(span) or Keeper(span, is_sure=not _is_raw_address(source))


def lend(span: _rt.Span) -> _rt.Span:
    """For bytes that go out. They may return inside something opaque, such as a PyTorch tensor."""
    keeper = span.owner
    if not isinstance(keeper, Keeper):  # the bytes are its own, or NumPy's
        keeper = _lender_of(span) or Keeper(span, is_sure=True)
        span = _rt.Span(span.address, span.nbytes, span.readonly, keeper)
    if keeper.is_sure and keeper.end > keeper.start:
        power = (keeper.end - keeper.start).bit_length() - 1
        if power not in _lent:
            _lent[power] = weakref.WeakValueDictionary()
        _lent[power][keeper.start >> power] = keeper
    return span


def _source_of(view: Any) -> object:
    numpy = sys.modules.get("numpy")
    while True:
        if isinstance(view, _rt.Span):
            view = view.exporter if view.owner is None else view.owner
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
    if type(source) is tuple:  # a DLPack capsule comes first; else what a C function's result keeps
        return not source or type(source[0]).__name__ != "PyCapsule"
    if source is None or isinstance(source, _rt.Cell) or hasattr(source, "__array_interface__"):
        return True
    return any(cls.__module__ in ("_ctypes", "_cffi_backend") for cls in type(source).__mro__)


def _lender_of(span: _rt.Span) -> Keeper | None:
    address, nbytes = span.address, span.nbytes
    for power, keepers in _lent.copy().items():  # another thread may add to it
        if keepers and nbytes >> power < 2:
            for back in range(3):  # a keeper has less than two units, from anywhere in its first
                found = keepers.get((address >> power) - back)
                if found and found.start <= address and address + nbytes <= found.end:
                    return found
    return None

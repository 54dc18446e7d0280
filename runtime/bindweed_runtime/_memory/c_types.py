"""A package's `ffi`, and the cffi pointers that stand for C handles. Loaded on first use."""

from __future__ import annotations

import weakref
from typing import Any

import cffi

from .. import _native
from . import numbers
from .pointer import UNKNOWN


class CTypes:
    def __init__(self, declarations: str, structs: dict[str, str]) -> None:
        self.ffi = cffi.FFI()
        self.ffi.cdef(declarations)
        self._structs = structs  # the C name of each class that `ffi` knows, by Python path
        self._owners: dict[int, tuple[object, tuple[object, ...]]] = {}

    def make(self, c_type: str, address: int, kept: tuple[object, ...]) -> Any:
        """A handle that keeps `kept` alive."""
        handle = self.ffi.cast(c_type, address)
        if kept:
            key, owners = id(handle), self._owners
            owners[key] = weakref.ref(handle, lambda _: owners.pop(key)), kept
        return handle

    def owners_of(self, handle: object) -> tuple[object, ...]:
        """Empty for a raw handle."""
        return self._owners.get(id(handle), (None, ()))[1]

    def _item(self, value: Any) -> Any:
        c_type = self.ffi.typeof(value)
        return c_type.item if c_type.kind in ("pointer", "array") else None

    def fits(self, value: Any, c_type: str) -> bool:
        wanted, item = self.ffi.typeof(c_type), self._item(value)
        if item is None or wanted.kind == "function":
            return self.ffi.typeof(value) is wanted or value == self.ffi.NULL
        return item is wanted.item or value == self.ffi.NULL

    def points_to(self, value: Any, path: str) -> bool:
        return value == self.ffi.NULL or (
            path in self._structs and self.fits(value, f"{self._structs[path]} *")
        )

    def code_in(self, value: Any) -> str | None:
        """The format character of what `value` points to, or its C name; None for `void`."""
        item = self._item(value)
        if item is None:
            return f"{self.ffi.typeof(value).cname}, which is no pointer"
        return None if item.kind == "void" else numbers.format_of(item.cname) or item.cname

    def span_of(self, value: Any) -> _native.Span:
        c_type = self.ffi.typeof(value)
        if c_type.kind not in ("pointer", "array", "function"):
            raise TypeError(f"expected a pointer, got {value!r}")
        size = self.ffi.sizeof(value) if c_type.kind == "array" else UNKNOWN
        return _native.Span(int(self.ffi.cast("uintptr_t", value)), size, False, value)

"""What a Pointer points to: C numbers, members of an enum, or objects of a bound class."""

from __future__ import annotations

import operator
import struct

from .. import _native
from . import numbers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .._binding.classes import Class

_PAGE = 4096


class Element:
    """Numbers of one `struct` format."""

    alignment = 64
    cls: type | None = None
    plain = True  # its bytes may be read and overwritten freely

    def __init__(self, code: str) -> None:
        self.code = code
        self.size = struct.calcsize(code)
        self.name = numbers.name_of(code)

    def read(self, memory: _native.Span) -> Any:
        value = struct.unpack(self.code, memory)[0]
        return value.decode("utf-8", "surrogateescape") if self.code == "c" else value

    def write(self, memory: _native.Span, value: Any) -> None:
        if self.code == "c" and isinstance(value, str):
            value = value.encode("utf-8", "surrogateescape")
        elif self.code not in "?cfd":
            low, high = numbers.range_of(self.code)
            if not low <= operator.index(value) <= high:
                raise numbers.out_of_range(value, self.code)
        try:
            # Standard sizes check a float's range, and native ones do not.
            struct.pack_into("=f" if self.code == "f" else self.code, memory, 0, value)
        except struct.error:
            raise TypeError(f"expected {self.name}, got {type(value).__name__}") from None


class Members(Element):
    """Members of a bound enum."""

    def __init__(self, binding: Any) -> None:
        super().__init__(binding.code)
        self.name = binding.label
        self._binding = binding

    def read(self, memory: _native.Span) -> Any:
        return self._binding.members[int(super().read(memory))]

    def write(self, memory: _native.Span, value: Any) -> None:
        if type(value) is not self._binding.cls:
            raise TypeError(f"expected {self.name}, got {type(value).__name__}")
        super().write(memory, int(value))


class Objects(Element):
    """Objects of a bound class."""

    def __init__(self, binding: Class) -> None:
        if not binding.size:
            raise TypeError(f"{binding.label} is opaque: its size is not known")
        self.code = "B"
        self.size, self.name, self.cls = binding.size, binding.label, binding.cls
        # A class's alignment divides its size. None is taken to be larger than a page.
        self.alignment = max(self.alignment, min(self.size & -self.size, _PAGE))
        self.plain, self.binding = binding.plain, binding

    def read(self, memory: _native.Span) -> Any:
        # What an element's fields point to must outlast the object that stands for the element.
        attached = getattr(memory.owner, "attached", {})
        anchor = attached.setdefault("anchor", _native.anchor())
        return self.binding.at(memory.address, memory.readonly, anchor, memory)

    def write(self, memory: _native.Span, value: Any) -> None:
        if not self.plain:
            raise TypeError(f"{self.name} cannot be assigned: change the element in place")
        if not isinstance(value, self.binding.cls):
            raise TypeError(f"expected {self.name}, got {type(value).__name__}")
        source = value._cell
        if source is _native.CLOSED:
            raise ValueError(f"the {self.name} object is closed")
        if source.cls is not self.cls or not source.object:
            raise TypeError(f"expected exactly {self.name}, and one that has not expired")
        memoryview(memory)[:] = memoryview(_native.Span(source.object, self.size, True, source))
        owner = memory.owner
        if hasattr(owner, "attached"):
            owner.attached[memory.address] = source.needs(True)


def is_bound_class(kind: object) -> bool:
    is_class = isinstance(kind, type) and issubclass(kind, _native.Object)
    return is_class and hasattr(kind, "_binding_")


def element_of(kind: Any) -> Element:
    if is_bound_class(kind):
        return Objects(kind._binding_)
    if hasattr(kind, "_binding_") and not isinstance(kind, _native.Object):
        return Members(kind._binding_)
    code = numbers.format_of(kind)
    if code is None:
        raise TypeError(
            f"expected a bound class or enum, or a number type such as 'float' or "
            f"numpy.int32, got {kind!r}"
        )
    return Element(code)

"""What a Pointer points to: C numbers, members of an enum, or objects of a bound class."""

from __future__ import annotations

import operator
import struct

from . import _native, _numbers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._instances import Instance

_PAGE = 4096


class Element:
    """Numbers of one `struct` format."""

    alignment = 64
    cls: type | None = None
    plain = True  # its bytes may be read and overwritten freely

    def __init__(self, code: str) -> None:
        self.code = code
        self.size = struct.calcsize(code)
        self.name = _numbers.name_of(code)

    def read(self, memory: _native.Wire) -> Any:
        value = struct.unpack(self.code, memory)[0]
        return value.decode("utf-8", "surrogateescape") if self.code == "c" else value

    def write(self, memory: _native.Wire, value: Any) -> None:
        if self.code == "c" and isinstance(value, str):
            value = value.encode("utf-8", "surrogateescape")
        elif self.code not in "?cfd":
            low, high = _numbers.range_of(self.code)
            if not low <= operator.index(value) <= high:
                raise OverflowError(f"{value} is out of range for {self.name} ({low} to {high})")
        try:
            # Standard sizes check a float's range, and native ones do not.
            struct.pack_into("=f" if self.code == "f" else self.code, memory, 0, value)
        except struct.error:
            raise TypeError(f"expected {self.name}, got {type(value).__name__}") from None


class Members(Element):
    """Members of a bound enum."""

    def __init__(self, converter: Any) -> None:
        super().__init__(converter.code)
        self.name = converter.label
        self._converter = converter

    def read(self, memory: _native.Wire) -> Any:
        return self._converter.decode(_numbers.signed(int(super().read(memory))))

    def write(self, memory: _native.Wire, value: Any) -> None:
        self._converter.encode(value)
        super().write(memory, int(value))


class Objects(Element):
    """Objects of a bound class."""

    def __init__(self, converter: Instance) -> None:
        if not converter.size:
            raise TypeError(f"{converter.label} is opaque: its size is not known")
        self.code = "B"
        self.size, self.name, self.cls = converter.size, converter.label, converter.cls
        # A class's alignment divides its size. None is taken to be larger than a page.
        self.alignment = max(self.alignment, min(self.size & -self.size, _PAGE))
        self.plain, self.converter = converter.plain, converter

    def read(self, memory: _native.Wire) -> Any:
        # What an element's fields point to must outlast the object that stands for the element.
        attached = getattr(memory.refs[0], "attached", {})
        anchor = attached.setdefault("anchor", self.converter.anchor())
        return self.converter.at(memory.address, memory.readonly, anchor, memory)

    def write(self, memory: _native.Wire, value: Any) -> None:
        if not self.plain:
            raise TypeError(f"{self.name} cannot be assigned: change the element in place")
        source = self.converter.encode(value)
        assert isinstance(source, _native.Cell)
        if source.cls is not self.cls or not source.object:
            raise TypeError(f"expected exactly {self.name}, and one that has not expired")
        memoryview(memory)[:] = memoryview(_native.span(source.object, self.size, True, source))
        owner = memory.refs[0]
        if hasattr(owner, "attached"):
            owner.attached[memory.address] = source.needs()


def is_bound_class(kind: object) -> bool:
    is_class = isinstance(kind, type) and issubclass(kind, _native.Object)
    return is_class and hasattr(kind, "_converter_")


def element_of(kind: Any) -> Element:
    if is_bound_class(kind):
        return Objects(kind._converter_)
    if hasattr(kind, "_converter_") and not isinstance(kind, _native.Object):
        return Members(kind._converter_)
    code = _numbers.format_of(kind)
    if code is None:
        raise TypeError(
            f"expected a bound class or enum, or a number type such as 'float' or "
            f"numpy.int32, got {kind!r}"
        )
    return Element(code)

"""Converters for pointers to numbers, to text, to `void`, and to what only cffi can name."""

from __future__ import annotations

from . import _native, _numbers
from ._converter import CONVERTED, EXACT, NO, Converter
from ._elements import Element, Members
from ._pointer import UNKNOWN, Pointer, export_plain
from ._scalars import is_buffer, to_bytes, to_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, SupportsInt

    from ._enums import Enum


class Address(Converter):
    """A pointer to `item`: a C number type, an enum, or None for `void`.

    An array parameter gives the `least` number of items.
    """

    by_type = False

    def __init__(self, item: str | Enum | None, *, const: bool = False, least: int = 0) -> None:
        self._item, self._const, self._least = item, const, least
        self._code: str | None = getattr(item, "code", None) or _numbers.format_of(item)

    @property
    def label(self) -> str:
        items = f" of {_numbers.name_of(self._code)}" if self._code else ""
        return f"{'' if self._const else 'writable '}buffer{items} | Pointer | None"

    def admits(self, value: Any) -> bool:
        if value is None or isinstance(value, Pointer) or self.package.is_cdata(value):
            return True
        return is_buffer(value)

    def _code_in(self, value: Any) -> str | None:
        """What `value` points to; None for `void`."""
        if isinstance(value, Pointer):
            element = value._element
            if element is None:
                return None
            return element.name if element.cls else element.code
        if self.package.is_cdata(value):
            return self.package.handles.code_in(value)
        return _numbers.format_in(value) or str(getattr(value, "dtype", "another type"))

    def score(self, value: Any) -> int:
        if not self.admits(value):
            return NO
        if value is None or self._code is None:
            return EXACT
        code = self._code_in(value)
        if code == self._code:
            return EXACT + 5
        # `char *` takes anything, `void *` goes anywhere, and uint8 stands for any kind of byte.
        codes = {code, self._code}
        same_bytes = "B" in codes and codes.issubset(_numbers.BYTE_CODES)
        return CONVERTED if self._code == "c" or code is None or same_bytes else NO

    def _convert(self, value: Any) -> SupportsInt:
        if value is None:
            return 0
        if not self.score(value):
            code = self._code_in(value) or "void"
            found = _numbers.name_of(code) if len(code) == 1 else code
            raise TypeError(f"expected {self.label}, got one of {found}")
        memory = self._memory_of(value)
        if memory.readonly and not self._const:
            raise TypeError("expected a writable buffer, got a read-only one")
        if self._least and memory.address and memory.nbytes != UNKNOWN:
            assert self._code
            count = memory.nbytes // Element(self._code).size
            if count < self._least:
                raise ValueError(f"expected at least {self._least} items, got {count}")
        return memory

    def _memory_of(self, value: Any) -> _native.Wire:
        if isinstance(value, Pointer):
            if value._element and not value._element.plain and self._code:
                raise TypeError(f"{value._element.name} is no plain data")
            return value._window()
        if self.package.is_cdata(value):
            return self.package.handles.memory_of(value)
        return export_plain(value)

    def _element(self) -> Element | None:
        if self._code is None:
            return None
        return Element(self._code) if isinstance(self._item, str) else Members(self._item)

    def _decode(self, word: int, kept: tuple[object, ...]) -> Pointer | None:
        if not word:
            return None
        address, size, readonly = _numbers.unsigned(word), UNKNOWN, self._const
        # What an owner holds now is kept too, as the owner may come to hold something else.
        held = [owner.needs() for owner in kept if isinstance(owner, _native.Cell)]
        links = [each for each in kept if isinstance(each, _native.Cell | _native.Wire)]
        owners = _native.pack(links + held)
        for span in _spans_in(owners):
            end = span.address + span.nbytes
            if span.address <= address < end:
                size, readonly = end - address, readonly or span.readonly
        return Pointer._over(address, size, owners, readonly, self._element())


def _spans_in(thing: object) -> list[_native.Wire]:
    if not isinstance(thing, _native.Wire):
        return []
    return [thing] if thing.is_span else [span for part in thing.refs for span in _spans_in(part)]


class CString(Address):
    """`char *`. A const one is copied to end in a zero, unless another argument has its size."""

    def __init__(self, *, const: bool = False, sized: bool = False) -> None:
        super().__init__("char", const=const)
        self._sized = sized

    @property
    def label(self) -> str:
        return "str | bytes | None" if self._const else "writable buffer | Pointer | None"

    def admits(self, value: Any) -> bool:
        return (self._const and isinstance(value, str)) or super().admits(value)

    def score(self, value: Any) -> int:
        if isinstance(value, str):
            return EXACT + 1 if self._const else NO
        return super().score(value)

    def _memory_of(self, value: Any) -> _native.Wire:
        copied = isinstance(value, str) or (self._const and not self._sized and is_buffer(value))
        return _native.export(to_bytes(value)) if copied else super()._memory_of(value)

    def _decode(self, word: int, kept: tuple[object, ...]) -> Any:
        return to_text(word) if word else None


class OwnedMemory(Converter):
    """A result that the preset names a free function for."""

    cls = Pointer

    def __init__(self, address: Address) -> None:
        self._address = address

    def _decode(self, word: int, kept: tuple[object, ...]) -> Pointer | None:
        if not word:
            return None
        cell = self.adopt(None, word)
        return self._address._decode(cell.object, (cell,))


class Opaque(Converter):
    """A pointer that only the package's `ffi` can name, such as a C handle."""

    by_type = False

    def __init__(self, c_type: str) -> None:
        self._c_type = c_type

    @property
    def label(self) -> str:
        return f"<cdata '{self._c_type}'> | None"

    def admits(self, value: Any) -> bool:
        return value is None or isinstance(value, Pointer) or self.package.is_cdata(value)

    def score(self, value: Any) -> int:
        if value is None:
            return CONVERTED
        if isinstance(value, Pointer):
            pointers = value._element and value._element.code == "P" and "* *" in self._c_type
            return CONVERTED if pointers or not value else NO
        fits = self.package.is_cdata(value) and self.package.handles.fits(value, self._c_type)
        return EXACT if fits else NO

    def _convert(self, value: Any) -> SupportsInt:
        if not self.score(value):
            raise self._mismatch(value)
        if value is None:
            return 0
        if isinstance(value, Pointer):
            return value._window()
        return self.package.handles.memory_of(value)

    def _decode(self, word: int, kept: tuple[object, ...]) -> Any:
        return self.package.handles.make(self._c_type, word, kept) if word else None

"""Converters for pointers to numbers, to text, to `void`, and to what only cffi can name."""

from __future__ import annotations

from . import _native, _numbers
from ._elements import Element, Members
from ._pointer import UNKNOWN, Pointer
from ._scalars import CONVERTED, EXACT, NO, Converter, is_buffer, to_bytes, to_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, SupportsInt

    from ._enums import Enum

_LINKS = _native.Cell | _native.Wire
_BYTE_CODES = ("b", "B", "c")


class Address(Converter):
    """A pointer to `item`: a C number type, an enum, or None for `void`.

    An array parameter gives the `least` number of items.
    """

    by_type = False

    def __init__(self, item: str | Enum | None, *, const: bool = False, least: int = 0) -> None:
        self._item, self._const, self._least = item, const, least
        self._code: str | None = getattr(item, "code", None) or _numbers.format_of(item)

    @property
    def label(self) -> str:  # type: ignore[override]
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
            return None if element is None else element.name if element.cls else element.code
        if self.package.is_cdata(value):
            return self.package.handles.code_in(value)
        return _numbers.format_in(value) or str(getattr(value, "dtype", "another type"))

    def score(self, value: Any) -> int:
        if value is None or not self.admits(value):
            return EXACT if value is None else NO
        code = self._code_in(value)
        if self._code is None:
            return EXACT
        if code == self._code:
            return EXACT + 5
        same_bytes = code in _BYTE_CODES and self._code in _BYTE_CODES and "B" in (code, self._code)
        return CONVERTED if code is None or same_bytes or self._code == "c" else NO

    def _convert(self, value: Any) -> SupportsInt:
        if value is None:
            return 0
        if not self.score(value):
            code = self._code_in(value) or "void"
            found = _numbers.name_of(code) if len(code) == 1 else code
            raise TypeError(f"expected {self.label}, got one of {found}")
        memory = self._memory_of(value)
        assert memory.extent
        address, size, readonly = memory.extent
        if readonly and not self._const:
            raise TypeError("expected a writable buffer, got a read-only one")
        if self._least and address and size != UNKNOWN:
            assert self._code
            count = size // Element(self._code).size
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
        if getattr(getattr(value, "dtype", None), "hasobject", False):
            raise TypeError("expected a buffer of plain data, got one of Python objects")
        try:
            return _native.export(value)
        except (BufferError, ValueError):
            raise ValueError("the buffer is not C-contiguous: pass a contiguous copy") from None

    def _element(self) -> Element | None:
        if self._code is None:
            return None
        return Element(self._code) if isinstance(self._item, str) else Members(self._item)

    def _decode(self, word: int, kept: tuple[object, ...]) -> Pointer | None:
        if not word:
            return None
        address, size, readonly = _numbers.unsigned(word), UNKNOWN, self._const
        # What an owner holds now is kept too, as the owner may come to hold something else.
        owners = [*kept, *(owner.needs() for owner in kept if isinstance(owner, _native.Cell))]
        for wire in (each for owner in owners for each in _spans_in(owner)):
            assert wire.extent
            start, known, constant = wire.extent
            if start <= address < start + known:
                size, readonly = start + known - address, readonly or constant
        owner = _native.pack(tuple(o for o in owners if isinstance(o, _LINKS)), 0)
        return Pointer._over(address, size, owner, readonly, self._element())


def _spans_in(thing: object) -> list[_native.Wire]:
    if not isinstance(thing, _native.Wire):
        return []
    return [thing] if thing.extent else [span for part in thing.refs for span in _spans_in(part)]


class CString(Address):
    """`char *`. A const one is copied to end in a zero, unless another argument has its size."""

    def __init__(self, *, const: bool = False, sized: bool = False) -> None:
        super().__init__("char", const=const)
        self._sized = sized

    @property
    def label(self) -> str:  # type: ignore[override]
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
        self._c_type, self.label = c_type, f"<cdata '{c_type}'> | None"

    def admits(self, value: Any) -> bool:
        if value is None or isinstance(value, Pointer):
            return True
        return self.package.is_cdata(value)

    def score(self, value: Any) -> int:
        if value is None:
            return CONVERTED
        if isinstance(value, Pointer):
            pointers = value._element and value._element.code == "P" and "* *" in self._c_type
            return CONVERTED if pointers or not value else NO
        return (
            EXACT if self.admits(value) and self.package.handles.fits(value, self._c_type) else NO
        )

    def _convert(self, value: Any) -> SupportsInt:
        if not self.score(value):
            raise self._mismatch(value)
        if value is None or isinstance(value, Pointer):
            return 0 if value is None else value._window()
        return self.package.handles.memory_of(value)

    def _decode(self, word: int, kept: tuple[object, ...]) -> Any:
        return self.package.handles.make(self._c_type, word, kept) if word else None

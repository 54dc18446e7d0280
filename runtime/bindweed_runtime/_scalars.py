"""Converters for numbers, text and bytes."""

from __future__ import annotations

import operator

from . import _native, _numbers
from ._converter import CONVERTED, EXACT, NO, Converter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, SupportsInt

_INTEGERS_BY_RANK = "BbHhIQiq"  # where none is the value's own type, the last that fits wins
_FLOAT_MAX = 3.4028235677973362e38  # the largest double that rounds to a finite float


class Void(Converter):
    label = "None"

    def __init__(self) -> None:
        self._configure(_native.VOID)


def _is_bool(value: object) -> bool:
    return type(value).__name__ in ("bool", "bool_")  # NumPy's too


def _is_enum(value: object) -> bool:
    return hasattr(type(value), "_converter_")


def _is_integer(value: object) -> bool:
    if hasattr(value, "__len__") and not isinstance(value, int):
        return False  # an array has __index__ too
    return hasattr(type(value), "__index__") and not isinstance(value, _native.Object)


class Bool(Converter):
    label = "bool"

    def __init__(self) -> None:
        self._configure(_native.BOOL)

    def score(self, value: Any) -> int:
        if _is_bool(value):
            return EXACT
        return CONVERTED - 10 if _is_integer(value) and not _is_enum(value) else NO

    def _convert(self, value: Any) -> int:
        if not _is_bool(value) and operator.index(value) not in (0, 1):
            raise OverflowError(f"{value} is out of range for bool")
        return int(value)


class Integer(Converter):
    label = "int"

    def __init__(self, name: str) -> None:
        self.code = _numbers.FORMATS[name]
        self._low, self._high = _numbers.range_of(self.code)
        self._configure(_native.INTEGER, self._low, min(self._high, 2**63 - 1), exact=int)

    def admits(self, value: Any) -> bool:
        return _is_integer(value)

    def score(self, value: Any) -> int:
        if not _is_integer(value):
            return NO
        level = CONVERTED if _is_bool(value) or _is_enum(value) else EXACT
        if not self._low <= operator.index(value) <= self._high:
            return level
        own_type = _numbers.format_of(type(value)) == self.code  # as in C++, `int` for a literal
        return level + (10 if own_type else 1 + _INTEGERS_BY_RANK.index(self.code))

    def _convert(self, value: Any) -> int:
        number = operator.index(value)
        if not self._low <= number <= self._high:
            shown = number if number.bit_length() < 256 else "the value"
            name = _numbers.name_of(self.code)
            raise OverflowError(f"{shown} is out of range for {name} ({self._low} to {self._high})")
        return _numbers.signed(number)


class Float(Converter):
    label = "float"

    def __init__(self, name: str) -> None:
        self._single = name == "float"
        self._configure(_native.FLOAT if self._single else _native.DOUBLE)

    def score(self, value: Any) -> int:
        if _is_integer(value):
            return NO if _is_enum(value) else CONVERTED - (5 if self._single else 4)
        kind = type(value)
        if not hasattr(kind, "__float__") or hasattr(kind, "__len__") or "complex" in kind.__name__:
            return NO
        if kind.__module__ == "_cffi_backend":
            return NO
        level = CONVERTED if _is_bool(value) else EXACT
        same_width = self._single == (kind.__name__ == "float32")
        return level + 1 if same_width else level

    def _convert(self, value: Any) -> int:
        number = float(value)
        if self._single and _FLOAT_MAX < abs(number) < float("inf"):
            raise OverflowError(f"{number} is out of range for float")
        return _numbers.bits_of(number)


def is_buffer(value: Any) -> bool:
    try:
        memoryview(value).release()
    except TypeError:
        return False
    except (ValueError, BufferError):  # a buffer whose type has no format
        pass
    return not hasattr(type(value), "__float__") or hasattr(type(value), "__len__")  # no scalar


def to_bytes(value: Any) -> bytes:
    if isinstance(value, str):
        return value.encode("utf-8", "surrogateescape")
    return value if type(value) is bytes else memoryview(value).tobytes()


def to_text(word: int) -> str:
    return _native.unpack_bytes(word).decode("utf-8", "surrogateescape")


class Char(Converter):
    label = "str of one character"
    by_type = False

    def admits(self, value: Any) -> bool:
        return isinstance(value, str | bytes)

    def score(self, value: Any) -> int:
        return EXACT - 1 if self.admits(value) and len(to_bytes(value)) == 1 else NO

    def _convert(self, value: Any) -> int:
        if len(value) != 1:
            raise TypeError(f"expected one character, got {len(value)}")
        data = to_bytes(value)
        if len(data) != 1:
            raise OverflowError(f"{value!r} takes more than one byte in UTF-8")
        return data[0]

    def _decode(self, word: int, kept: tuple[object, ...]) -> str:
        return bytes([word & 0xFF]).decode("utf-8", "surrogateescape")


class Text(Converter):
    """A string, a string view, or an array of `size` chars."""

    label = "str"

    def __init__(self, size: int | None = None) -> None:
        self._size = size

    def score(self, value: Any) -> int:
        if isinstance(value, str):
            return EXACT + 2
        return CONVERTED if is_buffer(value) else NO

    def _convert(self, value: Any) -> SupportsInt:
        data = to_bytes(value)
        if self._size is not None and len(data) > self._size:
            raise ValueError(f"expected at most {self._size} bytes, got {len(data)}")
        return _native.export(data)

    def _decode(self, word: int, kept: tuple[object, ...]) -> str:
        return to_text(word)


class Bytes(Converter):
    label = "bytes"
    by_type = False

    def admits(self, value: Any) -> bool:
        return isinstance(value, list | tuple | range) or is_buffer(value)

    def score(self, value: Any) -> int:
        if is_buffer(value):
            return EXACT + 3 if _numbers.format_in(value) in _numbers.BYTE_CODES else NO
        return CONVERTED if self.admits(value) and all(map(_is_integer, value)) else NO

    def _convert(self, value: Any) -> SupportsInt:
        if is_buffer(value) and self.score(value):
            return _native.export(to_bytes(value))
        byte = Integer("uint8_t")
        return _native.export(bytes(int(byte.encode(item)) for item in value))

    def _decode(self, word: int, kept: tuple[object, ...]) -> bytes:
        return _native.unpack_bytes(word)

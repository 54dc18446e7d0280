"""C's number types, under the names that C, NumPy and the buffer protocol give them."""

from __future__ import annotations

import struct

from .._platform import WCHAR_FORMAT

# By `struct` format character. The first name is the one shown.
_NAMES = {
    "?": ("bool", "_Bool"),
    "c": ("char",),
    "b": ("int8_t", "int8", "signed char"),
    "B": ("uint8_t", "uint8", "unsigned char"),
    "h": ("int16_t", "int16", "short"),
    "H": ("uint16_t", "uint16", "unsigned short", "char16_t"),
    "i": ("int32_t", "int32", "int"),
    "I": ("uint32_t", "uint32", "unsigned int", "unsigned", "char32_t"),
    "q": ("int64_t", "int64", "long", "long long", "ssize_t", "ptrdiff_t", "intptr_t", "l", "n",
          "longlong"),
    "Q": ("uint64_t", "uint64", "unsigned long", "unsigned long long", "size_t", "uintptr_t",
          "L", "N", "ulonglong"),
    "f": ("float", "float32"),
    "d": ("double", "float64"),
    "P": ("void *", "void*"),
}  # fmt: skip
FORMATS = {name: code for code, names in _NAMES.items() for name in (code, *names)}
FORMATS["wchar_t"] = WCHAR_FORMAT


def format_of(number_type: object) -> str | None:
    """The format character of a C name, `int`, `float`, `bool`, or a NumPy or ctypes type."""
    for name in (
        number_type,
        getattr(number_type, "_type_", None),
        getattr(number_type, "__name__", None),
        getattr(number_type, "name", None) if getattr(number_type, "isnative", False) else None,
    ):
        if isinstance(name, str) and name in FORMATS:
            return FORMATS[name]
    return None


def format_in(buffer: object) -> str | None:
    """The format character of a buffer's items; None if they are no native C number."""
    try:
        with memoryview(buffer) as view:  # type: ignore[arg-type]
            code, size = view.format.lstrip("@=<"), view.itemsize
    except (ValueError, BufferError):  # NumPy cannot name bfloat16
        return None
    found = FORMATS.get(code)
    return found if found and struct.calcsize(found) == size else None


def name_of(code: str) -> str:
    return _NAMES[code][0]


def size_of(code: str) -> int:
    return struct.calcsize(code)


def range_of(code: str) -> tuple[int, int]:
    if code == "?":
        return 0, 1
    bits = 8 * struct.calcsize(code)
    return (-(1 << bits - 1), (1 << bits - 1) - 1) if code.islower() else (0, (1 << bits) - 1)


def out_of_range(number: float, code: str) -> OverflowError:
    if code == "f":
        return OverflowError(f"{number} is out of range for float")
    shown, (low, high) = int(number) if abs(number) < 2**256 else "the value", range_of(code)
    return OverflowError(f"{shown} is out of range for {name_of(code)} ({low} to {high})")

"""What the values of a class can stand for, as `python::Kind` in python.hpp."""

from .._memory import numbers
from .._memory.pointer import Pointer
from .._native import Object

BOOLEAN, ENUMERATOR, INTEGER, REAL, SEQUENCE, MAPPING = 1, 2, 4, 8, 16, 32
SET, POINTER, CDATA, SCALAR, LIST_OR_TUPLE, COMPLEX = 64, 128, 256, 512, 1024, 2048

_MOST_CLASSES = 512  # so that classes which a program keeps making are freed


def _kind_of(cls: type) -> int:
    def has(*names: str) -> bool:  # on its instances, and not through its metaclass
        return all(any(name in vars(base) for base in cls.__mro__) for name in names)

    if issubclass(cls, Pointer):
        return POINTER
    if cls.__module__ == "_cffi_backend" and has("__getitem__", "__int__"):
        return CDATA
    is_object, is_int = issubclass(cls, Object), issubclass(cls, int)
    is_single = is_int or is_object or not has("__len__")  # an array has __float__ too
    is_complex = "complex" in cls.__name__ or issubclass(cls, complex)
    tests = {
        BOOLEAN: cls.__name__ in ("bool", "bool_"),  # NumPy's too
        ENUMERATOR: is_int and has("_binding_"),
        INTEGER: is_single and has("__index__") and not is_object,
        REAL: is_single and has("__float__") and not is_complex,
        SCALAR: is_single and has("__float__"),
        COMPLEX: is_single and is_complex,
        SEQUENCE: has("__len__", "__getitem__") and not has("keys") and not issubclass(cls, str),
        MAPPING: has("keys") and not is_int and not is_object,
        SET: issubclass(cls, set | frozenset),
        LIST_OR_TUPLE: issubclass(cls, list | tuple),
    }
    own_format = ord(numbers.format_of(cls) or "\0")
    return sum(kind for kind, holds in tests.items() if holds) | own_format << 16


class _ByClass(dict[type, int]):
    def __missing__(self, cls: type) -> int:
        if len(self) > _MOST_CLASSES:
            self.clear()
        return self.setdefault(cls, _kind_of(cls))


BY_CLASS = _ByClass()

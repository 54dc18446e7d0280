"""DLPack capsules of NumPy arrays. NumPy's own stop short of bf16 and fp8."""

from __future__ import annotations

import ctypes
from typing import Any

CPU = (1, 0)
_CODES_BEYOND_NUMPY = {"bfloat16": 4, "float8_e4m3fn": 10, "float8_e5m2": 12, "float8_e8m0fnu": 14}
# Where a capsule of each name has its tensor's type code.
_CODE_OFFSETS = {b"dltensor": 20, b"dltensor_versioned": 32 + 20}

# Prototypes of our own: those on ctypes.pythonapi are shared with every other library.
_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def export(array: Any, **options: Any) -> Any:
    """A NumPy array's capsule, with the `options` of `__dlpack__`."""
    code = _CODES_BEYOND_NUMPY.get(array.dtype.name)
    if code is None:
        return array.__dlpack__(**options)
    capsule = array.view(f"u{array.itemsize}").__dlpack__(**options)
    name = _name_of(capsule)
    ctypes.c_uint8.from_address(_pointer_of(capsule, name) + _CODE_OFFSETS[name]).value = code
    return capsule

"""oneDNN's data types under their NumPy names."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import dnnl

if TYPE_CHECKING:
    import numpy

_IN_NUMPY = {
    "f16": ("float16", 16),
    "f32": ("float32", 32),
    "f64": ("float64", 64),
    "s8": ("int8", 8),
    "u8": ("uint8", 8),
    "s32": ("int32", 32),
    "s64": ("int64", 64),
    "boolean": ("bool", 8),
}
_IN_ML_DTYPES = {
    "bf16": ("bfloat16", 16),
    "f8_e5m2": ("float8_e5m2", 8),
    "f8_e4m3": ("float8_e4m3fn", 8),
    "e8m0": ("float8_e8m0fnu", 8),
    # oneDNN packs these two to a byte, where ml_dtypes gives each a byte.
    "s4": ("int4", 4),
    "u4": ("uint4", 4),
    "f4_e2m1": ("float4_e2m1fn", 4),
}
_KNOWN = _IN_NUMPY | _IN_ML_DTYPES


def bits_of(data_type: str) -> int:
    if data_type in _KNOWN:
        return _KNOWN[data_type][1]
    return 4 if data_type.startswith("f4") else 8


def table() -> list[tuple[str, str, int]]:
    """For guards/arrays.cpp: both names of each type, and its number if a memory can have it."""
    numbers = dnnl.memory.data_type.__members__
    return [(name, dtype, int(numbers.get(name, 0))) for name, (dtype, _) in _KNOWN.items()]


def dtype_for(data_type: str) -> numpy.dtype[Any]:
    import numpy

    if data_type in _IN_NUMPY:
        return numpy.dtype(_IN_NUMPY[data_type][0])
    if data_type not in _IN_ML_DTYPES:
        raise TypeError(f"NumPy has no dtype for oneDNN's {data_type}")
    import ml_dtypes

    dtype: numpy.dtype[Any] = numpy.dtype(getattr(ml_dtypes, _IN_ML_DTYPES[data_type][0]))
    return dtype

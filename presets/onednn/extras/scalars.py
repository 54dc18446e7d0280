"""Host scalars. C++ names their type at each call; here the descriptor names it."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy

import dnnl

from . import elements, layouts
from .errors import GuardError


def encode(value: Any, data_type: str) -> bytes:
    dtype = elements.dtype_for(data_type)
    if data_type[0] in "su":
        number, count = operator.index(value), 1 << elements.bits_of(data_type)
        least = -count // 2 if data_type[0] == "s" else 0
        if least <= number < least + count:
            return numpy.array(number, dtype).tobytes()
    else:
        is_finite = math.isfinite(value)  # also the TypeError for what is no number
        with numpy.errstate(all="ignore"):
            scalar = numpy.array(float(value)).astype(dtype)
        if math.isfinite(scalar) or not is_finite:
            return scalar.tobytes()
    raise OverflowError(f"{value!r} is out of range for {data_type}")


def bits_for(data_type: str, value: object) -> int:
    """native/scalars.hpp calls it too."""
    return int.from_bytes(encode(value, data_type), "little")


def as_array(memory: dnnl.memory) -> numpy.ndarray[Any, Any]:
    dtype = elements.dtype_for(data_type_of(memory.get_desc()))
    bits: int = memory._get_scalar_bits()
    return numpy.frombuffer(bits.to_bytes(8, "little"), dtype, 1).copy()


def data_type_of(md: dnnl.memory.desc) -> str:
    layout = layouts.of_desc(md)
    if layout.kind != "host_scalar":
        raise GuardError(f"expected a descriptor from memory.desc.host_scalar, got {md!r}")
    return layout.data_type

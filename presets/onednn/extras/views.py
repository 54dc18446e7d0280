"""Shows a memory or a graph tensor to NumPy."""

from __future__ import annotations

from math import prod
from typing import Any

import numpy

import dnnl

from . import elements, scalars, storage
from .errors import GuardError
from .layouts import Layout, dense_strides

Array = numpy.ndarray[Any, Any]


def as_array(owner: storage.Owner, dtype: Any, copy: bool | None) -> Array:
    """NumPy's `__array__`."""
    array, is_shared = read(owner)
    if not is_shared and copy is False:
        raise GuardError(f"NumPy cannot view {owner!r} without a copy; reorder it with .to(md)")
    if not is_shared and not copy:
        array.flags.writeable = False  # a write would be lost
    return numpy.array(array, dtype, copy=copy if is_shared else None)


def read(owner: storage.Owner) -> tuple[Array, bool]:
    """The elements in logical order, and whether that is a view of the bytes or a copy."""
    layout = storage.layout_of(owner)
    if layout.kind == "host_scalar":
        assert isinstance(owner, dnnl.memory)
        return scalars.as_array(owner), False
    if layout.kind == "undef":
        return numpy.empty(0, numpy.float32), True
    if layout.kind != "blocked":
        way_out = "read its buffers with map_data(index)"
        if layout.kind != "sparse":
            way_out = "only oneDNN can read it, so reorder it to a plain layout first"
        raise GuardError(f"{owner!r} is no array; {way_out}")
    dtype = elements.dtype_for(layout.data_type)
    if 0 in layout.dims:
        return numpy.empty(layout.dims, dtype), True
    data = storage.as_bytes(owner)
    is_packed = elements.bits_of(layout.data_type) == 4
    if is_packed:
        data = numpy.stack([data & 15, data >> 4], axis=-1)
    if layout.blocks:
        return _unblocked(data, dtype, layout), False
    return _strided(data, dtype, layout.offset, layout.dims, layout.strides), not is_packed


def _strided(data: Array, dtype: Any, offset: int, shape: Any, strides: Any) -> Array:
    # NumPy checks that every element lies inside `data`.
    size = dtype.itemsize
    return numpy.ndarray(shape, dtype, data, offset * size, [stride * size for stride in strides])


def _unblocked(data: Array, dtype: Any, layout: Layout) -> Array:
    """Views each block as an axis of its own, next to the axis that it splits, and merges them."""
    lengths = tuple(length for _, length in layout.blocks)
    inner = list(zip(layout.blocks, dense_strides(lengths), strict=True))
    axes = [
        [(count, stride), *((n, step) for (blocked, n), step in inner if blocked == axis)]
        for axis, (count, stride) in enumerate(zip(layout.counts, layout.strides, strict=True))
    ]
    shape, strides = zip(*(part for parts in axes for part in parts), strict=True)
    split = _strided(data, dtype, layout.offset, shape, strides)
    padded = split.copy().reshape([prod(n for n, _ in parts) for parts in axes])
    return numpy.ascontiguousarray(padded[tuple(slice(n) for n in layout.dims)])

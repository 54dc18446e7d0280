"""Decides whether an array can stand behind a descriptor, and which descriptor an array has."""

from __future__ import annotations

import dnnl

from . import elements
from .errors import GuardError
from .foreign import Foreign
from .layouts import Layout, Sizes, tag_of

_AS_RAW = "or, if its bytes are in the descriptor's order already, pass it flat (array.reshape(-1))"


def desc_for(array: Foreign) -> dnnl.memory.desc:
    name = elements.data_type_for(array.dtype)
    if name not in dnnl.memory.data_type.__members__:
        raise GuardError(
            f"oneDNN memory has no data type for {array.dtype}; "
            "convert the array, as with array.astype(np.float32)"
        )
    assert name is not None
    _refuse_unpacked(name)
    if len(array.shape) > dnnl.DNNL_MAX_NDIMS:
        raise GuardError(
            f"expected at most {dnnl.DNNL_MAX_NDIMS} dimensions, got {len(array.shape)}"
        )
    # No dims would mean no tensor, so a scalar becomes a vector of one.
    return dnnl.memory.desc(array.shape or [1], dnnl.memory.data_type[name], array.strides or [1])


def check(array: Foreign, layout: Layout, *, is_plain_buffer: bool) -> None:
    """All but the size, which raw storage needs checked too."""
    if layout.kind == "undef":  # an absent tensor reads nothing
        return
    is_flat = len(array.shape) <= 1 and array.is_dense
    # Flat uint8 is bytes, unless it is a typed array that looks like the tensor in another type.
    if array.dtype == "uint8" and is_flat and (is_plain_buffer or array.shape != layout.dims):
        return
    if elements.data_type_for(array.dtype) != layout.data_type:
        wanted = elements.dtype_name_for(layout.data_type) or "bytes"
        raise GuardError(
            f"expected an array of {wanted} for data type {layout.data_type}, got {array.dtype}; "
            "convert it with array.astype"
        )
    _refuse_unpacked(layout.data_type)
    if is_flat or layout.kind == "any":
        return
    if not layout.is_plain:
        raise GuardError(
            f"no array has the layout {tag_of(layout) if layout.blocks else layout.kind}; "
            f"reorder it with memory.from_array(array, engine).to(md), {_AS_RAW}"
        )
    _check_steps(array, layout)


def _check_steps(array: Foreign, layout: Layout) -> None:
    if _is_parent(array, layout):
        return
    if _long_axes(array.shape, array.shape) != _long_axes(layout.dims, layout.dims):
        raise GuardError(
            f"expected an array of shape {list(layout.dims)}, got {list(array.shape)}; "
            f"transpose or reshape it to the descriptor's dims, {_AS_RAW}"
        )
    same = _long_axes(array.shape, array.strides) == _long_axes(layout.dims, layout.strides)
    if not same and 0 not in layout.dims:
        raise GuardError(
            f"expected an array with strides {list(layout.strides)} in items, "
            f"got {list(array.strides)}; memory.from_array(array, engine) takes it as it is, "
            "and .to(md) on that reorders it"
        )


def _long_axes(dims: Sizes, values: Sizes) -> list[int]:
    return [value for n, value in zip(dims, values, strict=True) if n != 1]


def _is_parent(array: Foreign, layout: Layout) -> bool:
    """Whether `layout` is a submemory, and `array` a whole tensor that it can be part of."""
    if len(array.shape) != len(layout.dims) or not array.is_dense:
        return False
    part = array._replace(shape=layout.dims, strides=layout.strides)
    return (layout.offset > 0 or not part.is_dense) and all(
        whole >= n and (whole == 1 or given == wanted)
        for whole, n, given, wanted in zip(
            array.shape, layout.dims, array.strides, layout.strides, strict=True
        )
    )


def _refuse_unpacked(data_type: str) -> None:
    if elements.bits_of(data_type) < 8:
        raise GuardError(
            f"oneDNN packs two {data_type} in a byte, and the array has one; "
            "pack them, the first in the low bits, and pass the bytes with a descriptor"
        )

"""What guards/layout.hpp reads from a descriptor, as plain data for views, reprs and pickles."""

from __future__ import annotations

from math import prod
from typing import Any, NamedTuple

import dnnl
from dnnl import _native

from .caching import cached
from .elements import bits_of

Sizes = tuple[int, ...]


class Layout(NamedTuple):
    """Types and kinds go by name, as their numbers differ between enums and between releases."""

    kind: str  # a `memory.format_kind`; only a `blocked` one has strides, blocks, offset and tag
    data_type: str
    dims: Sizes
    size: int  # what oneDNN reports: it ignores the offset, and counts holes after the last element
    strides: Sizes = ()
    padded_dims: Sizes = ()
    blocks: tuple[tuple[int, int], ...] = ()  # (axis, length), outermost first
    offset: int = 0
    reaches: Sizes = (0,)  # for each buffer, the bytes from its start that oneDNN may touch
    tag: str = ""  # in the spelling of `memory.format_tag`, such as `aBcd8b`

    @property
    def is_plain(self) -> bool:
        """Whether strides alone describe it, as they do an array."""
        return self.kind == "blocked" and not self.blocks

    @property
    def is_concrete(self) -> bool:
        """Whether memory can have this layout: nothing is left for later."""
        return self.kind != "any" and min(self.dims + self.strides, default=0) >= 0

    def block_length(self, axis: int) -> int:
        return prod(length for blocked, length in self.blocks if blocked == axis)

    @property
    def counts(self) -> Sizes:
        """How many steps each stride takes."""
        if not self.blocks:
            return self.padded_dims
        return tuple(-(-d // self.block_length(axis)) for axis, d in enumerate(self.padded_dims))

    @property
    def taken_strides(self) -> Sizes:
        """Without those of the axes of length 1, which oneDNN's `==` ignores."""
        return tuple(s for s, d in zip(self.strides, self.padded_dims, strict=True) if d != 1)


@cached
def dense_strides(dims: Sizes) -> Sizes:
    """Row-major strides, in elements."""
    return tuple(prod(max(d, 1) for d in dims[axis + 1 :]) for axis in range(len(dims)))


def of_desc(md: dnnl.memory.desc) -> Layout:
    is_constant = hasattr(md, "get_dims")  # before oneDNN 3, its C struct could be changed
    layout: Layout | None = md._cell.held("layout")
    if layout is None:
        kind, data_type, *rest = _native.layout_of(md)
        fields: list[Any] = [
            dnnl.memory.format_kind(kind).name,
            dnnl.memory.data_type(data_type).name,
        ]
        fields += [tuple(each) if isinstance(each, list) else each for each in rest]
        layout = Layout(*fields)
        if is_constant:
            md._cell.hold("layout", layout)
    return layout


def of_logical_tensor(lt: dnnl.graph.logical_tensor) -> Layout:
    data_type, layout_type = lt.get_data_type().name, lt.get_layout_type().name
    try:
        dims = tuple(lt.get_dims())
    except dnnl.error:  # the only way to learn that the rank is unknown
        return Layout("any", data_type, (), 0)
    if layout_type == "opaque":
        return Layout("opaque", data_type, dims, lt.get_mem_size(), reaches=(lt.get_mem_size(),))
    strides = tuple(lt.get_strides()) if layout_type == "strided" else (-1,)
    if min(dims + strides, default=0) < 0 or data_type == "undef":
        return Layout("any", data_type, dims, 0)
    places = 1 + sum((n - 1) * stride for n, stride in zip(dims, strides, strict=True))
    reach = 0 if 0 in dims else _bytes_for(places, data_type)
    return Layout("blocked", data_type, dims, lt.get_mem_size(), strides, dims, reaches=(reach,))


def _bytes_for(elements: int, data_type: str) -> int:
    return -(-elements * bits_of(data_type) // 8)


def axes_by_stride(layout: Layout) -> list[int]:
    """Outermost first. Equal strides mean an axis of one step, which may stand anywhere."""
    counts = layout.counts
    return sorted(range(len(counts)), key=lambda axis: (-layout.strides[axis], -counts[axis]))


def is_dense(layout: Layout) -> bool:
    """Whether a blocked layout has no holes, so that its tag says all."""
    elements = prod(layout.counts) * prod(length for _, length in layout.blocks)
    return layout.size == _bytes_for(elements, layout.data_type)


def is_empty_handle(md: dnnl.memory.desc) -> bool:
    """What `allow_empty` leaves. Before oneDNN 3 a descriptor was no handle, and never empty."""
    return hasattr(md, "get") and not md


def hash_of(md: dnnl.memory.desc) -> int:
    """Leaves out what `==` ignores: all of a zero descriptor, and strides that are never taken."""
    if is_empty_handle(md) or md.is_zero():
        return 0
    layout = of_desc(md)
    return hash((layout.data_type, layout.dims, layout.blocks, layout.offset, layout.taken_strides))

"""Where a tensor's elements lie, read alike from a `memory.desc` and a graph `logical_tensor`."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import prod
from typing import Any

import dnnl

from .caching import cached
from .elements import bits_of

Sizes = tuple[int, ...]
_AXES = "abcdefghijkl"


@dataclass(slots=True)
class Layout:
    """Types and kinds go by name, as their numbers differ between enums and between releases."""

    kind: str  # a `memory.format_kind`; only a `blocked` one has the fields after `size`
    data_type: str
    dims: Sizes
    size: int  # what oneDNN reports: it ignores the offset, and counts holes after the last element
    strides: Sizes = ()
    padded_dims: Sizes = ()
    blocks: tuple[tuple[int, int], ...] = ()  # (axis, length), outermost first
    offset: int = 0
    reach: int = field(init=False)  # the bytes from the start that oneDNN may touch

    def __post_init__(self) -> None:
        self.reach = self._reach()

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

    def _reach(self) -> int:
        if self.kind != "blocked" or 0 in self.dims:
            return self.size
        block = prod(length for _, length in self.blocks)
        steps = list(zip(self.counts, self.strides, strict=True))
        nominal = max([block, *(count * stride for count, stride in steps)])
        if self.size > self.bytes_for(nominal):  # int8 weights carry compensation terms at the end
            return self.bytes_for(self.offset) + self.size
        return self.bytes_for(self.offset + block + sum((n - 1) * stride for n, stride in steps))

    def bytes_for(self, elements: int) -> int:
        return -(-elements * bits_of(self.data_type) // 8)


@cached
def dense_strides(dims: Sizes) -> Sizes:
    """Row-major strides, in elements."""
    return tuple(prod(max(d, 1) for d in dims[axis + 1 :]) for axis in range(len(dims)))


def flat(data_type: str, size: int) -> Layout:
    """`size` bytes of consecutive elements."""
    dims = (size * 8 // bits_of(data_type),)
    return Layout("blocked", data_type, dims, size, (1,), dims)


def of_desc(md: dnnl.memory.desc) -> Layout:
    if not hasattr(md, "get_dims"):
        return _of_struct(md)
    cell = md._cell
    layout: Layout | None = cell.held("layout")
    if layout is None:
        cell.hold("layout", layout := _of_handle(md))
    return layout


def _of_handle(md: dnnl.memory.desc) -> Layout:
    head = md.get_format_kind().name, md.get_data_type().name, tuple(md.get_dims()), md.get_size()
    if head[0] != "blocked":
        return Layout(*head)
    blocks = tuple(zip(md.get_inner_idxs(), md.get_inner_blks(), strict=True))
    strides, padded_dims = tuple(md.get_strides()), tuple(md.get_padded_dims())
    return Layout(*head, strides, padded_dims, blocks, md.get_submemory_offset())


def _of_struct(md: Any) -> Layout:
    """Before oneDNN 3, a descriptor was a public C struct."""
    data = md.data
    kind = dnnl.memory.format_kind(int(data.format_kind)).name
    head = kind, md.data_type().name, tuple(md.dims()), md.get_size()
    if kind != "blocked":
        return Layout(*head)
    blocking = data.format_desc.blocking
    blocks = tuple(zip(blocking.inner_idxs, blocking.inner_blks, strict=True))
    strides, padded_dims = (tuple(s)[: data.ndims] for s in (blocking.strides, data.padded_dims))
    return Layout(*head, strides, padded_dims, blocks[: blocking.inner_nblks], data.offset0)


def of_buffers(md: dnnl.memory.desc) -> list[Layout]:
    """One for each buffer of a memory. A sparse one has its values, then their indices."""
    layout = of_desc(md)
    if layout.kind != "sparse":
        return [layout]
    if md.get_sparse_encoding().name == "packed":
        return [Layout("opaque", "u8", (), md.get_size(index)) for index in range(3)]
    indexes = range(md.get_num_handles())
    return [flat(md.get_data_type(index).name, md.get_size(index)) for index in indexes]


def of_logical_tensor(lt: dnnl.graph.logical_tensor) -> Layout:
    data_type, layout_type = lt.get_data_type().name, lt.get_layout_type().name
    try:
        dims = tuple(lt.get_dims())
    except dnnl.error:  # the only way to learn that the rank is unknown
        return Layout("any", data_type, (), 0)
    if layout_type == "opaque":
        return Layout("opaque", data_type, dims, lt.get_mem_size())
    strides = tuple(lt.get_strides()) if layout_type == "strided" else (-1,)
    if min(dims + strides, default=0) < 0 or data_type == "undef":
        return Layout("any", data_type, dims, 0)
    return Layout("blocked", data_type, dims, lt.get_mem_size(), strides, dims)


def tag_of(layout: Layout) -> str:
    """A blocked layout's order in the spelling of `memory.format_tag`, such as `aBcd8b`."""
    letters = list(_AXES)
    for axis, _ in layout.blocks:
        letters[axis] = letters[axis].upper()
    outer = "".join(letters[axis] for axis in axes_by_stride(layout))
    return outer + "".join(f"{length}{_AXES[axis]}" for axis, length in layout.blocks)


def axes_by_stride(layout: Layout) -> list[int]:
    """Outermost first. Equal strides mean an axis of one step, which may stand anywhere."""
    counts = layout.counts
    return sorted(range(len(counts)), key=lambda axis: (-layout.strides[axis], -counts[axis]))


def is_dense(layout: Layout) -> bool:
    """Whether a blocked layout has no holes, so that its tag says all."""
    elements = prod(layout.counts) * prod(length for _, length in layout.blocks)
    return layout.size == layout.bytes_for(elements)


def is_empty_handle(md: dnnl.memory.desc) -> bool:
    """What `allow_empty` leaves. Before oneDNN 3 a descriptor was no handle, and never empty."""
    return hasattr(md, "get") and not md


def hash_of(md: dnnl.memory.desc) -> int:
    """Leaves out what `==` ignores: all of a zero descriptor, and strides that are never taken."""
    if is_empty_handle(md) or md.is_zero():
        return 0
    layout = of_desc(md)
    return hash((layout.data_type, layout.dims, layout.blocks, layout.offset, layout.taken_strides))

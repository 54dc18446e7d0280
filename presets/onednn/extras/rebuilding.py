"""Finds the `memory.desc` that has a given blocked layout.

oneDNN makes blocked descriptors only from tags, so this retraces the ways in which one can come
about: a tag or strides, then perhaps `permute_axes` and `submemory_desc`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from math import prod
from typing import Any

import dnnl

from . import layouts
from .caching import cached
from .layouts import Layout, Sizes


def desc_with(layout: Layout) -> dnnl.memory.desc | None:
    for whole, offsets in _wholes(layout):
        for md in _candidates(layout, whole):
            with suppress(dnnl.error):
                part = md.submemory_desc(layout.dims, offsets) if offsets else md
                if _essentials(layouts.of_desc(part)) == _essentials(layout):
                    return part
    return None


def dense_like(layout: Layout, data_type: dnnl.memory.data_type) -> dnnl.memory.desc | None:
    """With the same order of axes and the same blocks, but no gaps and no offset."""
    counts = [-(-size // layout.block_length(axis)) for axis, size in enumerate(layout.dims)]
    strides, stride = [0] * len(counts), prod(length for _, length in layout.blocks)
    for axis in reversed(layouts.axes_by_stride(layout)):
        strides[axis] = stride
        stride *= max(counts[axis], 1)
    padded = tuple(count * layout.block_length(axis) for axis, count in enumerate(counts))
    changes: dict[str, Any] = {"strides": tuple(strides), "padded_dims": padded, "offset": 0}
    return desc_with(layout._replace(data_type=data_type.name, **changes))


def _essentials(layout: Layout) -> object:
    return layout.dims, layout.padded_dims, layout.blocks, layout.offset, layout.taken_strides


def _wholes(layout: Layout) -> Iterator[tuple[Sizes, Sizes | None]]:
    """The dims of tensors that `layout` may be, or be part of, each with the part's offsets."""
    yield layout.dims, None
    if not layout.is_concrete:
        return
    whole, offsets, left = list(layout.dims), [0] * len(layout.dims), layout.offset
    outer_stride = 0
    for axis in layouts.axes_by_stride(layout):
        stride, length = max(layout.strides[axis], 1), layout.block_length(axis)
        steps, left = divmod(left, stride)
        offsets[axis] = steps * length
        whole[axis] += offsets[axis]
        # A tag gives dense strides, which fixes the whole's dims. Padding means its very edge.
        if layout.blocks and layout.padded_dims[axis] == layout.dims[axis]:
            whole[axis] = max(whole[axis] + -whole[axis] % length, outer_stride // stride * length)
        outer_stride = stride
    yield tuple(whole), tuple(offsets)


def _candidates(layout: Layout, dims: Sizes) -> Iterator[dnnl.memory.desc]:
    data_type = dnnl.memory.data_type[layout.data_type]
    if not layout.blocks:
        with suppress(dnnl.error):
            yield dnnl.memory.desc(dims, data_type, layout.strides)
        return
    tags = _tags().get((len(dims), tuple(length for _, length in layout.blocks)), [])
    axes = layouts.axes_by_stride(layout)
    for tag, _ in tags:
        with suppress(dnnl.error):
            yield dnnl.memory.desc(dims, data_type, tag)
    for tag, order in tags:
        permutation = [axes[order.index(axis)] for axis in range(len(dims))]
        with suppress(dnnl.error):
            md = dnnl.memory.desc([dims[axis] for axis in permutation], data_type, tag)
            yield md.permute_axes(permutation)


@cached
def _tags() -> dict[tuple[int, Sizes], list[tuple[dnnl.memory.format_tag, list[int]]]]:
    """Blocked tags with their order of axes, by rank and block lengths."""
    tags: dict[tuple[int, Sizes], list[tuple[dnnl.memory.format_tag, list[int]]]] = {}
    for name, tag in dnnl.memory.format_tag.__members__.items():
        if match := re.fullmatch(r"([a-lA-L]+)((?:\d+[a-l])+)", name):
            order = [ord(letter) - ord("a") for letter in match[1].lower()]
            if sorted(order) == list(range(len(order))):
                lengths = tuple(map(int, re.findall(r"\d+", match[2])))
                tags.setdefault((len(order), lengths), []).append((tag, order))
    return tags

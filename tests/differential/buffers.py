"""Tensors in any strided or blocked layout, which NumPy alone writes and reads."""

import ctypes
import math
import mmap
import weakref

import numpy as np

from .estimates import Mismatch
from .number_types import DTYPES, PACKED, decode, encode

_LIBC = ctypes.CDLL(None)
_PROT_NONE = 0
_MARGIN = 256
_REUSED_BYTES = 1 << 21
_RUN_ITEMS = 1 << 18
_POISON = 0xFF  # a NaN in the float types that have one

_idle_regions = []


def item_bytes(type_name):
    return np.dtype(DTYPES[type_name]).itemsize


def _fenced_pages(size):
    """Bytes before an unreadable page. Small regions are used again, as new pages cost much."""
    capacity = max(size, _REUSED_BYTES)
    if size <= _REUSED_BYTES and _idle_regions:
        region = _idle_regions.pop()
    else:
        region = mmap.mmap(-1, capacity + mmap.PAGESIZE, mmap.MAP_PRIVATE)
        if size > _REUSED_BYTES:
            region.madvise(mmap.MADV_HUGEPAGE)
        fence = ctypes.c_void_p(np.frombuffer(region, np.uint8).ctypes.data + capacity)
        assert _LIBC.mprotect(fence, mmap.PAGESIZE, _PROT_NONE) == 0
    pages = np.frombuffer(region, np.uint8, size, capacity - size)
    if size <= _REUSED_BYTES:
        weakref.finalize(pages, _idle_regions.append, region)  # its views keep it alive
    return pages


class Bytes:
    """Poisoned bytes, `shift` past a 64-byte boundary, with margins that nothing may write.

    If `shift` is None they end at an unreadable page instead, so that an overrun crashes.
    """

    def __init__(self, count, shift):
        size = -(-(count + 2 * _MARGIN + 64) // mmap.PAGESIZE) * mmap.PAGESIZE
        pages = _fenced_pages(size)
        pages[:] = _POISON
        start = size - count if shift is None else _MARGIN + shift
        self.array = pages[start : start + count]
        self._margins = pages[:start], pages[start + count :]

    def check_margins(self, label):
        if any((margin != _POISON).any() for margin in self._margins):
            raise Mismatch(f"bytes outside the buffer of {label} were written")


def draw_shift(rng, type_name):
    """Aligned, at the fence, or at any other element's address."""
    width = item_bytes(type_name)
    return [0, None, width * int(rng.integers(1, 64 // width))][rng.integers(3)]


class Buffer:
    """The bytes of one tensor. Strides and the offset count elements.

    `blocks` has a dimension and a size for each inner block, outermost first. With
    `repeat=(axis, times)`, the values are those of a smaller tensor that is repeated along the
    axis, so that a huge tensor needs only a small reference.
    """

    def __init__(
        self, type_name, dims, strides, shift, blocks=(), offset=0, least_bytes=0, repeat=None
    ):
        self.type_name, self._offset = type_name, offset
        self._dims, self._padded, shape, steps = list(dims), [], [], []
        self._repeat_axis = None
        for dim, size in enumerate(dims):
            inner = [
                (length, math.prod(later for _, later in blocks[index + 1 :]))
                for index, (owner, length) in enumerate(blocks)
                if owner == dim
            ]
            block = math.prod(length for length, _ in inner)
            outer = -(-size // block)
            if repeat and repeat[0] == dim:
                assert size % (block * repeat[1]) == 0
                outer, self._dims[dim] = outer // repeat[1], size // repeat[1]
                self._repeat_axis = len(shape)
                shape.append(repeat[1])
                steps.append(outer * strides[dim])
            self._padded.append(outer * block)
            shape += [outer, *(length for length, _ in inner)]
            steps += [strides[dim], *(step for _, step in inner)]
        self._shape, self._steps = shape, steps
        end = offset + 1 + sum((size - 1) * step for size, step in zip(shape, steps, strict=True))
        needed = -(-end // 2) if type_name in PACKED else end * item_bytes(type_name)
        self._storage = Bytes(max(needed, least_bytes), shift)
        self.bytes = self._storage.array

    def _items(self):
        if self.type_name in PACKED:
            return np.stack([self.bytes & 15, self.bytes >> 4], -1).ravel()
        return self.bytes.view(f"u{item_bytes(self.type_name)}")

    def _view(self, items):
        strides = [step * items.itemsize for step in self._steps]
        return np.lib.stride_tricks.as_strided(items[self._offset :], self._shape, strides)

    def _runs(self, view, period):
        """Yields runs of repeats, each with as many copies of the period in the same layout.

        NumPy then merges the axes, where a short period would keep it in short loops.
        """
        axis, times = self._repeat_axis, self._shape[self._repeat_axis]
        count = min(times, -(-_RUN_ITEMS // period.size))
        before = (slice(None),) * axis
        copies = np.empty_like(view[*before, :count])
        copies[...] = period
        for start in range(0, times, count):
            yield view[*before, start : start + count], copies[*before, : times - start]

    def write(self, values):
        items, padded = self._items(), np.zeros(self._padded, f"u{item_bytes(self.type_name)}")
        padded[tuple(map(slice, self._dims))] = encode(values, self.type_name).view(items.dtype)
        shape = [1 if axis == self._repeat_axis else n for axis, n in enumerate(self._shape)]
        padded, view = padded.reshape(shape), self._view(items)
        if self._repeat_axis is None:
            view[...] = padded
        else:
            for run, copies in self._runs(view, padded):
                run[...] = copies
        if self.type_name in PACKED:
            self.bytes[:] = items[::2] & 15 | items[1::2] << 4

    def _read_padded(self):
        """The elements; or of those that are repeated, the least and the greatest."""
        view, dtype, axis = self._view(self._items()), DTYPES[self.type_name], self._repeat_axis
        with np.errstate(invalid="ignore"):
            readings = [view.view(dtype)]
            if axis is not None:
                first = view[*(slice(None),) * axis, :1]
                least = greatest = first.view(dtype)
                for run, copies in self._runs(view, first):
                    if not np.array_equal(run, copies):
                        least = np.minimum(least, run.view(dtype).min(axis, keepdims=True))
                        greatest = np.maximum(greatest, run.view(dtype).max(axis, keepdims=True))
                readings = [least, greatest]
            return [decode(each, self.type_name).reshape(self._padded) for each in readings]

    def read(self):
        return self._read_padded()[0][(*map(slice, self._dims), ...)]

    def check(self, estimate, label):
        """Raises unless the elements fit the estimate, and nothing else was written."""
        inside = (*map(slice, self._dims), ...)
        for padded in self._read_padded():
            estimate.check(padded[inside], self.type_name, label)
            padded[inside] = 0
            if padded.any() and self.type_name != "e8m0":  # which has no zero
                raise Mismatch(f"the padding of {label} is not zero")
        self._storage.check_margins(label)
        items = self._items()
        if items.size > math.prod(self._shape) + 1 and self._repeat_axis is None:
            poison = 15 if self.type_name in PACKED else np.iinfo(items.dtype).max
            items = items.copy()
            self._view(items)[...] = poison
            if (items != poison).any():
                raise Mismatch(f"the gaps in {label} were written")

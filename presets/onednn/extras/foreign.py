"""Reads any array (NumPy, DLPack or the buffer protocol) into one description, without a copy."""

from __future__ import annotations

import sys
from math import prod
from typing import Any, NamedTuple

from .caching import cached
from .errors import GuardError
from .layouts import Sizes, dense_strides

_COPY = "copy it with np.ascontiguousarray(array) or tensor.contiguous()"


class Foreign(NamedTuple):
    owner: object  # keeps the bytes alive and in place
    address: int
    readonly: bool
    dtype: str  # as NumPy names it
    itemsize: int
    shape: Sizes
    strides: Sizes  # in items

    @property
    def nbytes(self) -> int:
        """From the first item to the end of the last, holes included."""
        if 0 in self.shape:
            return 0
        last = sum((n - 1) * stride for n, stride in zip(self.shape, self.strides, strict=True))
        return (last + 1) * self.itemsize

    @property
    def is_dense(self) -> bool:
        return self.nbytes == prod(self.shape) * self.itemsize


def read(array: Any) -> Foreign:
    """Refuses what oneDNN cannot describe, whatever the descriptor."""
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(array, numpy.ndarray):
        found = _from_numpy(array)
    elif numpy and isinstance(array, numpy.generic):  # a scalar's buffer hides its dtype
        found = _from_numpy(numpy.asarray(array))._replace(readonly=True)
    elif hasattr(array, "__dlpack__"):
        from . import dlpack

        found = dlpack.read(array)
    else:
        found = _from_buffer(array)
    return found._replace(strides=_checked_strides(found.shape, found.strides))


def _from_buffer(array: Any) -> Foreign:
    try:
        view = memoryview(array)
    except TypeError:
        raise TypeError(
            f"expected an array (a buffer or a DLPack object), got {type(array).__name__}"
        ) from None
    import numpy

    # The view is the owner, as the garbage collector cannot see through a NumPy array.
    found = _from_numpy(numpy.asarray(view))._replace(owner=view)
    return found._replace(dtype="uint8") if found.dtype == "bytes8" else found


def _from_numpy(array: Any) -> Foreign:
    dtype = array.dtype
    if not dtype.isnative:
        raise GuardError(
            f"the array has a foreign byte order ({dtype.str}); "
            'convert it with array.astype(array.dtype.newbyteorder("="))'
        )
    if dtype.hasobject or not dtype.itemsize:
        raise GuardError(f"an array of {dtype} holds no numbers; convert it with array.astype")
    steps = zip(array.shape, array.strides, strict=True)
    if any(n > 1 and stride % dtype.itemsize for n, stride in steps):
        raise GuardError(f"the array's strides {array.strides} are not whole items; {_COPY}")
    address, readonly = array.__array_interface__["data"]
    strides = tuple(stride // dtype.itemsize for stride in array.strides)
    return Foreign(array, address, readonly, _name_of(dtype), dtype.itemsize, array.shape, strides)


@cached
def _name_of(dtype: Any) -> str:
    return str(dtype.name)  # NumPy takes microseconds to spell it


@cached
def _checked_strides(shape: Sizes, strides: Sizes) -> Sizes:
    """Also mends the strides of axes of length 1: they are arbitrary, but kernels look at them."""
    dense = dense_strides(shape)
    if 0 in shape or all(n == 1 or a == b for n, a, b in zip(shape, strides, dense, strict=True)):
        return dense
    extents = [1]
    for stride, n in sorted(step for step in zip(strides, shape, strict=True) if step[1] > 1):
        if stride < extents[-1]:
            fault = "a negative stride" if stride < 0 else "overlapping or interleaved strides"
            raise GuardError(
                f"oneDNN cannot describe {fault if stride else 'a zero stride (a broadcast)'}: "
                f"the array has shape {list(shape)} and strides {list(strides)} in items; {_COPY}"
            )
        extents.append(stride * n)
    return tuple(
        stride if n > 1 or stride in extents else extents[-1]
        for n, stride in zip(shape, strides, strict=True)
    )

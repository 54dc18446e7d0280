"""Buffers that end where an unreadable page begins, so that an overrun crashes at once."""

import ctypes
import functools
import mmap

import numpy as np

MOST_BYTES = 1 << 20
_PROT_NONE = 0


@functools.cache
def _arena(slot):
    pages = np.frombuffer(mmap.mmap(-1, MOST_BYTES + mmap.PAGESIZE), np.uint8)
    fence = ctypes.c_void_p(pages.ctypes.data + MOST_BYTES)
    assert ctypes.CDLL(None).mprotect(fence, mmap.PAGESIZE, _PROT_NONE) == 0
    return pages[:MOST_BYTES]


def fenced(slot, nbytes):
    """Zeroed bytes. Buffers that are in use together need different slots."""
    buffer = _arena(slot)[MOST_BYTES - nbytes :]
    buffer[:] = 0
    return buffer

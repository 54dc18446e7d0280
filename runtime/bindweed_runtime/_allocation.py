"""Zeroed native memory for `Pointer.allocate`."""

import _cffi_backend

from . import _native

_HUGE_PAGE = 2 << 20
_ffi = _cffi_backend.FFI()


def zeroed(size: int, alignment: int) -> tuple[object, int]:
    """What owns the memory, and its first address that has the alignment."""
    if size >= _HUGE_PAGE:
        return _on_huge_pages(size, max(alignment, _HUGE_PAGE))
    storage = _native.export(_ffi.buffer(_ffi.new("char[]", size + alignment)))
    return storage, storage.address + -storage.address % alignment


def _on_huge_pages(size: int, alignment: int) -> tuple[object, int]:
    """Code that streams through a large block then misses the TLB far less. NumPy does the same."""
    import contextlib
    import mmap

    try:
        mapped = mmap.mmap(-1, size + alignment, flags=mmap.MAP_PRIVATE)
    except OSError:
        raise MemoryError(f"cannot allocate {size} bytes") from None
    storage = _native.export(mapped)
    skipped = -storage.address % alignment
    with contextlib.suppress(OSError):  # a kernel without huge pages
        mapped.madvise(mmap.MADV_HUGEPAGE, skipped, size)
    return storage, storage.address + skipped

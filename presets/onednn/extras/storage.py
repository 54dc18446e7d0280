"""The bytes behind a memory or a graph tensor, and what keeps them alive.

oneDNN frees the bytes that it allocated when it is given others, which would leave every view
dangling. So on a CPU it only ever borrows: a memory and its views share one `Storage`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Union

import dnnl

from . import foreign, layouts, matching
from .errors import GuardError
from .keepers import Keeper, Kept, keeper_for
from .layouts import Layout

if TYPE_CHECKING:
    from bindweed_runtime import Pointer as Pointer
else:
    Pointer = dnnl._rt.Pointer  # a standalone package has its own copy of the runtime

Owner = Union["dnnl.memory", "dnnl.graph.tensor"]  # quoted: the graph module loads late

_package = dnnl.memory._converter_.package  # type: ignore[attr-defined]


@dataclass(slots=True, eq=False)
class Storage(Kept):
    address: int
    nbytes: int
    keeper: Keeper | None
    readonly: bool = False

    @property
    def __array_interface__(self) -> dict[str, Any]:
        if not self.address:
            raise GuardError("there are no bytes to read; give them with set_data_handle(array)")
        self.lend()
        data = self.address, self.readonly
        return {"version": 3, "typestr": "|u1", "shape": (self.nbytes,), "data": data}

    def lend(self) -> None:
        if self.keeper:
            self.keeper.lend()

    def pointer(self) -> Pointer | None:
        if not self.address:
            return None
        return Pointer._over(self.address, self.nbytes, self, self.readonly)


NONE = Storage(0, 0, None)


def is_cpu(engine: dnnl.engine) -> bool:
    return engine.get_kind() is dnnl.engine.kind.cpu


def buffers_of(owner: Owner) -> list[Layout]:
    known: list[Layout] | None = owner._cell.held("buffers")
    if known:
        return known
    if isinstance(owner, dnnl.memory):
        return layouts.of_buffers(owner.get_desc())
    return [layout_of(owner)]


def layout_of(owner: Owner) -> Layout:
    known: list[Layout] | None = owner._cell.held("buffers")
    if known and len(known) == 1:  # a sparse one's buffers are not its layout
        return known[0]
    if isinstance(owner, dnnl.memory):
        return layouts.of_desc(owner.get_desc())
    return layouts.of_logical_tensor(owner.get_logical_tensor())


def furnish(owner: Owner, buffers: list[Layout], storages: list[Storage]) -> None:
    """For a new owner."""
    owner._cell.hold("buffers", buffers)
    for index, storage in enumerate(storages):
        attach(owner, index, storage)


def attach(owner: Owner, index: int, storage: Storage) -> None:
    owner._cell.hold(f"storage {index}", storage)


def attached(owner: Owner, index: int) -> Storage | None:
    storage: Storage | None = owner._cell.held(f"storage {index}")
    return storage


def of(owner: Owner, index: int = 0) -> Storage:
    if storage := attached(owner, index):
        return storage
    if layout_of(owner).kind == "host_scalar":
        raise GuardError(f"{owner!r} has no bytes to share; use get_host_scalar_value()")
    # It was made through dnnl.c, or lives on a device.
    if not is_cpu(owner.get_engine()):
        raise GuardError(f"{owner!r} is not in host memory; reorder it to a CPU engine first")
    layout = buffers_of(owner)[index]
    pointer = owner.get_data_handle(index) if index else owner.get_data_handle()  # type: ignore[call-arg]
    return _held_by(owner._cell, pointer.address, layout.reach) if pointer else NONE


def allocate(layout: Layout) -> Storage:
    """Zeroed, padding included, and aligned to a cache line as by oneDNN's own allocator."""
    nbytes = max(layout.reach, layout.bytes_for(layout.offset) + layout.size)
    if not layout.reach:  # not `size`, which some releases give as 0 for a submemory
        return NONE
    try:
        block = Pointer.allocate("uint8_t", nbytes)
    except (MemoryError, OverflowError):
        message = f"could not allocate {nbytes} bytes (out_of_memory)"
        raise dnnl.error(dnnl.status.out_of_memory, message) from None
    return _owned_by(block._window(), block.address, nbytes)


def allocated_in(holder: Owner) -> Storage:
    """What oneDNN allocated for a `holder` that will never be given other bytes."""
    found = of(holder)
    return _owned_by(holder._cell, found.address, found.nbytes)


def _owned_by(owner: object, address: int, nbytes: int) -> Storage:
    return Storage(address, nbytes, Keeper(owner, address, nbytes, is_sure=True))


def asks_to_allocate(handle: object) -> bool:
    return isinstance(handle, Pointer) and handle.address == dnnl.DNNL_MEMORY_ALLOCATE.address


def share(handle: Any, layout: Layout) -> Storage:
    """The bytes of `handle`, once it is known that `layout` may be laid over them."""
    if asks_to_allocate(handle):
        return allocate(layout)
    if handle is None:
        return NONE
    if isinstance(handle, Pointer):
        storage = _of_span(handle._window(), layout)
    elif _package.is_cdata(handle):
        storage = _of_span(_package.handles.memory_of(handle), layout)
    elif isinstance(handle, dnnl.memory) or hasattr(handle, "get_logical_tensor"):
        storage = of(handle)
    else:
        array = foreign.read(handle)
        matching.check(array, layout, is_plain_buffer=not hasattr(handle, "dtype"))
        storage = of_array(array)
    if storage.address and storage.nbytes < layout.reach:
        offset = f", from its offset of {layout.offset} elements" if layout.offset else ""
        raise GuardError(
            f"expected at least {layout.reach} bytes for dims {list(layout.dims)} of "
            f"{layout.data_type}{offset}, got {storage.nbytes}"
        )
    return storage


def of_array(array: foreign.Foreign) -> Storage:
    return _held_by(array.owner, array.address, array.nbytes, array.readonly)


def _of_span(span: Any, layout: Layout) -> Storage:
    nbytes = layout.reach if span.nbytes < 0 else span.nbytes  # no bounds: taken on trust
    return _held_by(span, span.address, nbytes, span.readonly)


def _held_by(owner: object, address: int, nbytes: int, readonly: bool = False) -> Storage:
    return Storage(address, nbytes, keeper_for(owner, address, nbytes), readonly)

"""Lends out the bytes of a memory or a graph tensor. guards/storage.hpp has put them there."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Union

import dnnl

from . import keepers, layouts
from .errors import GuardError
from .layouts import Layout

if TYPE_CHECKING:
    from bindweed_runtime import _support as _rt
else:
    _rt = dnnl._rt  # a standalone package has its own copy of the runtime

Owner = Union["dnnl.memory", "dnnl.graph.tensor"]  # quoted: the graph module loads late


def is_cpu(engine: dnnl.engine) -> bool:
    return engine.get_kind() is dnnl.engine.kind.cpu


def layout_of(owner: Owner) -> Layout:
    layout: Layout | None = owner._cell.held("layout")
    if layout is None:
        if isinstance(owner, dnnl.memory):
            layout = layouts.of_desc(owner.get_desc())
        else:
            layout = layouts.of_logical_tensor(owner.get_logical_tensor())
        owner._cell.hold("layout", layout)
    return layout


def held(owner: Owner, index: int = 0) -> _rt.Span | None:
    """None if it was made through dnnl.c, lives on a device or is a host scalar."""
    span: _rt.Span | None = owner._cell.held(f"storage {index}")
    return span


def span_of(owner: Owner, index: int = 0) -> _rt.Span:
    """It keeps the bytes, and not the owner. Its address is 0 if there are none."""
    if span := held(owner, index):
        return keepers.lend(span)
    layout = layout_of(owner)
    if layout.kind == "host_scalar":
        raise GuardError(f"{owner!r} has no bytes to share; use get_host_scalar_value()")
    if not is_cpu(owner.get_engine()):
        raise GuardError(f"{owner!r} is not in host memory; reorder it to a CPU engine first")
    pointer = owner.get_data_handle(index) if index else owner.get_data_handle()  # type: ignore[call-arg]
    if not pointer:
        return _rt.Span(0, 0, False, None)
    span = _rt.Span(pointer.address, layout.reaches[index], False, owner._cell)
    return keepers.lend(_rt.Span(span.address, span.nbytes, False, keepers.keeper_for(span)))


def as_bytes(owner: Owner, index: int = 0) -> Any:
    import numpy

    span = span_of(owner, index)
    if not span.address:
        raise GuardError("there are no bytes to read; give them with set_data_handle(array)")
    return numpy.frombuffer(memoryview(span), numpy.uint8)


def allocated_in(holder: dnnl.graph.tensor) -> _rt.Pointer | None:
    """What oneDNN allocated for a `holder` that will never be given other bytes."""
    if not (pointer := holder.get_data_handle()):
        return None
    span = _rt.Span(pointer.address, layout_of(holder).reaches[0], False, holder._cell)
    return _pointer_to(keepers.lend(span))


def get_data_handle(generated: Callable[..., Any], self: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Gives the address its bounds, and a hold on the bytes that outlasts `set_data_handle`."""
    pointer = generated(self, *args, **kwargs)
    span = held(self, operator.index(args[0] if args else kwargs.get("index", 0)))
    if pointer and span and span.address == pointer.address:
        return _pointer_to(keepers.lend(span))
    return pointer


def _pointer_to(span: _rt.Span) -> _rt.Pointer:
    return _rt.Pointer._over(span.address, span.nbytes, span.owner, span.readonly)

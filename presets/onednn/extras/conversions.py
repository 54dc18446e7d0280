"""What `memory` does beyond its C++ methods."""

from __future__ import annotations

from typing import Any

import dnnl
from dnnl import _native

from . import elements, storage
from .errors import GuardError
from .reporting import called_as, with_call

# What a constructor takes as plain bytes, though it knows the type of its items.
_PLAIN_BYTES = (dnnl._rt.Object, dnnl._rt.Pointer)  # type: ignore[attr-defined]


def from_array(cls: Any, array: Any, engine: dnnl.engine) -> Any:
    source = array
    if isinstance(array, _PLAIN_BYTES):
        if isinstance(array, dnnl.memory):
            return cls(array.get_desc(), engine, array)
        source = _with_item_type(array)
    try:
        made = _native.from_array(source, engine)
    except dnnl.error as error:
        with_call(error, "memory.from_array", {"array": array, "engine": engine})
        raise
    return made if cls is dnnl.memory else cls(made.get_desc(), engine, made)


def copy_of(cls: Any, array: Any, engine: dnnl.engine) -> Any:
    with called_as("memory.copy_of", {"array": array, "engine": engine}):
        source = _with_item_type(array) if isinstance(array, _PLAIN_BYTES) else array
        made = _native.copy_of(source, engine)
    return made if cls is dnnl.memory else cls(made.get_desc(), engine, made)


def _with_item_type(array: Any) -> Any:
    if hasattr(array, "_span_"):  # a memory or a graph tensor
        return array.__array__()
    return array if isinstance(array, _PLAIN_BYTES[0]) else array.view()


def shape_of(memory: dnnl.memory) -> tuple[int, ...]:
    layout = storage.layout_of(memory)
    return {"undef": (0,), "host_scalar": ()}.get(layout.kind, layout.dims)


def dtype_of(memory: dnnl.memory) -> Any:
    layout = storage.layout_of(memory)
    return elements.dtype_for("f32" if layout.kind == "undef" else layout.data_type)


def reordered(source: dnnl.memory, wanted: object) -> dnnl.memory:
    engine = source.get_engine()
    result = dnnl.memory(_desc_for(source, wanted), engine)
    try:
        reorder = dnnl.reorder(source, result)
    except dnnl.error:
        if not _can_copy_without_reorder(source, result):
            raise
        # Another thread may give the source other bytes meanwhile, so this holds on to them.
        held = dnnl.memory(source.get_desc(), engine, storage.as_bytes(source))
        _native.copy_without_reorder(held, result)
        return result
    stream = dnnl.stream(engine)
    reorder.execute(stream, source, result)
    stream.wait()
    return result


def _desc_for(source: dnnl.memory, wanted: object) -> dnnl.memory.desc:
    if isinstance(wanted, dnnl.memory.desc):
        return wanted
    layout = storage.layout_of(source)
    if isinstance(wanted, dnnl.memory.format_tag):
        return dnnl.memory.desc(layout.dims, dnnl.memory.data_type[layout.data_type], wanted)
    if not isinstance(wanted, dnnl.memory.data_type):
        raise TypeError(
            "memory.to() takes a memory.desc, a format_tag or a data_type, "
            f"not {type(wanted).__qualname__}"
        )
    from . import rebuilding

    found = rebuilding.dense_like(layout, wanted) if layout.kind == "blocked" else None
    if found is None:
        raise GuardError(
            f"the layout of {source!r} has no form in another type; give a memory.desc"
        )
    return found


def _can_copy_without_reorder(source: dnnl.memory, result: dnnl.memory) -> bool:
    one, other = storage.layout_of(source), storage.layout_of(result)
    return (
        hasattr(_native, "copy_without_reorder")  # from oneDNN 3 on
        and one.kind == other.kind == "blocked"
        and one.dims == other.dims
        and 0 not in one.dims
        and storage.is_cpu(source.get_engine())
    )


def to_dlpack(owner: storage.Owner, copy: bool | None, **options: Any) -> Any:
    from . import dlpack, views

    try:
        array, is_shared = views.read(owner)
    except GuardError as refusal:
        raise BufferError(str(refusal)) from None
    if not is_shared and copy is False:
        raise BufferError(f"DLPack cannot show {owner!r} without a copy; reorder it with .to(md)")
    # Asking NumPy for the copy is what marks the capsule as one.
    return dlpack.export(array, copy=copy if is_shared else True, **options)

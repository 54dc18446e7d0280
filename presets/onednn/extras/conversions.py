"""What `memory` does beyond its C++ methods."""

from __future__ import annotations

from typing import Any

import dnnl
from dnnl import _native

from . import storage
from .errors import GuardError
from .reporting import with_call

# What a constructor takes as plain bytes, though it knows the type of its items.
_PLAIN_BYTES = (dnnl._rt.Object, dnnl._rt.Pointer)  # type: ignore[attr-defined]


def from_array(cls: Any, array: Any, engine: dnnl.engine) -> Any:
    source = array
    if isinstance(array, _PLAIN_BYTES):
        if isinstance(array, dnnl.memory):
            return cls(array.get_desc(), engine, array)
        if hasattr(array, "_span_"):  # a graph tensor
            source = array.__array__()
        elif not isinstance(array, _PLAIN_BYTES[0]):
            source = array.view()
    try:
        made = _native.from_array(source, engine)
    except dnnl.error as error:
        with_call(error, "memory.from_array", {"array": array, "engine": engine})
        raise
    return made if cls is dnnl.memory else cls(made.get_desc(), engine, made)


def reordered(source: dnnl.memory, desc: dnnl.memory.desc) -> dnnl.memory:
    if not isinstance(desc, dnnl.memory.desc):
        raise TypeError(f"memory.to() takes a memory.desc, not {type(desc).__qualname__}")
    engine = source.get_engine()
    result = dnnl.memory(desc, engine)
    stream = dnnl.stream(engine)
    dnnl.reorder(source, result).execute(stream, source, result)
    stream.wait()
    return result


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

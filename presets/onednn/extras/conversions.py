"""What `memory` does beyond its C++ methods."""

from __future__ import annotations

from typing import Any

import dnnl

from . import foreign, matching, storage
from .errors import GuardError, blaming


def from_array(cls: Any, array: object, engine: dnnl.engine) -> Any:
    with blaming("array", "memory.from_array", {"array": array, "engine": engine}):
        if isinstance(array, dnnl.memory):
            return cls(array.get_desc(), engine, array)
        found = foreign.read(array.view() if isinstance(array, storage.Pointer) else array)
        md = matching.desc_for(found)
    return cls(md, engine, storage.of_array(found).pointer())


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

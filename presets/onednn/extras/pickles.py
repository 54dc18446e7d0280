"""Pickles of descriptors, memory and errors, in terms that outlast a release of oneDNN.

Stored pickles name this module's `load_*` functions and `OpaqueLayout`, `errors.GuardError`, and
`Recipe` and `Step` in `recipes`: never move them. Add a field with a default, or raise FORMAT and
keep reading the old one.
"""

from __future__ import annotations

import pickle
from typing import Any

import dnnl

from . import layouts, rebuilding, storage
from .elements import bits_of
from .errors import GuardError

FORMAT = 1
Fields = dict[str, Any]


class OpaqueLayout(GuardError, pickle.PicklingError, TypeError):
    """Also the two errors that callers of `pickle.dumps` know."""


def _check_format(version: object) -> None:
    if version != FORMAT:
        raise pickle.UnpicklingError(
            f"this pickle has format {version!r}, and this dnnl reads format {FORMAT}; upgrade dnnl"
        )


def _member(enum: Any, name: str) -> Any:
    if name not in enum.__members__:
        raise pickle.UnpicklingError(f"this release of oneDNN has no {enum.__qualname__}.{name}")
    return enum[name]


def _stored(sizes: layouts.Sizes) -> list[int | None]:
    return [None if size == dnnl.DNNL_RUNTIME_DIM_VAL else size for size in sizes]


def _loaded(sizes: list[int | None]) -> layouts.Sizes:
    return tuple(dnnl.DNNL_RUNTIME_DIM_VAL if size is None else size for size in sizes)


def reduce_desc(md: dnnl.memory.desc) -> tuple[Any, ...]:
    return load_desc, (FORMAT, _fields_of(md))


def _fields_of(md: dnnl.memory.desc) -> Fields:
    if layouts.is_empty_handle(md):
        return {"kind": "empty"}
    layout = layouts.of_desc(md)
    fields: Fields = {
        "kind": layout.kind,
        "data_type": layout.data_type,
        "dims": _stored(layout.dims),
    }
    if layout.kind == "blocked":
        fields |= {"strides": _stored(layout.strides), "padded_dims": _stored(layout.padded_dims)}
        fields |= {"blocks": list(layout.blocks), "offset": layout.offset}
    elif layout.kind == "sparse":
        encoding = md.get_sparse_encoding().name
        indexes = {"csr": (1, 2), "coo": (1,)}.get(encoding, ())
        index_types = [md.get_data_type(index).name for index in indexes]
        fields |= {"encoding": encoding, "nnz": md.get_nnz(), "index_types": index_types}
    # Only oneDNN's == sees the private fields, such as the compensation of int8 weights.
    rebuilt = _desc_from(fields)
    if rebuilt is None or rebuilt != md:
        raise OpaqueLayout(
            f"cannot pickle {md!r}: its layout is opaque, and may differ on another CPU or "
            "release; reorder to a plain layout first, with memory.to(desc)"
        )
    return fields


def load_desc(version: int, fields: Fields) -> dnnl.memory.desc:
    _check_format(version)
    md = _desc_from(fields)
    if md is None:
        raise pickle.UnpicklingError(f"this release of oneDNN cannot describe the layout {fields}")
    return md


def _desc_from(fields: Fields) -> dnnl.memory.desc | None:
    desc, kind = dnnl.memory.desc, fields["kind"]
    if kind == "empty":
        return desc([-1], dnnl.memory.data_type.f32, [1], allow_empty=True)
    if kind == "undef":
        return desc()
    dims, data_type = _loaded(fields["dims"]), _member(dnnl.memory.data_type, fields["data_type"])
    if kind == "any":
        return desc(dims, data_type, dnnl.memory.format_tag.any)
    if kind == "host_scalar" and hasattr(desc, kind):
        return desc.host_scalar(data_type)
    if kind == "sparse" and fields["encoding"] in {"csr", "coo", "packed"} & set(dir(desc)):
        index_types = [_member(dnnl.memory.data_type, name) for name in fields["index_types"]]
        sparse: dnnl.memory.desc = getattr(desc, fields["encoding"])(
            dims, data_type, fields["nnz"], *index_types
        )
        return sparse
    if kind != "blocked":
        return None
    steps = _loaded(fields["strides"]), _loaded(fields["padded_dims"])
    blocks = tuple((axis, length) for axis, length in fields["blocks"])
    layout = layouts.Layout(kind, data_type.name, dims, 0, *steps, blocks, fields["offset"])
    return rebuilding.desc_with(layout)


def reduce_memory(memory: dnnl.memory) -> tuple[Any, ...]:
    if not memory:
        return load_memory, (FORMAT, None, [])
    return load_memory, (FORMAT, _fields_of(memory.get_desc()), _contents_of(memory))


def _parts(memory: dnnl.memory) -> list[Any]:
    """Views of what is stored. A plain layout's holes are left out: they are someone else's."""
    import numpy

    parts: list[Any] = []
    layout = storage.layout_of(memory)
    for index, reach in enumerate(layout.reaches):
        if not storage.span_of(memory, index).address:
            parts.append(None)
        elif layout.is_plain and bits_of(layout.data_type) > 4:
            parts.append(numpy.asarray(memory))
        else:
            parts.append(storage.as_bytes(memory, index)[:reach])
    return parts


def _contents_of(memory: dnnl.memory) -> Any:
    if storage.layout_of(memory).kind == "host_scalar":
        return memory.get_host_scalar_value()
    return [None if part is None else part.tobytes() for part in _parts(memory)]


def load_memory(version: int, fields: Fields | None, contents: Any) -> dnnl.memory:
    _check_format(version)
    if fields is None:
        return dnnl.memory()
    md = load_desc(version, fields)
    if fields["kind"] == "host_scalar":
        return dnnl.memory(md, contents)
    return _filled(md, contents)


def duplicate(memory: dnnl.memory) -> dnnl.memory:
    """Unlike a pickle, it stays on its engine, and its layout may be opaque."""
    if not memory or storage.layout_of(memory).kind == "host_scalar":
        return load_memory(*reduce_memory(memory)[1])
    copy = dnnl.memory(memory.get_desc(), memory.get_engine())
    for index, reach in enumerate(storage.layout_of(memory).reaches):
        if storage.span_of(memory, index).address and reach:
            storage.as_bytes(copy, index)[:reach] = storage.as_bytes(memory, index)[:reach]
    return copy


def _filled(md: dnnl.memory.desc, contents: list[Any]) -> dnnl.memory:
    import numpy

    memory = dnnl.memory(md, dnnl.engine(dnnl.engine.kind.cpu, 0))
    for index, (part, data) in enumerate(zip(_parts(memory), contents, strict=True)):
        if part is None:
            continue
        if data is None:
            which = (index,) if index else ()  # older releases take no index
            memory.set_data_handle(None, *which)
        elif len(data) == part.nbytes:
            part[...] = numpy.frombuffer(data, part.dtype).reshape(part.shape)
        else:
            raise pickle.UnpicklingError(
                f"expected {part.nbytes} bytes for {md!r}, got {len(data)}"
            )
    return memory


def reduce_error(error: dnnl.error) -> tuple[Any, ...]:
    attributes = object.__getstate__(error)
    slots = attributes[1] if isinstance(attributes, tuple) else {}  # of a subclass
    state = vars(error) | slots
    # A recipe holds blobs, which only this very build of oneDNN can read.
    recipe = state.pop("_recipe", None)
    stored = recipe and (_build(), pickle.dumps(recipe))
    return load_error, (FORMAT, type(error), error.args, stored), state


def load_error(version: int, cls: type[dnnl.error], args: Any, stored: Any) -> dnnl.error:
    _check_format(version)
    error = cls.__new__(cls)
    error.args = args
    if stored and stored[0] == _build():
        vars(error)["_recipe"] = pickle.loads(stored[1])
    return error


def _build() -> tuple[object, ...]:
    version = dnnl.version()
    return version.major, version.minor, version.patch, version.hash

"""Memory descriptors from any arguments, and views of them. Small ones are then filled."""

import math

import numpy as np
from hypothesis import strategies as st
from support.layouts import make_desc, strides_for

from dnnl import memory, reorder

from .fences import MOST_BYTES, fenced
from .values import (
    ENGINE,
    STREAM,
    bytes_needed,
    changed_list,
    ints,
    layouts,
    numbers,
    pick,
    small,
    types,
)

_TAGS = [tag.name for tag in memory.format_tag]
_SPARSE = [name for name in ("csr", "coo", "packed") if hasattr(memory.desc, name)]
_STEPS = ["submemory_desc", "reshape", "permute_axes"] + ["blob"] * hasattr(memory.desc, "get_blob")
_GETTERS = [n for n in dir(memory.desc) if n.startswith("get_") or n in ("is_zero", "__repr__")]


def _perhaps_changed(draw, values, items=numbers):
    return changed_list(draw, values, items) if draw(st.booleans()) else values


def _step(draw, dims):
    name = pick(draw, _STEPS)
    if name == "blob":
        return name, draw(st.integers(0, 700)), pick(draw, [0, 1, 2, 3, 5, 16, 127, 128, 255])
    if name == "permute_axes":
        return name, _perhaps_changed(draw, list(range(len(dims)))[::-1], ints)
    if name == "reshape":
        return name, _perhaps_changed(draw, [min(abs(math.prod(dims[:2])), 2**62), *dims[2:]])
    halves = [size // 2 for size in dims]
    return name, _perhaps_changed(draw, halves), _perhaps_changed(draw, halves)


@st.composite
def cases(draw):
    dims = _perhaps_changed(draw, draw(st.lists(small, min_size=1, max_size=5)))
    how = pick(draw, ["layout", "layout", "tag", "strides", *_SPARSE])
    if how == "layout":
        rest = [draw(layouts)]
    elif how == "tag":
        rest = [pick(draw, _TAGS)]
    elif how == "strides":
        rest = [_perhaps_changed(draw, strides_for(dims, draw(layouts)))]
    else:
        rest = [draw(numbers), *(draw(types) for _ in range({"csr": 2, "coo": 1}.get(how, 0)))]
    return how, dims, draw(types), rest, [_step(draw, dims) for _ in range(pick(draw, range(3)))]


def _construct(how, dims, type_name, rest):
    data_type = memory.data_type[type_name]
    if how == "layout":
        return make_desc(dims, type_name, *rest)
    if how in _SPARSE:
        index_types = [memory.data_type[name] for name in rest[1:]]
        return getattr(memory.desc, how)(dims, data_type, rest[0], *index_types)
    return memory.desc(dims, data_type, memory.format_tag[rest[0]] if how == "tag" else rest[0])


def play(how, dims, type_name, rest, steps):
    desc = _construct(how, dims, type_name, rest)
    for name, *arguments in steps:
        if name == "blob":
            blob = bytearray(desc.get_blob())
            blob[arguments[0] % len(blob)] = arguments[1]
            desc = memory.desc(bytes(blob))
        else:
            desc = getattr(desc, name)(*arguments)
    for name in _GETTERS:
        getattr(desc, name)()

    dims = desc.get_dims()
    is_strided = desc.get_format_kind() == memory.format_kind.blocked
    if not is_strided or min(dims) < 0 or math.prod(size or 1 for size in dims) * 4 > MOST_BYTES:
        return "made"
    if bytes_needed(desc) > MOST_BYTES:
        return "made"
    source = memory.from_array(np.ones(dims, np.float32), ENGINE)
    target = memory(desc, ENGINE, fenced(0, bytes_needed(desc)).data)
    reorder(source, target).execute(STREAM, source, target)
    return "ran"

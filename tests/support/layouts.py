"""Memory descriptors from the names that the random tests give to layouts."""

import random
import string

from dnnl import memory

# Row-major layouts with another stride, which should mean nothing, for each dimension of size 1.
_IDLE_STRIDES = {"idle 1": 1, "idle 1000": 1000}


def strides_for(dims, layout):
    """For the layouts that strides can describe."""
    order = list(range(len(dims)))
    order = {
        "last": order[:1] + order[2:] + order[1:2],
        "reversed": order[::-1],
        "swapped": order[1::-1] + order[2:],  # as ntc is to tnc
        "transposed": order[:-2] + order[:-3:-1],
    }.get(layout, order)
    if layout.startswith("shuffled"):
        random.Random(layout).shuffle(order)
    strides, step = [0] * len(dims), 1
    for dim in reversed(order):
        strides[dim] = min(step, 2**63 - 1)
        step *= max(dims[dim], 1) + (layout == "gaps")
        if dims[dim] == 1:
            strides[dim] = _IDLE_STRIDES.get(layout, strides[dim])
    return strides


def make_desc(dims, type_name, layout):
    """`layout` is one of the words here, the size of a block of channels, a tag, or strides."""
    data_type, letters = memory.data_type[type_name], string.ascii_lowercase[: len(dims)]
    if not isinstance(layout, str):
        return memory.desc(dims, data_type, layout)
    if layout in memory.format_tag.__members__:
        return memory.desc(dims, data_type, memory.format_tag[layout])
    if layout == "sparse" and hasattr(memory.desc, "csr"):
        return memory.desc.csr(dims, data_type, 0, memory.data_type.s32, memory.data_type.s32)
    if layout == "part" and dims and max(dims) < 2**31:
        whole = make_desc([*dims[:-1], dims[-1] + 2], type_name, "plain")
        return whole.submemory_desc(dims, [0] * (len(dims) - 1) + [2])
    if layout.endswith(" rows"):
        whole = make_desc([dims[0] + 16, *dims[1:]], type_name, layout.removesuffix(" rows"))
        return whole.submemory_desc(dims, [16] + [0] * (len(dims) - 1))
    blocked = f"{letters.replace('b', 'B')}{layout}b"
    tag = getattr(memory.format_tag, letters if layout == "plain" else blocked, None)
    return memory.desc(dims, data_type, strides_for(dims, layout) if tag is None else tag)

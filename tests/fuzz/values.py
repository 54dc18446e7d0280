"""Strategies for the values that break things, and the objects that plain data stands for."""

import string

from hypothesis import strategies as st

import dnnl
from dnnl import memory

ENGINE = dnnl.engine(dnnl.engine.kind.cpu, 0)
STREAM = dnnl.stream(ENGINE)

SMALL = [1, 2, 0, 3, 4, 5, 7, 8, 16, 17, 33, 64]
WILD = [-1, -2, 12, 13, 2**15, 2**16, 2**31 - 1, 2**31, 2**32, 2**40, 2**62, 2**63 - 1, -(2**63)]

small = st.sampled_from(SMALL)
numbers = st.sampled_from(SMALL * 2 + WILD)
ints = st.sampled_from([value for value in SMALL + WILD if abs(value) < 2**31] + [-(2**31)])
floats = st.sampled_from(["1", "0", "-1", "0.5", "2", "1e-30", "1e30", "nan", "inf"])
types = st.sampled_from(["f32", "bf16", "f16", "s8", "u8", *memory.data_type.__members__])
layouts = st.sampled_from(["plain", "any", "last", "reversed", "gaps", "8", "16", "part"])

# Row-major layouts with another stride, which should mean nothing, for each dimension of size 1.
_IDLE_STRIDES = {"idle 1": 1, "idle 1000": 1000}


def pick(draw, options):
    """One of a list that differs from case to case. Cheaper than a new strategy."""
    return options[draw(st.integers(0, len(options) - 1))]


def changed_list(draw, values, items=numbers):
    """With one item replaced, dropped or added, or with none left."""
    how = pick(draw, ["replace"] * 4 + ["drop", "add", "clear"]) if values else "add"
    index = pick(draw, range(len(values))) if values else 0
    middle = [] if how in ("drop", "clear") else [draw(items)]
    return [] if how == "clear" else [*values[:index], *middle, *values[index + (how != "add") :]]


def strides_for(dims, layout):
    """For the layouts that strides can describe."""
    order = list(range(len(dims)))
    order = {
        "last": order[:1] + order[2:] + order[1:2],
        "reversed": order[::-1],
        "swapped": order[1::-1] + order[2:],  # as ntc is to tnc
        "transposed": order[:-2] + order[:-3:-1],
    }.get(layout, order)
    strides, step = [0] * len(dims), 1
    for dim in reversed(order):
        strides[dim] = min(step, 2**63 - 1)
        step *= max(dims[dim], 1) + (layout == "gaps")
        if dims[dim] == 1:
            strides[dim] = _IDLE_STRIDES.get(layout, strides[dim])
    return strides


def make_desc(dims, type_name, layout):
    data_type, letters = memory.data_type[type_name], string.ascii_lowercase[: len(dims)]
    if layout == "sparse" and hasattr(memory.desc, "csr"):
        return memory.desc.csr(dims, data_type, 0, memory.data_type.s32, memory.data_type.s32)
    if layout == "part" and dims and max(dims) < 2**31:
        whole = make_desc([*dims[:-1], dims[-1] + 2], type_name, "plain")
        return whole.submemory_desc(dims, [0] * (len(dims) - 1) + [2])
    if layout.endswith(" rows"):
        whole = make_desc([dims[0] + 16, *dims[1:]], type_name, layout.removesuffix(" rows"))
        return whole.submemory_desc(dims, [16] + [0] * (len(dims) - 1))
    blocked = f"{letters.replace('b', 'B')}{layout}b"
    tag = getattr(memory.format_tag, {"any": "any", "plain": letters}.get(layout, blocked), None)
    return memory.desc(dims, data_type, strides_for(dims, layout) if tag is None else tag)


def bytes_needed(desc):
    return desc.get_size() + desc.get_submemory_offset() * memory.data_type_size(
        desc.get_data_type()
    )

"""Strategies for the values that break things, and the objects that plain data stands for."""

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


def pick(draw, options):
    """One of a list that differs from case to case. Cheaper than a new strategy."""
    return options[draw(st.integers(0, len(options) - 1))]


def changed_list(draw, values, items=numbers):
    """With one item replaced, dropped or added, or with none left."""
    how = pick(draw, ["replace"] * 4 + ["drop", "add", "clear"]) if values else "add"
    index = pick(draw, range(len(values))) if values else 0
    middle = [] if how in ("drop", "clear") else [draw(items)]
    return [] if how == "clear" else [*values[:index], *middle, *values[index + (how != "add") :]]


def bytes_needed(desc):
    return desc.get_size() + desc.get_submemory_offset() * memory.data_type_size(
        desc.get_data_type()
    )

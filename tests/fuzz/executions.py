"""`execute` of each primitive with some arguments missing, exchanged or of another kind."""

import functools

from hypothesis import strategies as st
from support.executions import NAMES, execution, key_of
from support.layouts import make_desc

import dnnl
from dnnl import memory

from .fences import MOST_BYTES, fenced
from .values import (
    ENGINE,
    STREAM,
    bytes_needed,
    changed_list,
    layouts,
    pick,
    small,
    types,
)

_STRAYS = ["BIAS", "SCRATCHPAD", "WORKSPACE", "SRC_1", "ATTR_SCALES + 1", "MULTIPLE_SRC + 2"]
_MISTAKES = ["missing", "empty", "zero", "null", "read-only", "short", "alias", "desc", "desc"]
_valid = functools.cache(lambda name: execution(name, ENGINE))


def _mistake(draw, memories):
    argument = pick(draw, [*memories, *memories, *_STRAYS])
    mistake, dims = pick(draw, _MISTAKES), [4]
    if mistake == "alias":
        return argument, mistake, pick(draw, list(memories))
    if mistake != "desc":
        return argument, mistake, None
    dims = memories[argument].get_desc().get_dims() if argument in memories else dims
    dims = pick(draw, [dims, changed_list(draw, dims, small)])
    return argument, mistake, (dims, pick(draw, ["f32", draw(types)]), draw(layouts))


@st.composite
def cases(draw):
    name = pick(draw, NAMES)
    mistakes = [_mistake(draw, _valid(name).memories) for _ in range(pick(draw, [1, 1, 2, 3]))]
    return name, mistakes, draw(st.booleans())


def _substitute(slot, memories, argument, mistake, detail):
    if mistake in ("missing", "empty", "zero"):
        return {"empty": memory(), "zero": memory(memory.desc(), ENGINE)}.get(mistake)
    if mistake == "alias":
        return memories[detail]
    if mistake == "desc":
        desc = make_desc(*detail)
    else:
        desc = memories[argument].get_desc() if argument in memories else make_desc([4], "f32", "8")
    if mistake == "null":
        return memory(desc, ENGINE, None)
    size = 0 if desc.is_zero() else min(bytes_needed(desc), MOST_BYTES)
    buffer = fenced(slot, max(size - 4 * (mistake == "short"), 0))
    buffer.flags.writeable = mistake != "read-only"
    return memory(desc, ENGINE, buffer.data)


def play(name, mistakes, through_plan):
    valid = _valid(name)
    memories = dict(valid.memories)
    for slot, mistake in enumerate(mistakes):
        memories[mistake[0]] = _substitute(slot, valid.memories, *mistake)
    args = {key_of(argument): mem for argument, mem in memories.items() if mem is not None}
    before = valid.results()
    try:
        if through_plan:
            dnnl.plan(STREAM, [(valid.primitive, args)]).run()
        else:
            valid.primitive.execute(STREAM, args)
    except dnnl.error:
        assert valid.results() == before, "a refused call wrote to an output"
        raise
    return "ran"

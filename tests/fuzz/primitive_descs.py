"""Each primitive's valid arguments in a new size, type and layout, with a few of them changed.

A descriptor that is accepted must also run, if it is small, within buffers of the sizes it gives.
"""

from hypothesis import strategies as st
from support import executions

import dnnl
from dnnl import memory, query

from .attributes import attribute_arguments, draw_attributes, make_attributes
from .fences import MOST_BYTES, fenced
from .operations import from_data, is_desc, valid_arguments, with_descs
from .values import (
    ENGINE,
    STREAM,
    bytes_needed,
    changed_list,
    floats,
    ints,
    layouts,
    numbers,
    pick,
    small,
    types,
)

_KEYS = sorted(
    {getattr(dnnl, n) for n in dir(dnnl) if n.startswith("DNNL_ARG_")} & {*range(1, 256)}
)
_KEYS += [dnnl.DNNL_ARG_MULTIPLE_SRC + index for index in range(3)]


def _restyled(data, sizes, type_name, layout):
    """Changes all descriptors alike, so that most still agree."""

    def change(dims, _, usual):
        return [sizes.get(n, n) for n in dims], type_name, "any" if usual == "any" else layout

    return with_descs(data, change)


def _changed(draw, data):
    match data:
        case ("desc", dims, type_name, layout):
            field = pick(draw, ["dims", "dims", "type", "layout", "layout", "sparse"])
            dims = changed_list(draw, dims) if field == "dims" else dims
            layout = {"sparse": "sparse"}.get(field, draw(layouts) if field == "layout" else layout)
            return "desc", dims, draw(types) if field == "type" else type_name, layout
        case ("enum", str(name), _):
            members = list(getattr(dnnl, name).__members__.values())
            if name == "normalization_flags":
                return "enum", name, pick(draw, members).value | pick(draw, members).value
            return "enum", name, pick(draw, members).value
        case [tuple(first), *rest]:
            return pick(draw, [[first, *rest, first], [first], [_changed(draw, first), *rest]])
        case list():
            return changed_list(
                draw, data, floats if data and isinstance(data[0], str) else numbers
            )
        case str():
            return draw(floats)
    return data if data is None else draw(ints)


@st.composite
def cases(draw):
    name = pick(draw, executions.NAMES)
    sizes = {pick(draw, [2, 4, 4, 3, 5, 6]): draw(pick(draw, [small, small, numbers]))}
    style = sizes, pick(draw, ["f32", draw(types)]), pick(draw, ["plain", draw(layouts)])
    arguments = _restyled(valid_arguments(name), *style)
    for _ in range(pick(draw, [0, 0, 1, 1, 2])):
        index = pick(draw, range(1, len(arguments)))
        arguments[index] = _changed(draw, arguments[index])
    if "_backward" in name:
        hint = _restyled(valid_arguments(executions.forward_of(name)), *style)
        return name, arguments, hint, []
    last = [data for data in arguments if is_desc(data)][-1]
    return name, arguments, None, draw_attributes(draw, last[1])


def _largest_number(data):
    if isinstance(data, list | tuple) and data[:1] != ("enum",):
        return max(map(_largest_number, data), default=0)
    return abs(data) if isinstance(data, int) else 0


def play(name, arguments, hint, attributes):
    values = from_data(arguments)
    if hint:
        values.append(getattr(dnnl, executions.forward_of(name)).primitive_desc(*from_data(hint)))
    pd = getattr(dnnl, name).primitive_desc(*values, attr=make_attributes(attributes))
    if _largest_number(arguments) > 100 or _largest_number(attributes) > 2**13:
        return "made"

    descs = {key: pd.query_md(query.exec_arg_md, key) for key in _KEYS}
    descs = {key: desc for key, desc in descs.items() if not desc.is_zero()}
    descs |= attribute_arguments(pd, attributes)
    if any(desc.get_format_kind().name == "sparse" for desc in descs.values()):
        return "made"
    if any(bytes_needed(desc) > MOST_BYTES for desc in descs.values()):
        return "made"
    primitive = getattr(dnnl, name)(pd)
    memories = {
        key: memory(desc, ENGINE, fenced(slot, bytes_needed(desc)).data)
        for slot, (key, desc) in enumerate(descs.items())
    }
    primitive.execute(STREAM, memories)
    return "ran"

"""Each kind of graph op, alone or with others to fuse, with shapes and attributes changed."""

from hypothesis import strategies as st
from support.graphs import EXAMPLES, Layout, lt, make_op, partitions_of, typed
from support.layouts import strides_for

from dnnl.graph import logical_tensor, op, tensor

from .fences import MOST_BYTES, fenced
from .values import ENGINE, STREAM, changed_list, floats, numbers, pick, small

_TYPES = st.sampled_from(["bf16", "f16", "s8", "u8", *logical_tensor.data_type.__members__])
# Between these, compiling a normalization is valid but takes minutes: oneDNN unrolls its rows.
_LARGE = st.sampled_from([2**12, 2**15, 2**62, -1, -(2**63)])
_LAYOUTS = st.sampled_from(["plain", "last", "reversed", "gaps", "any", "open"])
_FOLLOWERS = ["ReLU", "Add", "Multiply", "BiasAdd", "Quantize", "StaticTranspose", "StaticReshape"]
_OPTIONS = {
    "auto_pad": ["VALID", "SAME_UPPER", "SAME_LOWER"],
    "auto_broadcast": ["none"],
    "data_format": ["NCX"],
    "weights_format": ["OIX", "XIO", "IOX", "XOI"],
    "rounding_type": ["ceil"],
    "qtype": ["per_tensor", "per_channel", "per_group", "other"],
    "mode": ["linear", "bilinear", "trilinear", "other"],
    "output_padding": [[1, 1], [1], [9, 9]],
    "sizes": [[3, 3], [3]],
    **{name: [True, False] for name in ["keep_stats", "use_affine", "transpose_a", "use_dst"]},
    **{name: [-1, 0, 2, 9] for name in ["axis", "begin_norm_axis", "groups"]},
}


def _changed_tensor(draw, dims, type_name, layout):
    field = pick(draw, ["dims", "dims", "type", "layout"])
    return (
        changed_list(draw, dims) if field == "dims" else dims,
        draw(_TYPES) if field == "type" else type_name,
        draw(_LAYOUTS) if field == "layout" else layout,
    )


def _changed_attribute(draw, name, value):
    if name in _OPTIONS and not isinstance(value, int):
        return pick(draw, _OPTIONS[name])
    if isinstance(value, list):
        return changed_list(draw, value, floats if name == "scales" else numbers)
    if isinstance(value, bool):
        return not value
    return draw(numbers) if isinstance(value, int) else pick(draw, [0.0, -1.0, 1e30])


@st.composite
def cases(draw):
    kind = pick(draw, list(EXAMPLES))
    *sides, attributes = EXAMPLES[kind]
    sizes = {pick(draw, [2, 3, 4, 6]): draw(pick(draw, [small, small, _LARGE]))}
    layout, start = pick(draw, ["plain", draw(_LAYOUTS)]), pick(draw, [0, 0, 0, 1, 2, 4])
    inputs, outputs = (
        [
            (
                [sizes.get(size, size) for size in dims[start * (len(dims) == 4) :]],
                type_name,
                layout,
            )
            for dims, type_name in map(typed, side)
        ]
        for side in sides
    )
    if draw(st.booleans()):
        outputs = [(dims, type_name, "open") for dims, type_name, _ in outputs]
    attributes = dict(attributes)
    for _ in range(pick(draw, [0, 1, 1, 2])):
        side = pick(draw, [inputs, inputs, outputs, attributes, attributes])
        if side is attributes:
            name = pick(draw, [*attributes, *attributes, *_OPTIONS])
            attributes[name] = _changed_attribute(draw, name, attributes.get(name))
        elif side and pick(draw, range(6)) == 5:
            side.pop()
        elif side:
            index = pick(draw, range(len(side)))
            side[index] = _changed_tensor(draw, *side[index])
    dims = outputs[0][0] if outputs else []
    followers = [
        (pick(draw, _FOLLOWERS), pick(draw, [dims, dims[-1:], changed_list(draw, dims, small)]))
        for _ in range(pick(draw, [0, 0, 1, 2]))
    ]
    return kind, inputs, outputs, attributes, followers


def _logical(tid, dims, type_name, layout):
    if layout == "any":
        return logical_tensor(tid, logical_tensor.data_type[type_name], dims, Layout.any)
    if layout == "open":
        return lt(tid, None, type_name)
    return lt(tid, dims, type_name, strides_for(dims, layout))


def _follower(op_id, kind, dims, source):
    attributes = {
        "Quantize": {"qtype": "per_tensor", "scales": [0.5], "zps": [1]},
        "StaticTranspose": {"order": list(range(len(dims)))[::-1]},
        "StaticReshape": {"shape": dims, "special_zero": False},
    }.get(kind, {})
    inputs = [source] + [lt(30 + op_id, dims)] * (kind in ("Add", "Multiply", "BiasAdd"))
    result = lt(40 + op_id, None, "s8" if kind == "Quantize" else source.get_data_type().name)
    return make_op(op_id, kind, inputs, [result], **attributes), result


def _run(compiled, sides, attributes):
    sides = [[compiled.query_logical_tensor(each.get_id()) for each in side] for side in sides]
    sizes = {each.get_id(): each.get_mem_size() for side in sides for each in side}
    is_slow = max(attributes.get("kernel", [0])) > 100
    if is_slow or max(sizes.values()) > MOST_BYTES:
        return "made"
    buffers = {tid: fenced(slot, size).data for slot, (tid, size) in enumerate(sizes.items())}
    tensors = [[tensor(each, ENGINE, buffers[each.get_id()]) for each in side] for side in sides]
    compiled.execute(STREAM, *tensors)
    return "ran"


def play(kind, inputs, outputs, attributes, followers):
    inputs = [_logical(tid, *each) for tid, each in enumerate(inputs)]
    outputs = [_logical(tid, *each) for tid, each in enumerate(outputs, 10)]
    if "scales" in attributes:
        attributes = attributes | {"scales": [float(each) for each in attributes["scales"]]}
    attributes = {name: value for name, value in attributes.items() if name in op.attr.__members__}
    ops, results = [make_op(0, kind, inputs, outputs, **attributes)], outputs[:1]
    for op_id, follower in enumerate(followers if outputs else [], 1):
        made, results[0] = _follower(op_id, *follower, results[0])
        ops.append(made)

    known, outcome = {}, "unsupported"
    for part in partitions_of(*ops):
        if not part.is_supported():
            break
        sides = [[known.get(each.get_id(), each) for each in part.get_input_ports()]]
        sides.append(part.get_output_ports())
        compiled = part.compile(*sides, ENGINE)
        known |= {each.get_id(): compiled.query_logical_tensor(each.get_id()) for each in sides[1]}
        outcome = _run(compiled, sides, attributes)
    return outcome

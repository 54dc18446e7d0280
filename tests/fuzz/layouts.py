"""A valid primitive with its tensors in any layouts, which must give the row-major result.

oneDNN may have no implementation for a case. No guard may refuse one.
"""

import numpy as np
from hypothesis import strategies as st
from support.descs import OPERAND
from support.executions import NAMES, forward_of, is_rnn, key_of
from support.tensors import attributes, valid_use

import dnnl
from dnnl import algorithm, memory, query

from .fences import fenced
from .operations import VALID, from_data, is_desc, valid_arguments, with_descs
from .values import ENGINE, STREAM, bytes_needed, pick

_LAYOUTS = ["plain", "last", "reversed", "swapped", "transposed", "gaps", "8", "16", "part", "any"]
_LAYOUTS += ["idle 1", "idle 1000"] + [f"{whole} rows" for whole in ("plain", "last", "16")]
_OF_ANY_RANK = (
    "batch",
    "binary",
    "concat",
    "eltwise",
    "layer",
    "prelu",
    "reduction",
    "softmax",
    "sum",
)
_ONE_WAY = "enum", "rnn_direction", dnnl.rnn_direction.unidirectional_left2right.value
_BOTH_WAYS = "enum", "rnn_direction", dnnl.rnn_direction.bidirectional_sum.value


def _draw_sizes(draw, name):
    """What takes the place of each size in the valid arguments."""
    batch, channels = pick(draw, [2, 1, 1, 3, 0]), pick(draw, [4, 4, 1, 2, 16, 18])
    if "resampling" in name:
        return {2: batch, 4: channels, 6: pick(draw, [6, 1, 1]), 3: pick(draw, [3, 1])}
    if name == "concat":
        return {2: batch, 4: channels, 8: 2 * channels, 6: pick(draw, [6, 1])}
    if "convolution" in name:
        return {2: batch, 4: channels, 6: pick(draw, [6, 1])}
    if "pooling" in name:
        return {2: batch, 4: channels} | pick(draw, [{}, {6: 2, 3: 1}])
    if "lstm" in name:  # which has four gates
        return {2: batch, 3: pick(draw, [3, 1])}
    if "gru" in name:  # which has three, and a fourth bias if linear before reset
        return {2: batch} | ({} if "lbr" in name else {4: channels})
    return {2: batch, 4: channels, 6: pick(draw, [6, 1]), **{n: pick(draw, [n, 1]) for n in (3, 5)}}


def _draw_type(draw, name):
    takes_integers = not is_rnn(name) and "_backward" not in name
    return pick(draw, ["f32", "f32", "bf16", *["s8", "u8"] * takes_integers])


def _broadcast(draw, dims, type_name, layout):
    return "desc", [pick(draw, [size, size, 1]) for size in dims], type_name, layout


@st.composite
def cases(draw):
    name = pick(draw, [*NAMES, "binary", "matmul", "matmul"])
    sizes, type_name = _draw_sizes(draw, name), _draw_type(draw, name)
    layouts = [pick(draw, _LAYOUTS) for _ in range(pick(draw, [1, 2, 2]))]
    batch = pick(draw, [[], [2], [1], [3, 2], [1, 2]]) * (name == "matmul")
    rank = pick(draw, [2, 3, 4, 4]) if name.startswith(_OF_ANY_RANK) else None
    height = pick(draw, [None, None, 1]) if rank else None
    stack = [pick(draw, [1, 2]), pick(draw, [1, 2])] if is_rnn(name) else None  # layers, directions

    def change(dims, _, usual):
        layout = "any" if usual == "any" else pick(draw, layouts)
        is_rnn_bias = is_rnn(name) and len(dims) == 4 and dims[2] != 2
        dims = batch + [sizes.get(size, size) for size in dims[:rank]]
        if height and len(dims) == 4:
            dims[2] = height
        if stack and len(dims) >= 4:
            dims[:2] = stack
        return dims, "f32" if is_rnn_bias else type_name, layout

    def arguments_of(primitive):
        values = with_descs(valid_arguments(primitive), change)
        return [_BOTH_WAYS if value == _ONE_WAY and stack[1] == 2 else value for value in values]

    arguments = arguments_of(name)
    if name == "binary":
        arguments[3] = _broadcast(draw, *arguments[3][1:])
    if "_backward" in name:
        return name, arguments, arguments_of(forward_of(name)), None
    post_op = None if is_rnn(name) else pick(draw, [None, None, "sum", "binary", "binary"])
    if post_op == "binary":
        dst = [data for data in arguments if is_desc(data)][-1][1]
        post_op = _broadcast(draw, dst, "f32", pick(draw, [*layouts, "plain"]))
    return name, arguments, None, post_op


def _attributes(post_op):
    if is_desc(post_op):
        return attributes(("binary", algorithm.binary_add, from_data(post_op)))
    return attributes(("sum",)) if post_op else attributes()


def _filled(desc, key, slot):
    """The same values for any layout, and exact in every type."""
    if desc.get_format_kind() == memory.format_kind.any:
        raise dnnl.error(dnnl.status.unimplemented, "a backward pass chooses no layout for data")
    mem = memory(desc, ENGINE, fenced(slot, bytes_needed(desc)).data)
    is_integer = desc.get_data_type().name in ("s8", "u8")
    values = np.random.default_rng(key).integers(1, 4 if is_integer else 64, desc.get_dims())
    if is_integer and key == dnnl.DNNL_ARG_WEIGHTS:
        values = values // 2 * 2  # as kernels without VNNI halve them
    if values.size:
        source = memory.from_array(np.float32(values / (1 if is_integer else 64)), ENGINE)
        dnnl.reorder(source, mem).execute(STREAM, source, mem)
    return mem


def _run(name, arguments, hint, post_op):
    """Gives the descriptor, and all arguments after the call."""
    values, args, first_slot = from_data(arguments), {}, 0
    if hint:
        forward_pd, forward_args = _run(forward_of(name), hint, None, None)
        values.append(forward_pd)
        first_slot = len(forward_args)
    pd = getattr(dnnl, name).primitive_desc(*values, attr=_attributes(post_op))
    keys = [key_of(each) for names in VALID[name][1:] for each in names.split(",")]
    for slot, key in enumerate(keys + [OPERAND] * is_desc(post_op), first_slot):
        args[key] = _filled(pd.query_md(query.exec_arg_md, key), key, slot)
    if not pd.workspace_desc().is_zero():
        key = dnnl.DNNL_ARG_WORKSPACE
        if hint and key not in forward_args:
            # oneDNN's cache of LRNs ignores the hint, whose layouts may differ here.
            raise dnnl.error(dnnl.status.unimplemented, "the forward pass has no workspace")
        args[key] = forward_args[key] if hint else memory(pd.workspace_desc(), ENGINE)
    getattr(dnnl, name)(pd).execute(STREAM, args)
    return pd, args


def _results(name, *case):
    args = _run(name, *case)[1]
    outputs = {each: args[key_of(each)] for each in VALID[name][2].split(",")}
    return {each: np.asarray(mem).astype(np.float32) for each, mem in outputs.items()}


def _row_major(dims, type_name, layout):
    return dims, type_name, "any" if layout == "any" else "plain"


def play(*case):
    with valid_use():
        results = _results(*case)
        expected = _results(*with_descs(list(case), _row_major))
    is_exact = all(data[2] == "f32" for data in case[1] if is_desc(data))
    is_integer = any(data[2] in ("s8", "u8") for data in case[1] if is_desc(data))
    for name, result in results.items():
        margin = (1e-3 if is_exact else 0.03) * np.abs(expected[name]).max(initial=1) + is_integer
        np.testing.assert_allclose(result, expected[name], rtol=0, atol=margin, err_msg=name)
    return "ran"

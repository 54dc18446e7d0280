"""The ops that patterns fuse before and after their main one."""

from .operations import BINARY, UNARY

_POST_OPS = [kind for kind in UNARY if kind not in ("Pow", "Reciprocal")]


def unary_attributes(draft, kind):
    return {
        "Clamp": {"min": draft.number(-1.5, 0), "max": draft.number(0.1, 1.5)},
        "Elu": {"alpha": draft.number(0.1, 2)},
        "GELU": draft.some(mode=draft.pick("gelu_erf", "gelu_tanh")),
        "HardSigmoid": {"alpha": draft.number(0.1, 1), "beta": draft.number(0.1, 0.9)},
        "LeakyReLU": {"alpha": draft.number(-1, 1)},
        "SoftPlus": draft.some(beta=draft.pick(-1, 1) * draft.number(0.3, 3)),
    }.get(kind, {})


def unary(draft, x):
    if draft.chance(0.08):
        return draft.op("Multiply", draft.random.sample([x, draft.op("Sigmoid", [x])], 2))
    kind = draft.pick(*_POST_OPS)
    return draft.op(kind, [x], **unary_attributes(draft, kind))


def binary(draft, x, is_quantized=False):
    """The other operand is on either side, and now and then the larger of the two."""
    kind, dims = draft.pick("Add", "Add", *BINARY), draft.dims(x)
    if draft.is_small and dims and draft.chance(0.05):
        grown = [3 if size == 1 else size for size in dims]
        result = draft.tensor(draft.type_of(x), [2] * (len(dims) < 4 and draft.chance(0.3)) + grown)
    else:
        result = draft.like(x)
    shape = draft.broadcast(dims) if dims == draft.dims(result) else draft.dims(result)
    if is_quantized and kind == "Add" and draft.chance(0.7):
        integers = draft.operand(result, draft.pick("s8", "u8"), shape)
        other = cast(draft, dequantize(draft, integers), draft.type_of(x))
    elif draft.chance(0.05) and draft.type_of(x) == "f32" and dims and dims == draft.dims(result):
        other = draft.scalar("f32", "sign")
    else:
        other = draft.operand(result, "f32" if draft.chance(0.1) else None, shape, data="sign")
    inputs = [other, x] if draft.chance(0.25) else [x, other]
    is_plain = draft.dims(x) == draft.dims(other) and draft.is_small and draft.chance(0.3)
    return draft.op(kind, inputs, [result], **({"auto_broadcast": "none"} if is_plain else {}))


def dropout(draft, x):
    """Which elements it drops depends on their layout."""
    draft.keep_row_major()
    kind = draft.pick(None, "host_scalar")
    inputs = [
        draft.tensor(of, [] if kind else [1], data=data, property=kind)
        for of, data in [("s64", (1, 1e9)), ("s64", (1, 1e9)), ("f32", (0.1, 0.7))]
    ]
    return draft.op("Dropout", [x, *inputs])


def post_ops(draft, x, is_quantized=False):
    for _ in range(draft.pick(0, 0, 1, 1, 1, 2, 2, 3)):
        x = binary(draft, x, is_quantized) if draft.chance(0.65) else unary(draft, x)
    return x


def cast(draft, x, type_name):
    return (
        x
        if draft.type_of(x) == type_name
        else draft.op("TypeCast", [x], [draft.like(x, type_name)])
    )


def _table(draft, tid, type_name, axis, scale, middle):
    """The attributes of a static Quantize or Dequantize. By default, most are per tensor."""
    dims = draft.dims(tid)
    if axis == "any":
        axis = draft.axis(len(dims)) if dims and draft.chance(0.15) else None
    if axis is not None and axis % len(dims) == draft.repeat_of(tid):
        axis = None
    count = 1 if axis is None else dims[axis]
    table = {"scales": [scale * draft.number(0.5, 2) for _ in range(count)]}
    if axis is not None:
        table |= {"qtype": "per_channel", "axis": axis}
    if type_name in ("s8", "u8") and (middle or draft.chance(0.8)):
        spread = draft.pick(0, 10)
        table["zps"] = [middle + draft.random.randint(-spread, spread) for _ in range(count)]
    return table


def _middle(draft, type_name):
    return draft.pick(0, 100, 128) if type_name == "u8" else 0


def dequantize(draft, x, axis="any", scale=1 / 64):
    type_name = draft.type_of(x)
    scale = scale if type_name in ("s8", "u8") else 1
    table = _table(draft, x, type_name, axis, scale, _middle(draft, type_name))
    return draft.op("Dequantize", [x], [draft.like(x, "f32")], **table)


def quantize(draft, x, type_name=None, axis="any", scale=1 / 16):
    type_name = type_name or draft.pick("s8", "u8")
    table = _table(draft, x, type_name, axis, scale, _middle(draft, type_name))
    return draft.op("Quantize", [cast(draft, x, "f32")], [draft.like(x, type_name)], **table)


def _dynamic_table(draft, x, type_name, scale_type, qtype, axis):
    """The further inputs and the attributes of a DynamicQuantize or DynamicDequantize."""
    dims, attributes = draft.dims(x), {"qtype": qtype}
    shape = [1]
    if qtype == "per_channel":
        shape, attributes["axis"] = [dims[axis]], axis
    elif qtype == "per_group":
        groups = [1] * len(dims)
        for each in [axis] if draft.chance(0.8) else [-1, -2]:
            groups[each] = draft.pick(
                *(n for n in (1, 2, 4, 16, 32, dims[each]) if dims[each] % n == 0)
            )
        shape = [size // group for size, group in zip(dims, groups, strict=True)]
        attributes["group_shape"] = groups
    scale = 1 / 4 if type_name in ("s4", "u4") else 1 / 32
    inputs = [draft.tensor(scale_type, shape, data=(scale / 2, 2 * scale))]
    if draft.chance(0.6):
        of = draft.pick(type_name, type_name, "s32", "s8", "u8")
        inputs.append(draft.tensor(of, shape, data=(0 if of[0] == "u" else -7, 7)))
    return inputs, attributes


def dequantize_dynamically(draft, x, type_name, qtype, axis):
    inputs, attributes = _dynamic_table(draft, x, draft.type_of(x), type_name, qtype, axis)
    return draft.op("DynamicDequantize", [x, *inputs], [draft.like(x, type_name)], **attributes)


def quantize_dynamically(draft, x, type_name, qtype, axis):
    inputs, attributes = _dynamic_table(draft, x, type_name, "f32", qtype, axis)
    return draft.op("DynamicQuantize", [x, *inputs], [draft.like(x, type_name)], **attributes)


def int8_source(draft, dims, repeat=None):
    """Without VNNI a gemm may add 128 to the weights, and two products must still fit 16 bits."""
    type_name = draft.pick("s8", "u8")
    x = draft.tensor(
        type_name, dims, repeat=repeat, data=(-100, 100) if type_name == "s8" else None
    )
    return cast(draft, dequantize(draft, x), draft.float_type)


def int8_weights(draft, dims, channel_axis, type_name="s8"):
    """`channel_axis` is that of the result's channels, along which scales usually run."""
    kind = draft.pick(None, "constant")
    axis = draft.pick(None, channel_axis, channel_axis, channel_axis - len(dims), "any")
    if type_name == "s8" and draft.chance(0.1):
        floats = draft.tensor("f32", dims, data="even", property=kind)
        integers = draft.op("Quantize", [floats], [draft.like(floats, "s8")], scales=[0.5], zps=[0])
    else:
        integers = draft.tensor(type_name, dims, data="even", property=kind)
    return cast(draft, dequantize(draft, integers, axis), draft.float_type)


def conclude(draft, x, is_quantized=False):
    """Adds post-ops, and perhaps a change of type."""
    x = post_ops(draft, x, is_quantized)
    if draft.chance(0.6 if is_quantized else 0.08):
        return quantize(draft, x)
    if draft.chance(0.08):
        return cast(draft, x, "bf16" if draft.type_of(x) == "f32" else "f32")
    return x

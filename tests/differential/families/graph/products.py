"""MatMul, attention and the gated MLP."""

from . import epilogues
from .rearranging import reshape, transpose
from .trial import Family


def _matrix_dims(batch, rows, columns, is_transposed):
    return [*batch, columns, rows] if is_transposed else [*batch, rows, columns]


def _compressed(draft, dims, grouped_axis):
    """Integers that a DynamicDequantize turns into the case's float type."""
    draft.settings["fpmath"] = "strict" if draft.float_type == "f32" else draft.float_type
    is_even = dims[-1] % 2 == 0
    x = draft.tensor(draft.pick("s8", "u8", *["s4", "u4"] * is_even), dims)
    qtype = draft.pick("per_tensor", "per_channel", *["per_group"] * 2 * (len(dims) > 1))
    axis = grouped_axis if qtype == "per_group" else draft.axis(len(dims))
    return epilogues.dequantize_dynamically(draft, x, draft.float_type, qtype, axis)


def _matmul_shapes(draft, transposes):
    """The dimensions of both factors and of the product."""
    batch = draft.shape(0, 3, 12) if draft.is_small else [2, *draft.shape(0, 1, 4)]
    rows, columns, depth = draft.size(), draft.size(), draft.pick(draft.size(), 64)
    left, right = list(batch), draft.pick(batch, [], draft.broadcast(batch))
    if draft.is_small and draft.chance(0.15):
        left, right = right, left
    elif not draft.is_small:
        right = [1, *batch[1:]] if right else []
    a = _matrix_dims(left, rows, depth, transposes.get("transpose_a"))
    b = _matrix_dims(right, depth, columns, transposes.get("transpose_b"))
    vector = draft.pick(*[None] * 10, "a", "b", "both") if draft.is_small else None
    return {
        None: (a, b, [*batch, rows, columns]),
        "a": ([depth], b, [*right, columns]),
        "b": (a, [depth], [*left, rows]),
        "both": ([depth], [depth], []),
    }[vector]


def _matmul(draft):
    attributes = draft.some(transpose_a=draft.chance(0.3), transpose_b=draft.chance(0.5))
    a, b, c = _matmul_shapes(draft, attributes)
    of, how = draft.float_type, draft.pick(*["float"] * 5, *["int8"] * 3, "compressed", "fp8")
    columns_axis = max(len(b) - 1 - attributes.get("transpose_b", False), 0)
    if how == "int8":
        weights_type = draft.pick("s8", "s8", "s8", "u8")
        inputs = [
            epilogues.int8_source(draft, a, repeat=0),
            epilogues.int8_weights(draft, b, columns_axis, weights_type),
        ]
    elif how == "fp8":
        of, small = "f32", draft.pick("f8_e4m3", "f8_e5m2")
        inputs = [
            epilogues.dequantize(draft, each)
            for each in (draft.tensor(small, a, repeat=0), draft.tensor(small, b))
        ]
    elif how == "compressed":
        inputs = [
            draft.tensor(of, a, repeat=0),
            _compressed(draft, b, -1 if attributes.get("transpose_b") else -2),
        ]
    else:
        weights = draft.tensor(of, b, data=(-0.5, 0.5), property=draft.pick(None, "constant"))
        inputs = [draft.tensor(of, a, repeat=0), weights]
    y = draft.tensor("f32" if draft.chance(0.15) else of, c, repeat=0)
    bias = draft.pick(None, None, "input", "input", "op" if len(c) > 1 else None)
    if bias == "input":
        inputs.append(draft.operand(y, of, draft.pick(c[-1:], draft.broadcast(c))))
    if draft.chance(0.05):
        attributes["accumulation_mode"] = draft.pick("strict", "f32")
    draft.op("MatMul", inputs, [y], **attributes)
    if bias == "op":
        layout = draft.some(data_format=draft.pick("NCX", "NXC"))
        channels = c[1 if layout.get("data_format") == "NCX" else -1]
        y = draft.op("BiasAdd", [y, draft.tensor(draft.type_of(y), [channels])], **layout)
    ending = draft.pick(*["post-ops"] * 8, "select", "transpose", "dropout")
    if ending == "select" and c:
        _select(draft, epilogues.post_ops(draft, y))
    elif ending == "dropout" and how == "float" and bias != "op" and draft.is_small:
        epilogues.dropout(draft, y)
    elif ending == "transpose" and len(c) > 2:
        y = transpose(draft, y, [0, 2, 1, *range(3, len(c))])
        y = (
            draft.op("Reorder", [y])
            if draft.chance(0.5)
            else reshape(draft, y, [*draft.dims(y)[:-2], draft.dims(y)[-2] * draft.dims(y)[-1]])
        )
        if how == "int8":
            epilogues.quantize(draft, y)
    else:
        epilogues.conclude(draft, y, how == "int8")


def _select(draft, x, fill=None):
    other = draft.operand(x, dims=fill and [1], data=fill)
    inputs = [draft.operand(x, "boolean"), *draft.random.sample([x, other], 2)]
    return draft.op("Select", inputs, [draft.like(x)])


def _causal_mask(draft, scores):
    rows, columns = (
        draft.op("GenIndex", [scores], [draft.like(scores, "s32")], axis=a) for a in (-2, -1)
    )
    if draft.chance(0.4):  # aligned to the last row
        for kind, length in zip(("Add", "Subtract"), draft.dims(scores)[:-3:-1], strict=True):
            rows = draft.op(kind, [rows, draft.scalar("s32", [length])])
    is_seen = draft.op("GreaterEqual", [rows, columns], [draft.like(scores, "boolean")])
    lowest = draft.scalar(draft.type_of(scores), [-30000.0])
    return draft.op("Select", [is_seen, scores, lowest], [draft.like(scores)])


def _attention_weights(draft, scores):
    if draft.chance(0.8):
        scale = draft.scalar(draft.pick(draft.float_type, draft.type_of(scores)), (0.5, 2))
        scores = draft.op(draft.pick("Multiply", "Divide"), [scores, scale])
    mask = draft.pick(None, "add", "add", "select", "causal")
    if mask == "add":
        operand = draft.operand(
            scores, draft.pick(None, draft.float_type), data=draft.pick("mask", None)
        )
        scores = draft.op("Add", [scores, operand])
    elif mask == "select":
        scores = _select(draft, scores, (-30, -20))
    elif mask == "causal":
        scores = _causal_mask(draft, scores)
    if draft.chance(0.1):  # soft capping
        scores = draft.op(
            "Multiply", [draft.op("Tanh", [scores]), draft.scalar(draft.type_of(scores), (2, 4))]
        )
    outputs, kept = [draft.like(scores, draft.float_type)], draft.dims(scores)
    axis = draft.pick(*[-1, len(kept) - 1] * 6, -2)
    kept[axis] = 1
    if draft.chance(0.1):
        outputs.append(draft.tensor("f32", kept, repeat=0))
    mode = {"mode": "inf_as_zero"} if draft.chance(0.3) else {}
    return draft.op("SoftMax", [scores], outputs, axis=axis, **mode)


def _attention(draft):
    of, how = draft.float_type, draft.pick(*["float"] * 4, "int8", *["compressed"] * draft.is_small)
    size, heads = draft.pick(1, 2, 3) if draft.is_small else 2, draft.pick(1, 2, 4, 6)
    batch, shared = draft.pick(
        *[([size, heads], [size, heads])] * 4,
        ([size, heads], [size, 1]),
        ([size, heads, 2], [size, heads, 1]),
        ([size * heads], [size * heads]),
    )
    queries, keys, depth = draft.size(), draft.size(), draft.pick(4, 16, 32)
    width, is_transposed = draft.pick(depth, depth, 6), draft.chance(0.6)

    def source(dims, grouped_axis=None):
        if how == "int8" and grouped_axis:
            integers = draft.tensor("s8", dims, data="even", repeat=0)
            return epilogues.cast(draft, epilogues.dequantize(draft, integers), of)
        if how == "int8":
            return epilogues.int8_source(draft, dims, repeat=0)
        if how == "compressed" and grouped_axis and draft.chance(0.7):
            return _compressed(draft, dims, grouped_axis)
        return draft.tensor(of, dims, data=(-1, 1), repeat=0)

    query = source([*batch, queries, depth])
    key = source(_matrix_dims(shared, depth, keys, is_transposed), -1 if is_transposed else -2)
    scores = draft.tensor(draft.pick("f32", "f32", of), [*batch, queries, keys], repeat=0)
    draft.op("MatMul", [query, key], [scores], transpose_b=is_transposed)
    weights = _attention_weights(draft, scores)
    if how == "int8":
        integers = epilogues.quantize(draft, weights, None, None, 1 / 200)
        table = draft.ops[-1][3]
        weights = epilogues.cast(
            draft, draft.op("Dequantize", [integers], [draft.like(integers, "f32")], **table), of
        )
    y = draft.tensor(of, [*batch, queries, width], repeat=0)
    draft.op("MatMul", [weights, source([*shared, keys, width], -1)], [y])
    if len(batch) == 2 and draft.chance(0.3):
        y = transpose(draft, y, [0, 2, 1, 3])
        y = (
            draft.op("Reorder", [y])
            if draft.chance(0.5)
            else reshape(draft, y, [size, queries, heads * width])
        )
    if how == "int8" and draft.chance(0.7):
        epilogues.quantize(draft, y, scale=1 / 128)


def _attention_backward(draft):
    """The gradients of the query, the key and the value, from the statistics of the softmax."""
    of, batch = draft.float_type, [draft.pick(2, 3), draft.pick(1, 2, 4)]
    queries, keys, depth = draft.size(), draft.size(), draft.pick(4, 16)

    def matrices(rows, columns, type_name=of, **options):
        return draft.tensor(type_name, [*batch, rows, columns], repeat=0, **options)

    def product(a, b, result, **transposes):
        return draft.op("MatMul", [a, b], [result], **transposes)

    query, slope = (matrices(queries, depth, data=(-1, 1)) for _ in range(2))
    key, value = (matrices(keys, depth, data=(-1, 1)) for _ in range(2))
    scale, scaling = draft.tensor(of, [1], data=(0.5, 1.5)), draft.pick("Multiply", "Divide")
    scores = product(query, key, matrices(queries, keys, "f32"), transpose_b=True)
    scores = draft.op(scaling, [scores, scale])
    if draft.chance(0.5):
        scores = draft.op("Add", [scores, draft.operand(scores, of)])
    statistics = matrices(queries, 1, "f32", data=(2, 4))
    weights = draft.op("Exp", [draft.op("Subtract", [scores, statistics])])
    product(epilogues.cast(draft, weights, of), slope, draft.like(value), transpose_a=True)
    by_weights = product(slope, value, draft.like(weights), transpose_b=True)
    by_scores = draft.op("SoftMaxBackward", [by_weights, weights], axis=-1)
    by_scores = epilogues.cast(draft, draft.op(scaling, [by_scores, scale]), of)
    product(by_scores, key, draft.like(query))
    product(by_scores, query, draft.like(key), transpose_a=True)


def _gated_mlp(draft):
    of, is_compressed = draft.float_type, draft.chance(0.3)
    rows = draft.shape(1, 2, 40) if draft.is_small else [2, 8]
    outer, inner = (draft.pick(32, 64) if is_compressed else draft.size() for _ in range(2))

    def layer(x, columns, type_name):
        dims = [draft.dims(x)[-1], columns]
        weights = (
            _compressed(draft, dims, -2)
            if is_compressed
            else draft.tensor(of, dims, data=(-0.5, 0.5))
        )
        return draft.op(
            "MatMul", [x, weights], [draft.tensor(type_name, [*rows, columns], repeat=0)]
        )

    x, middle = draft.tensor(of, [*rows, outer], data=(-1, 1), repeat=0), draft.pick("f32", of)
    gate, up = layer(x, inner, middle), layer(x, inner, middle)
    if draft.chance(0.4):
        gate = draft.op("Multiply", [gate, draft.op("Sigmoid", [gate])])
    elif draft.chance(0.8):
        gate = epilogues.unary(draft, gate)
    kind = draft.pick("Multiply", "Multiply", "Add", "Subtract", "Maximum")
    layer(epilogues.cast(draft, draft.op(kind, draft.random.sample([gate, up], 2)), of), outer, of)


GRAPH_MATMUL = Family(_matmul)
GRAPH_ATTENTION = Family(
    lambda draft: (_attention if draft.chance(0.9) else _attention_backward)(draft)
)
GRAPH_GATED_MLP = Family(_gated_mlp)

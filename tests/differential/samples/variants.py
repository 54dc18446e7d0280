"""More forms of faults whose samples show only one. Each has an instruction set and a case."""

from . import graph_cases as graph
from .cases import (
    adding,
    binary,
    case,
    changed,
    convolution,
    inner_product,
    matmul,
    reorder,
    t,
    windowed,
)
from .graph import compressed_mlp

_BYTES = "s8", "s8", "f32"


def _strided_deconvolution(src, weights, dst, stride=2, **rest):
    src, weights, dst = t(*src, "last"), t(weights, "s8", "any"), t(*dst, "last")
    return convolution(src, weights, dst, "deconvolution", stride, **rest)


def _short_depthwise_rows():
    base = _strided_deconvolution(([2, 17, 1, 2], "u8"), [17, 1, 1, 5, 3], ([2, 17, 3, 3], "f32"))
    base = windowed(base, padding_l=[2, 0], padding_r=[0, 2])
    return changed(base, bias=t([17], "u8")) | {"zero_points": {"src": ("s32", 0)}}


def _short_signed_rows():
    base = _strided_deconvolution(([3, 17, 2], "s8"), [17, 17, 3], ([3, 17, 3], "f32"))
    return changed(windowed(base, padding_l=[1], padding_r=[1]), bias=t([17], "s8"))


def _long_rows_with_zero_point():
    base = _strided_deconvolution(([2, 8, 90], "u8"), [8, 8, 3], ([2, 8, 271], "f32"), stride=3)
    return windowed(base, padding_l=[1]) | {"zero_points": {"src": ("s32", 0)}}


def _8_bit_bias_gradient():
    base = inner_product(t([16, 3], "bf16"), t([15, 3], "bf16"), "bf16", "backward_weights")
    return changed(base, bias=t([15]), diff_bias=t([15], "f8_e5m2"))


def _gradient_of_weights(src, weights, dst, **window):
    tensors = (t(dims, "bf16", "any") for dims in (src, weights, dst))
    return windowed(convolution(*tensors, prop_kind="backward_weights"), **window)


def _compared_depthwise():
    src, dst = t([1, 2, 1, 30], layout="8"), t([1, 2, 1, 15], layout="8")
    base = convolution(src, t([2, 1, 1, 1, 1], layout="any"), dst, stride=2)
    return adding(base, dst) | {"post_ops": [("binary", "le")]}


def _narrow_gradient():
    src, dst = t([2, 3, 4], layout="last"), t([2, 7, 2], layout="last")
    base = convolution(src, t([7, 3, 3], layout="any"), dst, prop_kind="backward_data")
    return changed(base, diff_src=t([2, 3, 4], "bf16", "last"))


def _overlapping_state_gradients():
    """Of a GRU that is too wide for oneDNN's kernel."""
    state = t([1, 2, 3, 2])
    tensors = {"src_layer": t([3, 3, 300]), "dst_layer": t([3, 3, 2]), "bias": t([1, 2, 3, 2])}
    tensors |= {"src_iter": state, "dst_iter": state}
    tensors |= {"weights_layer": t([1, 2, 300, 3, 2]), "weights_iter": t([1, 2, 2, 3, 2])}
    tensors |= {f"diff_{name}": each for name, each in tensors.items()}
    return case("rnn", tensors, cell="gru", options={"direction": "bidirectional_sum"}) | {
        "pass": "backward",
        "backward_weights": {"weights_layer": "any", "weights_iter": "any"},
        "in_place": "shifted",
    }


def _signed_addend():
    y = graph.matmul(graph.dequantized([8, 8]), graph.int8_weights([8, 8]))
    y = graph.op("Add", [y, graph.dequantized(y.dims, "s8")])
    return graph.case("matmul", graph.quantize(y, "u8"))


def _narrow_depthwise_gradient():
    inputs = [graph.tensor([2, 7, 1, 8], "bf16"), graph.tensor([2, 3, 1, 8], "bf16")]
    weights = graph.tensor([3, 3, 1, 8], "bf16")
    window = {"strides": [3, 2], "pads_begin": [1, 2], "pads_end": [1, 1], "dilations": [1, 1]}
    window |= {"groups": 8, "weights_shape": weights.dims}
    gradient = graph.op("ConvolutionBackwardWeights", inputs, [weights], **window)
    return graph.case("convolution", gradient, seed=2866, threads=1)


def _layer_norm_gradient_with_gaps():
    x, slope, gradient = (graph.tensor([6, 4], strides=[5, 1]) for _ in range(3))
    mean, variance = graph.tensor([6]), graph.tensor([6], data=(0.5, 2))
    inputs = [x, slope, mean, variance]
    return graph.case(
        "layer_norm", graph.op("LayerNormBackward", inputs, [gradient], use_affine=False)
    )


def _group_norm_of_one_slice():
    dims, strides = [4, 1, 7, 1, 2], [14, 1, 2, 2, 1]
    x, y = (graph.tensor(dims, strides=strides) for _ in range(2))
    y = graph.op("GroupNorm", [x], [y], groups=2, keep_stats=False, use_affine=False)
    result = graph.quantize(y, axis=-1)
    result.options["strides"] = strides
    return graph.case("group_norm", result)


def _quantized_addend_before_a_pooling():
    dims, window = [2, 4, 4, 16], graph.window(padding=1, kernel=[3, 3])
    y = graph.op("MaxPool", [graph.dequantized(dims, zero_point=133)], **window)
    y = graph.op("Add", [graph.dequantized(dims, zero_point=125), y])
    return graph.case("pooling", graph.quantize(y, scale=1 / 16))


def _row_after_convolution():
    inputs = [graph.tensor([2, 7, 5, 5]), graph.tensor([1, 1, 7, 7])]
    window = graph.window(dilations=[1, 1], data_format="NCX")
    y = graph.op("Convolution", inputs, [graph.tensor([2, 7, 5, 5])], **window)
    for kind, dims in ("Subtract", [7, 5, 1]), ("Maximum", y.dims), ("Add", [5]):
        y = graph.op(kind, [y, graph.tensor(dims)])
    return graph.case("convolution", y)


def _empty_rows_and_operand():
    inputs = [graph.dequantized([1, 1, 6, 5], zero_point=91), graph.int8_weights([1, 2, 5, 1])]
    window = graph.window(dilations=[1, 2], data_format="NCX") | {"strides": [3, 1]}
    y = graph.op("ConvTranspose", inputs, [graph.tensor([1, 5, 16, 7])], **window)
    return graph.case("conv_transpose", graph.op("Subtract", [y, graph.tensor(y.dims)]))


def _single_rows(stride):
    base = matmul(1, 8, 5, _BYTES, batch=[3], zero_points={"weights": ("s32", 0)})
    return changed(base, src=t([3, 1, 8], "s8", [8, stride, 1]), weights=t([1, 8, 5], "s8"))


def _single_columns():
    inputs = [graph.dequantized([3, 8, 1]), graph.int8_weights([8, 5], zero_point=3)]
    y = graph.op("MatMul", inputs, [graph.tensor([3, 1, 5])], transpose_a=True)
    return graph.case("matmul", y)


def _gradient_with_16_bit_weights():
    src, dst = t([3, 16, 1, 1], layout="last"), t([3, 64, 1, 1], layout="last")
    base = convolution(src, t([64, 16, 1, 1], "bf16", "any"), dst, prop_kind="backward_data")
    return changed(base, diff_src=t([3, 16, 1, 1], "bf16", "last"))


def _bias_of_skipped_pixels():
    src, dst = t([2, 32, 2], layout="last"), t([2, 3, 4], layout="last")
    weights = t([3, 32, 1], layout="any")
    base = convolution(src, weights, dst, "deconvolution", 2, prop_kind="backward_weights")
    return changed(base, bias=t([3]), diff_bias=t([3]))


def _columns_that_look_like_channels():
    inputs = [graph.tensor([3, 8, 64], strides=[512, 1, 8]), graph.tensor([3, 64, 1])]
    y = graph.op("Multiply", [graph.matmul(*inputs), graph.tensor([3, 8, 1], strides=[8, 1, 8])])
    return graph.case("matmul", graph.op("Add", [y, graph.tensor([8, 1])]))


def _attention_to_one_key():
    query, key = graph.tensor([2, 8, 16], strides=[128, 1, 8]), graph.tensor([2, 16, 1])
    scores = graph.op("Add", [graph.matmul(query, key), graph.tensor([2, 1, 1])])
    weights = graph.op("SoftMax", [scores], axis=-1)
    return graph.case("attention", graph.matmul(weights, graph.tensor([2, 1, 16])))


def _compared_16_bit_groups():
    src, dst = t([2, 8, 8, 7], "bf16", "4"), t([2, 40, 6, 5], layout="4")
    base = convolution(src, t([2, 20, 4, 3, 3], "bf16", "any"), dst)
    return adding(base, t([1, 40, 1, 1], "s8")) | {"post_ops": [("binary", "ge")]}


VARIANTS = {
    "a row added to one channel that is last": (
        "AVX2",
        adding(binary(t([17, 1, 24], layout="last")), t([1, 1, 24])),
    ),
    "a 16-bit gradient of an f32 source": ("AVX512_CORE", _narrow_gradient()),
    "a gradient with the batch innermost": (
        "AVX2",
        inner_product(
            t([4, 6], layout="reversed"), t([5, 6], layout="any"), prop_kind="backward_data"
        ),
    ),
    "weights with a trailer, and a source that is a submemory": (
        "AVX512_CORE",
        inner_product(t([16, 32], "s8", "plain rows"), t([16, 32], "s8", "any")),
    ),
    "empty rows with a zero point": ("AVX512_CORE", _empty_rows_and_operand()),
    "no sound kernel for a depthwise deconvolution": ("AVX2", _short_depthwise_rows()),
    "no sound kernel for a signed source": ("AVX512_CORE", _short_signed_rows()),
    "no sound kernel, and halved weights": ("AVX2", _short_signed_rows()),
    "a zero point for each of the weights": (
        "AVX512_CORE",
        matmul(
            4,
            100,
            8,
            _BYTES,
            scales={"weights": ("f32", 2, [1, 1])},
            zero_points={"weights": ("s8", 3)},
        ),
    ),
    "an 8-bit gradient of the bias": ("AVX512_CORE_BF16", _8_bit_bias_gradient()),
    "an edge in the middle of a short row": ("AVX512_CORE_VNNI", _short_signed_rows()),
    "two rows beyond the last weight": (
        "AVX512_CORE_VNNI",
        windowed(
            _strided_deconvolution(([1, 16, 2, 16], "s8"), [16, 16, 3, 1], ([1, 16, 8, 16], "f32")),
            strides=[3, 1],
        ),
    ),
    "a short row, and weights of one pixel": (
        "AVX512_CORE_BF16",
        _gradient_of_weights([1, 1, 2], [16, 1, 1], [1, 16, 1], strides=[3]),
    ),
    "a volume that is less deep than the weights": (
        "AVX512_CORE_BF16",
        _gradient_of_weights(
            [1, 2, 1, 3, 7],
            [16, 2, 5, 3, 3],
            [1, 16, 2, 1, 7],
            padding_l=[3, 0, 0],
            padding_r=[2, 0, 2],
        ),
    ),
    "a comparison in the padding of a depthwise result": ("AVX2", _compared_depthwise()),
    "scales of a source along dimensions that are apart": (
        "AVX2",
        reorder([2, 5, 5, 2, 15], "f32", "f32", scales={"src": ("f32", 23)}),
    ),
    "an operand of a convolution with one pixel": (
        "AVX2",
        adding(
            convolution(t([2, 3, 1], "u8"), t([16, 3, 1], "s8", "any"), t([2, 16, 1]), stride=3),
            t([1, 16, 1]),
        ),
    ),
    "16-bit scales of one ragged group": (
        "AVX512_CORE_BF16",
        changed(
            matmul(4, 24, 16, ("bf16", "s8", "f32"), fpmath="bf16"),
            weights=t([24, 16], "s8", "transposed"),
        )
        | {"scales": {"weights": ("bf16", 3, [24, 1])}},
    ),
    "a select into u8": (
        "AVX2",
        changed(
            binary(t([7, 16])),
            dst=t([7, 16], "u8"),
            operand_0=t([7, 16]),
            condition_0=t([7, 16], "s8"),
        )
        | {"post_ops": [("binary", "select")], "seed": 50942},
    ),
    "overlapping gradients of the states": ("AVX2", _overlapping_state_gradients()),
    "a signed addend of an unsigned result": ("AVX2", _signed_addend()),
    "4-bit zero points of 8-bit weights in a graph": ("AVX2", compressed_mlp(3, 64, "u4")),
    "long rows with a zero point": ("AVX2", _long_rows_with_zero_point()),
    "short rows that only channels last bring to their kernel": (
        "AVX512_CORE",
        _narrow_depthwise_gradient(),
    ),
    "equal gaps in a layer's data and gradients": ("AVX2", _layer_norm_gradient_with_gaps()),
    "a second dimension that only looks like channels": ("AVX2", _group_norm_of_one_slice()),
    "a full addend that comes first": ("AVX2", _quantized_addend_before_a_pooling()),
    "a row added after a convolution": ("AVX2", _row_after_convolution()),
    "a batch of single rows that look transposed": ("AVX512_CORE", _single_rows(1)),
    "a batch of single rows with a long stride": ("AVX512_CORE", _single_rows(10_000)),
    "a batch of single columns, transposed in a graph": ("AVX512_CORE", _single_columns()),
    "a comparison after narrow 16-bit groups": ("AVX512_CORE_BF16", _compared_16_bit_groups()),
    "transposed queries and one key": ("AVX2", _attention_to_one_key()),
    "a lone 16-bit scale with a mask": (
        "AVX512_CORE_BF16",
        matmul(3, 8, 1, ("bf16", "s8", "f32"), fpmath="bf16")
        | {"scales": {"weights": ("bf16", 3, [8, 1])}},
    ),
    "a bias that is added to pixels which the strides skip": ("AVX2", _bias_of_skipped_pixels()),
    "an operand of columns that look like channels": ("AVX2", _columns_that_look_like_channels()),
    "a kernel that picks the layout of weights that had one": (
        "AVX512_CORE_BF16",
        _gradient_with_16_bit_weights(),
    ),
}

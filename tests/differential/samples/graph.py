"""The samples of the workarounds in presets/onednn/workarounds/graph."""

from .graph_cases import (
    attention,
    case,
    conv_transpose,
    dequantized,
    int8_weights,
    matmul,
    op,
    quantize,
    tensor,
    window,
)
from .sample import Sample

SAMPLES = {}
_HEADS = 64  # oneDNN's kernel for attention needs several for each thread


def _masked_attention(heads, length, mask_dims):
    def mask(scores):
        return op("Add", [scores, tensor(mask_dims, data="mask")])

    return case("attention", attention(heads, length, mask))


SAMPLES["graph/attention_mask_rank"] = Sample(
    fault=_masked_attention(_HEADS, 4, [_HEADS, 4, 4]),
    cost=_masked_attention(12, 256, [12, 256, 256]),
    spared=_masked_attention(12, 256, [1, 12, 256, 256]),
)


def _attention_on_int8_keys(heads, length, mask_strides=None):
    def widened(dims):
        inputs = [tensor(dims, "s8"), tensor([1], data=(1 / 64, 1 / 16))]
        return op("DynamicDequantize", inputs, [tensor(dims)], qtype="per_tensor")

    scores = matmul(tensor([2, heads, length, 64], data=(-1, 1)), widened([2, heads, 64, length]))
    options = {"strides": mask_strides} if mask_strides else {}
    scores = op("Add", [scores, tensor([2, 1, 1, length], **options)])
    y = matmul(op("SoftMax", [scores], axis=3), widened([2, heads, length, 64]))
    return case("attention", y, fpmath="strict", threads=3)


SAMPLES["graph/attention_mask_order"] = Sample(
    fault=_attention_on_int8_keys(1, 5, [1, 1, 1, 2]),
    cost=_attention_on_int8_keys(12, 256, [1, 1, 1, 2]),
    isa="AVX512_CORE",
)


def _selecting_attention(heads, length, rows):
    def mask(scores):
        condition = tensor([2, 1, rows, length], "boolean")
        return op(
            "Select", [condition, scores, tensor([1], data=(-30, -20))], [tensor(scores.dims)]
        )

    return case("attention", attention(heads, length, mask))


SAMPLES["graph/attention_condition"] = Sample(
    fault=_selecting_attention(_HEADS, 16, 1),
    cost=_selecting_attention(12, 256, 1),
    direct=_selecting_attention(12, 256, 256),
    spared=_selecting_attention(12, 256, 256),
)


def _merged_heads(heads, length, gap):
    width = heads * 64
    transposed = [tensor([2, length, heads, 64])]
    y = op("StaticTranspose", [attention(heads, length)], transposed, order=[0, 2, 1, 3])
    result = tensor([2, length, width], strides=[length * (width + gap), width + gap, 1])
    return case(
        "attention", op("StaticReshape", [y], [result], shape=result.dims, special_zero=False)
    )


SAMPLES["graph/attention_reshaped_result"] = Sample(
    fault=_merged_heads(_HEADS, 4, 16),
    cost=_merged_heads(12, 256, 16),
    spared=_merged_heads(12, 256, 0),
)

SAMPLES["graph/attention_softmax_axis"] = Sample(
    fault=case("attention", attention(_HEADS, 4, axis=-2)),
    cost=case("attention", attention(12, 256, axis=-2)),
    spared=case("attention", attention(12, 256)),
)


def _int8_attention(heads, length, query_type):
    scores = matmul(
        dequantized([2, heads, length, 64], query_type), int8_weights([2, heads, 64, length])
    )
    integers = quantize(op("SoftMax", [scores], axis=-1), "u8", 1 / 255)
    weights = op("Dequantize", [integers], [tensor(scores.dims)], scales=[1 / 255], zps=[0])
    y = matmul(weights, int8_weights([2, heads, length, 64]))
    return case("attention", quantize(y, query_type, 1 / 256))


SAMPLES["graph/attention_types"] = Sample(
    fault=_int8_attention(_HEADS, 4, "s8"),
    cost=_int8_attention(12, 256, "s8"),
    spared=_int8_attention(12, 256, "u8"),
)


def _batch_norm_backward(dims, output_count):
    vectors = [tensor(dims[-1:], data=data) for data in (None, (0.5, 2), None)]
    outputs = [tensor(dims), tensor(dims[-1:]), tensor(dims[-1:])][:output_count]
    inputs = [tensor(dims), tensor(dims), *vectors]
    return case("batch_norm", op("BatchNormTrainingBackward", inputs, outputs, epsilon=1e-5))


SAMPLES["graph/batch_norm_source_gradient"] = Sample(
    fault=_batch_norm_backward([2, 3, 3, 4], 1),
    cost=_batch_norm_backward([8, 56, 56, 64], 1),
    spared=_batch_norm_backward([8, 56, 56, 64], 3),
)


def _int8_matmul(size, weights):
    return case("matmul", quantize(matmul(dequantized([size, size]), weights), scale=size / 64))


def _int8_convolution(side, channels, axis):
    x, weights = (
        dequantized([2, side, side, channels]),
        int8_weights([3, 3, channels, channels], axis=axis),
    )
    return case(
        "convolution", op("Convolution", [x, weights], **window(padding=1, dilations=[1, 1]))
    )


SAMPLES["graph/channel_scales"] = Sample(
    fault=_int8_convolution(4, 8, axis=2),
    cost=_int8_convolution(56, 64, axis=2),
    spared=_int8_convolution(56, 64, axis=3),
)

SAMPLES["graph/channel_zero_points"] = Sample(
    fault=_int8_matmul(8, int8_weights([8, 8], zero_point=4, axis=1)),
    cost=_int8_matmul(512, int8_weights([512, 512], zero_point=4, axis=1)),
    spared=_int8_matmul(512, int8_weights([512, 512], axis=1)),
)


def _conv_transpose_weights_gradient(side, channels, auto_pad):
    x, slope = tensor([2, side, side, channels]), tensor([2, 3 * side, 3 * side, channels])
    weights = tensor([3, 3, channels, channels])
    attributes = window(3, dilations=[1, 1], auto_pad=auto_pad, weights_shape=weights.dims)
    return case(
        "conv_transpose", op("ConvTransposeBackwardWeights", [x, slope], [weights], **attributes)
    )


SAMPLES["graph/conv_transpose_auto_pad"] = Sample(
    fault=_conv_transpose_weights_gradient(4, 4, "SAME_UPPER"),
    cost=_conv_transpose_weights_gradient(28, 64, "SAME_UPPER"),
    spared=_conv_transpose_weights_gradient(28, 64, "None"),
)


def _int8_conv_transpose(side, channels, stride):
    x, weights = (
        dequantized([2, side, side, channels], "s8"),
        int8_weights([4, 4, channels, channels]),
    )
    return case("conv_transpose", conv_transpose(x, weights, stride))


SAMPLES["graph/conv_transpose_compensation"] = Sample(
    fault=_int8_conv_transpose(7, 8, stride=3),
    cost=_int8_conv_transpose(28, 64, stride=3),
    spared=_int8_conv_transpose(28, 64, stride=2),
    isa="AVX512_CORE",
)


def _conv_transpose_source_gradient(side, channels, dilation):
    """The padding hides the dilation from a check of the sizes."""
    attributes = window(3, dilations=[dilation] * 2) | {"pads_end": [dilation - 1] * 2}
    slope, weights = (
        tensor([2, 3 * side - 1, 3 * side - 1, channels]),
        tensor([2, 2, channels, channels]),
    )
    result = tensor([2, side, side, channels])
    return case(
        "conv_transpose", op("ConvTransposeBackwardData", [slope, weights], [result], **attributes)
    )


SAMPLES["graph/conv_transpose_dilations"] = Sample(
    fault=_conv_transpose_source_gradient(3, 4, dilation=2),
    cost=_conv_transpose_source_gradient(28, 64, dilation=2),
    spared=_conv_transpose_source_gradient(28, 64, dilation=1),
)


def _scaled_column(height, channels, stride):
    y = conv_transpose(tensor([2, height, 1, channels]), tensor([2, 2, channels, channels]), stride)
    return case("conv_transpose", op("Multiply", [y, tensor(y.dims, shift=None)]))


SAMPLES["graph/conv_transpose_short_rows"] = Sample(
    fault=_scaled_column(1, 4, stride=3),
    cost=_scaled_column(512, 128, stride=3),
    direct=_scaled_column(512, 128, stride=2),
    spared=_scaled_column(512, 128, stride=2),
    isa="AVX512_CORE",
)


def _quantized_layer_norm(dims, operand_dims):
    y = op("LayerNorm", [tensor(dims)], use_affine=False, keep_stats=False)
    return case("layer_norm", quantize(op("Add", [y, tensor(operand_dims)]), scale=1 / 32))


SAMPLES["graph/early_rounding"] = Sample(
    fault=_quantized_layer_norm([2, 4, 8], [4, 8]),
    cost=_quantized_layer_norm([8, 128, 768], [128, 768]),
    spared=_quantized_layer_norm([8, 128, 768], [768]),
)


def _upsampling(batch, shift):
    x, y = tensor([1, 128, 128, 64], repeat=0), tensor([1, 256, 256, 64], repeat=0, shift=shift)
    return case(
        "interpolation", op("Interpolate", [x], [y], mode="linear", sizes=[256, 256]), times=batch
    )


def _pooling_and_add(dims, operand_dims, data_format):
    attributes = window(padding=1, kernel=[3, 3], data_format=data_format)
    y = op("MaxPool", [tensor(dims)], **attributes)
    return case("pooling", op("Add", [y, tensor(operand_dims, shift=None)]))


SAMPLES["graph/faulty_primitives"] = Sample(
    fault=_pooling_and_add([2, 5, 4, 4], [2, 5, 4, 4], "NCX"),
    cost=_upsampling(8, shift=16),
    direct=_upsampling(8, shift=0),
    spared=_upsampling(8, shift=0),
    isa="AVX512_CORE",
)


def _gated_batch(rows, size, operand_dims):
    y = matmul(tensor([4, rows, size]), tensor([size, size]))
    return case("matmul", op("Multiply", [y, tensor(operand_dims)]))


SAMPLES["graph/flattened_batch"] = Sample(
    fault=_gated_batch(4, 8, [4, 1, 1]),
    cost=_gated_batch(128, 512, [4, 1, 1]),
    direct=_gated_batch(128, 512, [512]),
    spared=_gated_batch(128, 512, [512]),
)


def _convolution_and_batch_norm(side, channels, is_row_major):
    strides = None if is_row_major else [3 * channels**2, 1, 3 * channels, 3]
    weights = tensor([3, 3, channels, channels], strides=strides)
    x = tensor([2, side, side, channels])
    y = op("Convolution", [x, weights], **window(padding=1, dilations=[1, 1]))
    vectors = [tensor([channels], data=(0.5, 2)) for _ in range(4)]
    return case("convolution", op("BatchNormInference", [y, *vectors], epsilon=1e-5))


SAMPLES["graph/folded_batch_norm"] = Sample(
    fault=_convolution_and_batch_norm(4, 8, is_row_major=False),
    cost=_convolution_and_batch_norm(56, 64, is_row_major=False),
    spared=_convolution_and_batch_norm(56, 64, is_row_major=True),
)


def _pooling_gradient(batch, channels, side, gap):
    row = 2 * side + gap
    x = tensor(
        [batch, channels, 2 * side, 2 * side],
        strides=[channels * 2 * side * row, 2 * side * row, row, 1],
    )
    attributes = window(2, kernel=[2, 2], exclude_pad=False, data_format="NCX", src_shape=x.dims)
    return case(
        "pooling", op("AvgPoolBackward", [tensor([batch, channels, side, side])], [x], **attributes)
    )


SAMPLES["graph/gaps"] = Sample(
    fault=_pooling_gradient(3, 4, 3, gap=2),
    cost=_pooling_gradient(8, 64, 28, gap=2),
    spared=_pooling_gradient(8, 64, 28, gap=0),
)


def _average_gradient(batch, channels, side, is_stated=False):
    x = tensor([batch, 2 * side, 2 * side, channels])
    attributes = window(2, kernel=[2, 2], exclude_pad=False)
    attributes |= {"src_shape": x.dims} if is_stated else {}
    slope = tensor([batch, side, side, channels])
    return case("pooling", op("AvgPoolBackward", [slope], [x], **attributes))


SAMPLES["graph/pooling_source_shape"] = Sample(
    fault=_average_gradient(3, 4, 3),
    cost=_average_gradient(8, 64, 28),
    direct=_average_gradient(8, 64, 28, is_stated=True),
)


def _two_binary_ops_on_pixels(batch, channels):
    x = op("Multiply", [tensor([batch, channels, 1, 1]) for _ in range(2)])
    return case("binary", op("Add", [x, tensor([1, channels, 1, 1])]))


SAMPLES["graph/idle_strides"] = Sample(
    fault=_two_binary_ops_on_pixels(2, 4), cost=_two_binary_ops_on_pixels(256, 2048)
)


def _layer_norm_of_columns(rows, columns):
    x, outputs = tensor([2, rows, columns], strides=[1, 2, 2 * rows]), [tensor([2, rows, columns])]
    return case("layer_norm", op("LayerNorm", [x], outputs, use_affine=False, keep_stats=False))


SAMPLES["graph/layer_norm_layouts"] = Sample(
    fault=_layer_norm_of_columns(3, 4), cost=_layer_norm_of_columns(512, 768)
)


def _bias_after_matmul(size, data_format):
    y = matmul(tensor([2, size, size]), tensor([2, size, size]))
    return case("matmul", op("BiasAdd", [y, tensor([size])], data_format=data_format))


SAMPLES["graph/matmul_bias_axis"] = Sample(
    fault=_bias_after_matmul(4, "NCX"),
    cost=_bias_after_matmul(384, "NCX"),
    spared=_bias_after_matmul(384, "NXC"),
)


def _log_softmax_gradient(rows, columns, strides=None):
    inputs = [tensor([rows, columns]), tensor([rows, columns], data=(-4, 0))]
    return case(
        "softmax", op("LogSoftmaxBackward", inputs, [tensor([rows, columns], strides=strides)])
    )


SAMPLES["graph/mixed_gradient_layouts"] = Sample(
    fault=_log_softmax_gradient(5, 32, [1, 5]),
    cost=_log_softmax_gradient(512, 1000, [1, 512]),
    spared=_log_softmax_gradient(512, 1000),
)


def _upsampled_pixels(channels, side):
    x, y = tensor([2, channels, side, side]), tensor([2, channels, 33, 33])
    attributes = {"mode": "nearest", "sizes": y.dims[2:], "data_format": "NCX"}
    return case("interpolation", op("Interpolate", [x], [y], **attributes))


SAMPLES["graph/narrow_interpolation"] = Sample(
    fault=_upsampled_pixels(7, 1),
    cost=_upsampled_pixels(256, 1),
    direct=_upsampled_pixels(256, 2),
    spared=_upsampled_pixels(256, 2),
)


def _decompression(size, type_name):
    inputs = [tensor([size, size], "s8"), tensor([1], type_name, data=(0.01, 0.02))]
    return case("quantization", op("DynamicDequantize", inputs, [tensor([size, size], type_name)]))


SAMPLES["graph/narrow_scales"] = Sample(
    fault=_decompression(4, "bf16"),
    cost=_decompression(2048, "bf16"),
    spared=_decompression(2048, "f32"),
    isa="AVX512_CORE",
)


def compressed_mlp(rows, size, points="s32", weights="s8"):
    def project(x):
        table = [size // 32, size]
        inputs = [
            tensor([size, size], weights),
            tensor(table, data=(0.002, 0.004)),
            tensor(table, points, data=(0, 7)),
        ]
        how = {"qtype": "per_group", "group_shape": [32, 1]}
        return matmul(x, op("DynamicDequantize", inputs, [tensor([size, size])], **how))

    x = tensor([rows, size], data=(-1, 1))
    gated = op("Multiply", [op("ReLU", [project(x)]), project(x)])
    return case("gated_mlp", project(gated), fpmath="strict")


SAMPLES["graph/grouped_zero_points"] = Sample(
    fault=compressed_mlp(3, 64),
    cost=compressed_mlp(16, 1024),
    direct=compressed_mlp(16, 1024, "s8"),
    spared=compressed_mlp(16, 1024, "s8"),
    lacking="avx512vl",
)

SAMPLES["graph/negative_axis"] = Sample(
    fault=case("quantization", quantize(tensor([5, 4]), axis=-2)),
    cost=case("quantization", quantize(tensor([1024, 1024]), axis=-2)),
    spared=case("quantization", quantize(tensor([1024, 1024]), axis=0)),
)

SAMPLES["graph/pooling_operand_order"] = Sample(
    fault=_pooling_and_add([2, 4, 4, 4], [4], "NXC"),
    cost=_pooling_and_add([8, 64, 64, 64], [64], "NXC"),
    spared=_pooling_and_add([8, 64, 64, 64], [1], "NXC"),
)


def _int8_pooling(dims, zero_point=0):
    x = dequantized(dims, "s8", zero_point)
    y = op("AvgPool", [x], **window(padding=1, kernel=[3, 3], exclude_pad=False))
    return case("pooling", quantize(y, scale=1 / 32))


def _int8_max_pooling(dims, order):
    y = op("MaxPool", [dequantized(dims, "s8")], **window(padding=1, kernel=[3, 3]))
    y = op("Add", [y, dequantized([1], data=(100, 200))][::order], [tensor(dims)])
    return case("pooling", quantize(y, "u8", scale=1 / 32))


SAMPLES["graph/pooling_quantized_operand"] = Sample(
    fault=_int8_max_pooling([2, 4, 4, 16], order=-1),
    cost=_int8_max_pooling([8, 56, 56, 64], order=-1),
    spared=_int8_pooling([8, 56, 56, 64]),
)


SAMPLES["graph/pooling_zero_point"] = Sample(
    fault=_int8_pooling([2, 4, 4, 16], zero_point=50),
    cost=_int8_pooling([8, 56, 56, 64], zero_point=50),
    spared=_int8_pooling([8, 56, 56, 64]),
)


def _prelu_of_vector(size, data_format):
    return case("prelu", op("PReLU", [tensor([size]), tensor([1])], data_format=data_format))


SAMPLES["graph/prelu_of_a_vector"] = Sample(
    fault=_prelu_of_vector(8, "NXC"),
    cost=_prelu_of_vector(1 << 20, "NXC"),
    direct=_prelu_of_vector(1 << 20, "NCX"),
    spared=_prelu_of_vector(1 << 20, "NCX"),
)


def _softmax(rows, has_statistics, **settings):
    outputs = [tensor([rows, 1000]), *[tensor([rows, 1])] * has_statistics]
    return case("softmax", op("SoftMax", [tensor([rows, 1000])], outputs, axis=1), **settings)


SAMPLES["graph/softmax_statistics"] = Sample(
    fault=_softmax(2, True, in_place=True), cost=_softmax(512, True), spared=_softmax(512, False)
)


def _rms_norm(rows, step):
    return case("layer_norm", op("RMSNorm", [tensor([rows, 768]), tensor([768], strides=[step])]))


SAMPLES["graph/strided_tables"] = Sample(
    fault=_rms_norm(2, 2), cost=_rms_norm(1024, 2), spared=_rms_norm(1024, 1)
)


def _rows_after_sum(dims, row_count):
    y = op("Add", [op("Multiply", [tensor(dims), tensor(dims)]), tensor(dims)])
    for kind in ["Multiply", "Maximum"][:row_count]:
        y = op(kind, [y, tensor(dims[-1:])])
    return case("binary", y)


SAMPLES["graph/sum_before_row_operands"] = Sample(
    fault=_rows_after_sum([2, 3, 4, 16], 2),
    cost=_rows_after_sum([2, 4, 128, 768], 2),
    spared=_rows_after_sum([2, 4, 128, 768], 1),
)


def _convolution_of_integers(side, channels, weights):
    x = dequantized([2, side, side, channels], "s8")
    y = op(
        "Convolution",
        [x, weights([3, 3, channels, channels])],
        **window(padding=1, dilations=[1, 1]),
    )
    return case("convolution", quantize(y, scale=1.0))


def _float_weights(dims):
    return op("Reorder", [tensor(dims)])


SAMPLES["graph/unproduced_weights"] = Sample(
    fault=_convolution_of_integers(4, 8, tensor),
    cost=_convolution_of_integers(56, 64, tensor),
    direct=_convolution_of_integers(56, 64, _float_weights),
    spared=_convolution_of_integers(56, 64, int8_weights),
)


def _matmul_and_addend(size, type_name):
    y = matmul(dequantized([size, size]), int8_weights([size, size]))
    y = op("Add", [y, dequantized(y.dims, type_name)])
    return case("matmul", quantize(y, scale=size / 64))


SAMPLES["graph/unsigned_addend"] = Sample(
    fault=_matmul_and_addend(8, "u8"),
    cost=_matmul_and_addend(512, "u8"),
    spared=_matmul_and_addend(512, "s8"),
)


def _prelu_of_rows(batch, side, slopes):
    data = tensor([batch, side, side, side])
    return case("prelu", op("PReLU", [data, tensor(slopes)], data_format="NCX"))


SAMPLES["graph/prelu_slope_rank"] = Sample(
    fault=_prelu_of_rows(2, 3, [3, 1]),
    cost=_prelu_of_rows(8, 56, [56, 1]),
    direct=_prelu_of_rows(8, 56, [1, 1, 56, 1]),
    spared=_prelu_of_rows(8, 56, [56]),
)


def _capped_attention(heads, length, has_statistics):
    query, value = tensor([2, heads, length, 64]), tensor([2, heads, length, 64])
    scores = matmul(query, tensor([2, heads, 64, length]))
    scores = op("Tanh", [op("Multiply", [scores, tensor([1], data=(0.1, 0.2))])])
    scores = op("Multiply", [scores, tensor([1], data=(2, 4))])
    outputs = [tensor(scores.dims), tensor([2, heads, length, 1])][: 1 + has_statistics]
    return case("attention", matmul(op("SoftMax", [scores], outputs, axis=3), value))


SAMPLES["graph/attention_capped_statistics"] = Sample(
    fault=_capped_attention(_HEADS, 4, True),
    cost=_capped_attention(12, 256, True),
    direct=_capped_attention(12, 256, False),
    spared=_capped_attention(12, 256, False),
)


def _compressed_keys(heads, length, size):
    def bf16(*dims, **options):
        return tensor([1, heads, *dims], "bf16", **options)

    def widened(scales, **how):
        stored = tensor([1, heads, length, size], "s8")
        return op("DynamicDequantize", [stored, scales], [bf16(length, size)], **how)

    small = 1 / 64, 1 / 16
    keys = widened(bf16(length, 1, data=small), qtype="per_group", group_shape=[1, 1, 1, size])
    scores = tensor([1, heads, length, length])
    scores = op("MatMul", [bf16(length, size, data=(-1, 1)), keys], [scores], transpose_b=True)
    scores = op("Divide", [scores, tensor([], "bf16", data=(4, 8))])
    weights = op("SoftMax", [scores], [bf16(length, length)], axis=-1)
    values = widened(tensor([1], "bf16", data=small), qtype="per_tensor")
    return case("attention", op("MatMul", [weights, values], [bf16(length, size)]), fpmath="bf16")


SAMPLES["graph/transposed_groups"] = Sample(
    fault=_compressed_keys(2, 16, 4),
    cost=_compressed_keys(12, 128, 72),
    spared=_compressed_keys(12, 128, 64),
    isa="AVX512_CORE_BF16",
)

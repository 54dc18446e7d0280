"""The convolutions, poolings and interpolations."""

from . import epilogues
from .image_operations import paddings
from .normalizations import batch_norm_inference
from .trial import Family


class _Images:
    """The batch, rank and data format that the images of one case share."""

    def __init__(self, draft):
        self._draft, self.rank = draft, draft.pick(1, 2, 2, 2, 3)
        self.format = draft.some(data_format=draft.pick("NCX", "NCX", "NXC"))
        self.channel_axis = 1 if self.format.get("data_format") == "NCX" else self.rank + 1
        self._batch = draft.pick(1, 2, 3) if draft.is_small else 2

    def sizes(self):
        most = [20, 9, 5][self.rank - 1]
        return [self._draft.random.randint(1, most) for _ in range(self.rank)]

    def dims(self, channels, sizes):
        dims = [self._batch, *sizes]
        dims.insert(self.channel_axis, channels)
        return dims

    def tensor(self, channels, sizes, type_name=None):
        of = type_name or self._draft.float_type
        return self._draft.tensor(of, self.dims(channels, sizes), repeat=0)


def _window(draft, images, has_dilations=True, is_transposed=False, **more):
    """Gives the sizes of a source, a kernel and a result, and the attributes that relate them."""
    while True:
        sizes, is_pointwise = images.sizes(), draft.chance(0.15)
        kernel = [1 if is_pointwise else draft.pick(1, 2, 3, 3) for _ in sizes]
        dilations = [draft.pick(1, 1, 1, 2) if has_dilations else 1 for _ in sizes]
        window = {
            "strides": [draft.pick(1, 1, 2, 3) for _ in sizes],
            "pads_begin": [draft.random.randrange(size) for size in kernel],
            "pads_end": [draft.random.randrange(size) for size in kernel],
            **({"dilations": dilations} if has_dilations else {}),
            **more,
        }
        if draft.chance(0.3):
            window["auto_pad"] = draft.pick("None", "VALID", "SAME_UPPER", "SAME_LOWER")
        if is_transposed and draft.chance(0.3):
            window["output_padding"] = [draft.random.randrange(n) for n in window["strides"]]
        result = []
        for axis, pair in enumerate(paddings(sizes, kernel, window, is_transposed)):
            span, stride = (kernel[axis] - 1) * dilations[axis] + 1, window["strides"][axis]
            if is_transposed:
                extra = window.get("output_padding", [0] * 3)[axis]
                result.append((sizes[axis] - 1) * stride + span - sum(pair) + extra)
            else:
                result.append((sizes[axis] + sum(pair) - span) // stride + 1)
        if min(result) > 0:
            return sizes, kernel, result, window | images.format


def _fused_convolution(draft, images, kind, source_dims, weights_dims, result, attributes):
    is_quantized = draft.chance(0.4)
    if is_quantized:
        is_spatial_first = attributes.get("weights_format", "X")[0] == "X"
        axis = int(kind == "ConvTranspose")
        axis = len(weights_dims) - 1 - axis if is_spatial_first else axis
        inputs = [
            epilogues.int8_source(draft, source_dims, repeat=0),
            epilogues.int8_weights(draft, weights_dims, axis)
            if draft.chance(0.9)
            else draft.tensor(draft.float_type, weights_dims, data=(-0.5, 0.5)),
        ]
    else:
        inputs = [
            draft.tensor(draft.float_type, source_dims, repeat=0),
            draft.tensor(
                draft.float_type,
                weights_dims,
                data=(-0.5, 0.5),
                property=draft.pick(None, "constant"),
            ),
        ]
    bias = draft.pick(None, "input", "input", "op")
    channels = [draft.dims(result)[images.channel_axis]]
    vector = [draft.tensor(draft.float_type, channels)] if bias else []
    y = draft.op(kind, inputs + vector * (bias == "input"), [result], **attributes)
    if bias == "op":
        y = draft.op("BiasAdd", [y, *vector], **images.format)
    if not is_quantized and draft.chance(0.15):
        y = batch_norm_inference(draft, y, **images.format)
    return epilogues.conclude(draft, y, is_quantized)


def _convolution(draft, kind):
    images, is_transposed = _Images(draft), kind == "ConvTranspose"
    sizes, kernel, result_sizes, attributes = _window(draft, images, is_transposed=is_transposed)
    groups = draft.pick(1, 1, 1, 2, 3, 8, 17)
    inner, outer = (
        draft.pick(1, 1, 1, 2) if groups > 3 else min(draft.size(), 32 // groups) for _ in range(2)
    )
    attributes |= {"groups": groups} if groups > 1 else draft.some(groups=1)
    pair = [inner * groups, outer] if is_transposed else [outer * groups, inner]
    if draft.chance(0.5):
        weights, attributes["weights_format"] = pair + kernel, "IOX" if is_transposed else "OIX"
    else:
        weights = kernel + pair[::-1]
        attributes |= draft.some(weights_format="XOI" if is_transposed else "XIO")
    source, result = images.dims(inner * groups, sizes), images.tensor(outer * groups, result_sizes)
    of, direction = draft.float_type, draft.pick("", "", "", "Data", *["Weights"] * draft.is_small)
    if not direction:
        _fused_convolution(draft, images, kind, source, weights, result, attributes)
        return
    x, w = draft.tensor(of, source, repeat=0), draft.tensor(of, weights)
    if direction == "Data":
        if draft.is_small and not is_transposed:
            attributes |= draft.some(dst_shape=source)
        draft.op(f"{kind}BackwardData", [result, w], [x], **attributes)
        return
    attributes |= draft.some(weights_shape=weights)
    draft.op(f"{kind}BackwardWeights", [x, result], [w], **attributes)
    if not is_transposed and draft.chance(0.1):
        draft.op("BiasAddBackward", [result], [draft.tensor(of, [outer * groups])], **images.format)


def _convolution_block(draft):
    """Convolutions in a row: a pointwise and a depthwise one, or a residual block."""
    images, channels, is_residual = _Images(draft), draft.pick(4, 16, 32), draft.chance(0.5)
    sizes, ones, of = images.sizes(), [1] * images.rank, draft.float_type

    def convolve(x, size, groups=1):
        weights = draft.tensor(
            of, [channels, channels // groups, *[size] * images.rank], data=(-0.2, 0.2)
        )
        bias = [draft.tensor(of, [channels])] if is_residual or draft.chance(0.5) else []
        pads = [size // 2] * images.rank
        window = {"strides": ones, "dilations": ones, "pads_begin": pads, "pads_end": pads}
        return draft.op(
            "Convolution",
            [x, weights, *bias],
            groups=groups,
            weights_format="OIX",
            **window,
            **images.format,
        )

    x = images.tensor(channels, sizes)
    if is_residual:
        y = draft.op("ReLU", [convolve(draft.op("ReLU", [convolve(x, 1)]), 3)])
        draft.op("ReLU", [draft.op("Add", [convolve(y, 1), x])])
    else:
        epilogues.post_ops(draft, convolve(convolve(x, 1), 3, channels))


def _pooling(draft):
    images, channels = _Images(draft), draft.size()
    kind, is_forward = draft.pick("MaxPool", "AvgPool"), draft.chance(0.7)
    more = {"exclude_pad": draft.chance(0.5)} if kind == "AvgPool" else {}
    if is_forward and more.get("exclude_pad", True):
        more |= draft.some(rounding_type=draft.pick("floor", "ceil"))
    has_dilations = kind == "MaxPool" and draft.chance(0.7)
    sizes, kernel, result_sizes, attributes = _window(draft, images, has_dilations, **more)
    attributes["kernel"] = kernel
    if not is_forward:
        x, slope = images.tensor(channels, sizes), images.tensor(channels, result_sizes)
        if kind == "MaxPool":
            draft.op("MaxPoolBackward", [x, slope], **attributes)
        else:
            attributes |= draft.some(src_shape=draft.dims(x)) if draft.is_small else {}
            draft.op("AvgPoolBackward", [slope], [x], **attributes)
    elif draft.chance(0.35):
        x = epilogues.dequantize(draft, images.tensor(channels, sizes, draft.pick("s8", "u8")))
        y = draft.op(kind, [x], [images.tensor(channels, result_sizes, "f32")], **attributes)
        epilogues.quantize(draft, epilogues.post_ops(draft, y, is_quantized=True))
    else:
        x, y = images.tensor(channels, sizes), images.tensor(channels, result_sizes)
        epilogues.post_ops(draft, draft.op(kind, [x], [y], **attributes))


def _interpolation(draft):
    images, channels = _Images(draft), draft.size()
    sizes, result_sizes = images.sizes(), images.sizes()
    linear = ["linear", "bilinear", "trilinear"][images.rank - 1]
    attributes = {"mode": draft.pick("nearest", "linear", linear), "sizes": result_sizes}
    if draft.chance(0.4):
        scales = [draft.pick(0.5, 0.75, 1.0, 1.5, 2.0) if size > 1 else 2.0 for size in sizes]
        by_scales = [int(size * scale) for size, scale in zip(sizes, scales, strict=True)]
        attributes["scales"] = scales
        if draft.chance(0.8):  # else the sizes prevail
            result_sizes = by_scales
            del attributes["sizes"]
    attributes |= images.format | draft.some(coordinate_transformation_mode="half_pixel")
    x, y = images.tensor(channels, sizes), images.tensor(channels, result_sizes)
    if not draft.is_small and channels > 1 and draft.chance(0.5):  # so that each image is large
        for tid in x, y:
            draft.tensors[tid][1][0], draft.tensors[tid][2]["repeat"] = 1, images.channel_axis
    if draft.chance(0.3):
        draft.op("InterpolateBackward", [x, y], **attributes)
    else:
        epilogues.post_ops(draft, draft.op("Interpolate", [x], [y], **attributes))


GRAPH_CONVOLUTION = Family(
    lambda draft: (
        _convolution_block(draft) if draft.chance(0.05) else _convolution(draft, "Convolution")
    )
)
GRAPH_CONV_TRANSPOSE = Family(lambda draft: _convolution(draft, "ConvTranspose"))
GRAPH_POOLING = Family(_pooling)
GRAPH_INTERPOLATION = Family(_interpolation)

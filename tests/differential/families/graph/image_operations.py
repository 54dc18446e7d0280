"""What the convolutions, poolings and interpolations compute."""

import math

import torch
from torch.nn import functional

from .operations import along, channel_axis, gradients


def paddings(sizes, kernel, attributes, is_transposed=False):
    """For each spatial axis, the padding before and after it."""
    mode, pairs = attributes.get("auto_pad", "None"), []
    dilations = attributes.get("dilations", [1] * len(sizes))
    for axis, (size, stride) in enumerate(zip(sizes, attributes["strides"], strict=True)):
        window = (kernel[axis] - 1) * dilations[axis] + 1
        total = max(window - (stride if is_transposed else size % stride or stride), 0)
        before, after = {
            "None": (attributes["pads_begin"][axis], attributes["pads_end"][axis]),
            "VALID": (0, 0),
            "SAME_UPPER": (total // 2, total - total // 2),
            "SAME_LOWER": (total - total // 2, total // 2),
        }[mode]
        if attributes.get("rounding_type") == "ceil":
            after += -(size + before + after - window) % stride
        pairs.append((before, after))
    return pairs


def _pad(x, pairs, value=0.0):
    return functional.pad(x, [side for pair in reversed(pairs) for side in pair], value=value)


def _on_channels_first(function):
    def wrapped(x, *others, data_format="NXC", **attributes):
        axis = channel_axis(data_format)
        return function(x.movedim(axis, 1), *others, **attributes).movedim(1, axis)

    return wrapped


def _spatial_last(weights, weights_format):
    moved = weights.movedim([-1, -2], [0, 1]) if weights_format[0] == "X" else weights
    return moved.clone(memory_format=torch.contiguous_format)


@_on_channels_first
def _convolution(x, weights, bias=None, weights_format="XIO", groups=1, **window):
    weights = _spatial_last(weights, weights_format)
    padded = _pad(x, paddings(x.shape[2:], weights.shape[2:], window))
    convolve = getattr(functional, f"conv{x.ndim - 2}d")
    return convolve(
        padded.clone(memory_format=torch.contiguous_format),
        weights,
        bias,
        window["strides"],
        0,
        window["dilations"],
        groups,
    )


@_on_channels_first
def _conv_transpose(x, weights, bias=None, weights_format="XOI", groups=1, **window):
    weights = _spatial_last(weights, weights_format)
    convolve = getattr(functional, f"conv_transpose{x.ndim - 2}d")
    full = convolve(x, weights, None, window["strides"], 0, 0, groups, window["dilations"])
    pairs = paddings(x.shape[2:], weights.shape[2:], window, is_transposed=True)
    full = _pad(full, [(0, extra) for extra in window.get("output_padding", [])])
    y = _pad(full, [(-before, -after) for before, after in pairs])
    return y if bias is None else y + along(bias, 1, y.ndim)


def _windows(x, fill, kernel, **window):
    """With one more axis, which runs over each window."""
    x = _pad(x, paddings(x.shape[2:], kernel, window), fill)
    dilations = window.get("dilations", [1] * len(kernel))
    for axis, (size, step) in enumerate(zip(kernel, dilations, strict=True)):
        x = x.unfold(2 + axis, (size - 1) * step + 1, window["strides"][axis])[..., ::step]
    return x.flatten(-len(kernel))


@_on_channels_first
def _max_pool(x, **window):
    y = _windows(x, -math.inf, **window).max(-1).values
    return torch.where(y == -math.inf, math.nan, y)  # a window that sees only padding


@_on_channels_first
def _average_pool(x, exclude_pad, **window):
    counts = _windows(torch.ones_like(x), float(not exclude_pad), **window).sum(-1)
    return _windows(x, 0.0, **window).sum(-1) / counts


@_on_channels_first
def _interpolate(x, mode, sizes=None, scales=None, coordinate_transformation_mode=None):
    sizes = sizes or [int(n * scale) for n, scale in zip(x.shape[2:], scales, strict=True)]
    for axis, size in enumerate(sizes, 2):
        count, odd = x.shape[axis], 2 * torch.arange(size) + 1
        if mode == "nearest":
            x = x.index_select(axis, odd * count // (2 * size))
            continue
        places = (odd.double() * count / (2 * size) - 0.5).clamp(0, count - 1)
        ends = (x.index_select(axis, end.long()) for end in (places.floor(), places.ceil()))
        x = torch.lerp(*ends, along(places.frac(), axis, x.ndim))
    return x


def _by_source(forward):
    """The gradient of a linear op's first input, whose dimensions are `shape`."""

    def function(slope, *others, shape, dst_shape=None, src_shape=None, **attributes):
        source = torch.zeros(shape, dtype=torch.float64)
        return gradients(lambda x: forward(x, *others, **attributes), [source], slope)

    return function


def _by_weights(forward):
    def function(x, slope, shape, weights_shape=None, **attributes):
        weights = torch.zeros(shape, dtype=torch.float64)
        return gradients(lambda weights: forward(x, weights, **attributes), [weights], slope)

    return function


def _at_source(forward):
    return lambda x, slope, **attributes: gradients(lambda x: forward(x, **attributes), [x], slope)


# These take the dimensions of their result as `shape`.
TOLD_THEIR_SHAPE = {
    "AvgPoolBackward": _by_source(_average_pool),
    "ConvTransposeBackwardData": _by_source(_conv_transpose),
    "ConvTransposeBackwardWeights": _by_weights(_conv_transpose),
    "ConvolutionBackwardData": _by_source(_convolution),
    "ConvolutionBackwardWeights": _by_weights(_convolution),
}
OPERATIONS = TOLD_THEIR_SHAPE | {
    "AvgPool": _average_pool,
    "ConvTranspose": _conv_transpose,
    "Convolution": _convolution,
    "Interpolate": _interpolate,
    "InterpolateBackward": _at_source(_interpolate),
    "MaxPool": _max_pool,
    "MaxPoolBackward": _at_source(_max_pool),
}

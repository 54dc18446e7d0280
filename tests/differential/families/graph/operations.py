"""What each kind of op computes, in PyTorch. A function takes the op's inputs and attributes."""

import torch

from ...formulas import BINARY as BINARY_ALGORITHMS
from ...formulas import ELTWISE


def _eltwise(name, **defaults):
    def function(x, **attributes):
        given = {"alpha": 0, "beta": 0} | defaults | attributes
        return ELTWISE[name](x, given["alpha"], given["beta"])

    return function


UNARY = {
    "Abs": _eltwise("abs"),
    "Clamp": lambda x, min, max: x.clamp(min, max),
    "Elu": _eltwise("elu"),
    "Exp": _eltwise("exp"),
    "GELU": lambda x, mode="gelu_erf": ELTWISE[mode](x, 0, 0),
    "HardSigmoid": _eltwise("hardsigmoid"),
    "HardSwish": _eltwise("hardswish", alpha=1 / 6, beta=0.5),
    "LeakyReLU": _eltwise("relu"),
    "Log": _eltwise("log"),
    "Mish": _eltwise("mish"),
    "Pow": _eltwise("pow", alpha=1),
    "ReLU": _eltwise("relu"),
    "Reciprocal": lambda x: 1 / x,
    "Round": _eltwise("round"),
    "Sigmoid": _eltwise("logistic"),
    "SoftPlus": lambda x, beta=1: ELTWISE["soft_relu"](x, beta, 0),
    "Sqrt": _eltwise("sqrt"),
    "Square": _eltwise("square"),
    "Tanh": _eltwise("tanh"),
}
BINARY = {
    "Add": "add",
    "Divide": "div",
    "Maximum": "max",
    "Minimum": "min",
    "Multiply": "mul",
    "Subtract": "sub",
}
REDUCTIONS = {
    "ReduceL1": lambda x: x.abs().sum(-1),
    "ReduceL2": lambda x: x.square().sum(-1).sqrt(),
    "ReduceMax": lambda x: x.amax(-1),
    "ReduceMean": lambda x: x.mean(-1),
    "ReduceMin": lambda x: x.amin(-1),
    "ReduceProd": lambda x: x.prod(-1),
    "ReduceSum": lambda x: x.sum(-1),
}
# The derivative as a function of the result, for the attribute `use_dst`.
SLOPES_BY_RESULT = {
    "Clamp": lambda y, min, max: (min < y) & (y < max),
    "Elu": lambda y, alpha: torch.where(y > 0, 1, y + alpha),
    "ReLU": lambda y: y > 0,
    "Sigmoid": lambda y: y * (1 - y),
    "Sqrt": lambda y: 0.5 / y,
    "Tanh": lambda y: 1 - y * y,
}
DIFFERENTIABLE = [*SLOPES_BY_RESULT, "Abs", "GELU", "HardSigmoid", "HardSwish", "Mish", "SoftPlus"]


def gradients(function, arguments, slope):
    leaves = [each.clone().requires_grad_() for each in arguments]
    # Given the slope as an argument, autograd would take seconds to import SymPy.
    return torch.autograd.grad((function(*leaves) * slope).sum(), leaves)


def along(vector, axis, rank):
    return vector.reshape([-1 if each == axis % rank else 1 for each in range(rank)])


def channel_axis(data_format):
    return 1 if data_format == "NCX" else -1


def _unary_backward(kind):
    def function(x, slope, use_dst=kind in SLOPES_BY_RESULT, **attributes):
        if use_dst:
            return slope * SLOPES_BY_RESULT[kind](x, **attributes)
        # The derivative may have a step here, where either side is right.
        before, after = (
            gradients(lambda x: UNARY[kind](x, **attributes), [x + shift], slope)[0]
            for shift in (-1e-6, 1e-6)
        )
        return torch.where((before - after).abs() < 1e-3, (before + after) / 2, torch.nan)

    return function


def _binary(name):
    return lambda a, b, auto_broadcast=None: BINARY_ALGORITHMS[name](a, b).double()


def _reduction(reduce):
    def function(x, axes, keep_dims=False):
        axes = [axis % x.ndim for axis in axes]
        result = reduce(x.movedim(axes, list(range(-len(axes), 0))).flatten(-len(axes)))
        kept = [1 if axis in axes else size for axis, size in enumerate(x.shape)]
        return result.reshape(kept) if keep_dims else result

    return function


def _spread(table, x, qtype="per_tensor", axis=1, group_shape=()):
    """A scale or a zero point for each element of `x`."""
    table = torch.as_tensor(table, dtype=torch.float64)
    if qtype == "per_group":
        for dim, group in enumerate(group_shape):
            table = table.repeat_interleave(group, dim)
        return table
    return along(table, axis, x.ndim) if qtype == "per_channel" else table.reshape(())


def _quantize(x, scales, zps=0, **how):
    return x / _spread(scales, x, **how) + _points(zps, x, how)


def _points(zps, x, how):
    return zps if isinstance(zps, int) else _spread(zps, x, **how)


def _dequantize(x, scales, zps=0, **how):
    return (x - _points(zps, x, how)) * _spread(scales, x, **how)


def _matmul(a, b, bias=0, transpose_a=False, transpose_b=False, accumulation_mode=None):
    a = a.mT if transpose_a and a.ndim > 1 else a
    return a @ (b.mT if transpose_b and b.ndim > 1 else b) + bias


def _prelu(x, slope, data_format="NXC", per_channel_broadcast=True):
    if slope.ndim == 1 and x.ndim > 1 and per_channel_broadcast:
        slope = along(slope, channel_axis(data_format), x.ndim)
    return torch.where(x > 0, x, slope * x)


def _reshape(x, shape, special_zero):
    return x.reshape([x.shape[i] if n == 0 and special_zero else n for i, n in enumerate(shape)])


OPERATIONS = {
    **UNARY,
    **{f"{kind}Backward": _unary_backward(kind) for kind in DIFFERENTIABLE},
    **{kind: _binary(name) for kind, name in (BINARY | {"GreaterEqual": "ge"}).items()},
    **{kind: _reduction(reduce) for kind, reduce in REDUCTIONS.items()},
    "BiasAdd": lambda x, bias, data_format="NXC": (
        x + along(bias, channel_axis(data_format), x.ndim)
    ),
    "BiasAddBackward": lambda slope, data_format="NXC": (
        slope.movedim(channel_axis(data_format), 0).flatten(1).sum(1)
    ),
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Dequantize": _dequantize,
    "DynamicDequantize": _dequantize,
    "DynamicQuantize": _quantize,
    "GenIndex": lambda x, axis: (
        along(torch.arange(x.shape[axis]), axis, x.ndim).double().expand_as(x)
    ),
    "MatMul": _matmul,
    "PReLU": _prelu,
    "PReLUBackward": lambda x, weights, slope, **attributes: gradients(
        lambda *both: _prelu(*both, **attributes), [x, weights], slope
    ),
    "Quantize": _quantize,
    "Reorder": lambda x: x,
    "Select": lambda condition, a, b, auto_broadcast=None: torch.where(condition != 0, a, b),
    "SquaredDifference": lambda a, b, auto_broadcast=None: (a - b) ** 2,
    "StaticReshape": _reshape,
    "StaticTranspose": lambda x, order: x.permute(order),
    "TypeCast": lambda x: x,
}

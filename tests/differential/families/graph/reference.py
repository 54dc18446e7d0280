"""Evaluates a graph in float64, and follows the error that rounding explains from op to op."""

import functools
import itertools

import numpy as np
import torch

from ...estimates import F32_PRECISION, HALF_A_STEP, Estimate, precision_of
from ...number_types import limits, rounded
from . import dropout, image_operations, normalizing_operations, operations

_FUNCTIONS = operations.OPERATIONS | normalizing_operations.OPERATIONS | image_operations.OPERATIONS
_FUNCTIONS["Dropout"] = dropout.dropout
_EXACT = {"Concat", "GenIndex", "GreaterEqual", "MaxPool", "Reorder", "Select", "TypeCast"}
_EXACT |= {"StaticReshape", "StaticTranspose"}
_PRODUCTS = {"MatMul", "Convolution", "ConvTranspose", "SoftMaxBackward"}
_SUMS = {*normalizing_operations.OPERATIONS, *image_operations.OPERATIONS, *operations.REDUCTIONS}
_SUMS = (_SUMS | {"MatMul", "PReLUBackward", "BiasAddBackward"}) - {"SoftMax", "ReduceProd"}


def _call(function, *arrays):
    results = function(*(torch.from_numpy(np.array(each, np.float64)) for each in arrays))
    return [each.numpy() for each in (results if isinstance(results, tuple) else [results])]


def _ends(estimate):
    if not np.any(estimate.error):
        return [estimate.value]
    return [estimate.value - estimate.error, estimate.value + estimate.error]


def _inherited_errors(kind, function, inputs, values, attributes):
    """How far the inputs' errors can move each result."""
    if not any(np.any(each.error) for each in inputs):
        return [0.0] * len(values)
    if kind == "SoftMaxBackward":  # its one subtraction would let errors cancel
        axis = attributes.get("axis", 1)
        function = lambda slope, y: y * (slope + (slope * y).sum(axis, keepdim=True))  # noqa: E731
    if kind in _PRODUCTS:
        least = _call(function, *(np.abs(each.value) for each in inputs))[0]
        return [_call(function, *(np.abs(each.value) + each.error for each in inputs))[0] - least]
    if kind == "SoftMax":
        errors = np.where(values[0] < 1e-100, 0, inputs[0].error)
        worst = errors.max(attributes.get("axis", 1), keepdims=True)
        return [values[0] * np.expm1(2 * worst), worst]
    # The other ops are elementwise or monotonic, so their extremes are at the ends.
    corners = [_call(function, *corner) for corner in itertools.product(*map(_ends, inputs))]
    errors = [
        np.max([np.where(each[i] == value, 0, np.abs(each[i] - value)) for each in corners], 0)
        for i, value in enumerate(values)
    ]
    if kind in ("Divide", "Reciprocal"):
        return [np.where(np.abs(inputs[-1].value) > inputs[-1].error, errors[0], np.nan)]
    return errors


def _own_error(kind, value, source, types):
    if kind in _EXACT:
        return 0.0
    if kind in _SUMS:
        estimate = Estimate.of(value, precision_of(types))
        if kind.endswith("Backward") and 0 < value.size < source.size:  # its terms may cancel
            estimate = estimate.summed_in("f32", np.abs(source).sum() / value.size)
        return estimate.error
    size = np.abs(np.where(np.isinf(value), 0, value)) + 0.1
    if kind == "SoftMax" and value.shape != source.shape:
        # The statistics are the largest input plus a logarithm, and the two may cancel.
        return F32_PRECISION * (size + np.log(source.size / value.size))
    if kind == "HardSwishBackward":  # at a kink, the slope of either side is right
        return F32_PRECISION * size + np.where(np.abs(source) == 3, np.abs(value), 0)
    if kind == "SquaredDifference":  # the difference may be stored
        return precision_of(types) * size
    if kind == "SoftPlus":  # its terms are as large as its argument, even where it is near 0
        return F32_PRECISION * size + 4 * HALF_A_STEP["f32"] * np.abs(source)
    return F32_PRECISION * size


def _as_stored(estimate, type_name):
    """What the next op reads. A fusion may keep a float in more bits than its type has."""
    value, error = estimate.value, estimate.error
    if type_name in HALF_A_STEP:
        size = np.where(np.isinf(value), 0, np.abs(value))
        is_exact = (error == 0) & (rounded(value, type_name) == value)
        error = error + np.where(is_exact, 0, (size + error) * HALF_A_STEP[type_name])
        return Estimate(np.where(size + error < limits(type_name)[1], value, np.nan), error)
    low, high = (rounded(np.nan_to_num(value + side), type_name) for side in (-error, error))
    return Estimate(np.where(np.isnan(value + error), np.nan, (low + high) / 2), (high - low) / 2)


def evaluate(case, inputs):
    """Gives an estimate of each tensor before it is rounded to its type."""
    tensors = case["tensors"]
    estimates = {tid: Estimate(value, 0.0) for tid, value in inputs.items()}
    stored = dict(estimates)
    with np.errstate(all="ignore"):
        for kind, input_ids, output_ids, attributes in case["ops"]:
            function = functools.partial(_FUNCTIONS[kind], **attributes)
            if kind in image_operations.TOLD_THEIR_SHAPE:
                function = functools.partial(function, shape=tensors[output_ids[0]][1])
            if kind == "BatchNormTrainingBackward" and len(output_ids) == 1:
                input_ids = input_ids[:4]  # the manual says that gamma is then ignored
            sources = [stored[tid] for tid in input_ids]
            values = _call(function, *(each.value for each in sources))
            errors = _inherited_errors(kind, function, sources, values, attributes)
            types = [tensors[tid][0] for tid in input_ids]
            for tid, value, error in zip(output_ids, values, errors, strict=False):
                assert list(value.shape) == tensors[tid][1], (kind, value.shape)
                estimates[tid] = Estimate(
                    value, error + _own_error(kind, value, sources[0].value, types)
                )
                stored[tid] = _as_stored(estimates[tid], tensors[tid][0])
    return estimates

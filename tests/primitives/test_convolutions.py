"""Convolution, deconvolution and inner product: forward, backward data and backward weights."""

from functools import partial

import numpy as np
import pytest
from support.compute import run
from support.descs import TRAINING, chosen
from support.reference import assert_close, assert_gradients, convolution

import dnnl


def deconvolution(src, weights, bias, strides, dilates, padding):
    """A convolution by the mirrored kernel, of the source with zeros between its elements."""
    sizes = [(size - 1) * step + 1 for size, step in zip(src.shape[2:], strides, strict=True)]
    spread = np.zeros((*src.shape[:2], *sizes), src.dtype)
    spread[(..., *(slice(None, None, step) for step in strides))] = src
    axes = tuple(range(-len(strides), 0))
    margins = [(weights.shape[i] - 1) * (dilates[i] + 1) - padding[i] for i in axes]
    return convolution(spread, np.flip(weights, axes), bias, [1] * len(axes), dilates, margins)


def inner_product(src, weights, bias):
    return src.reshape(len(src), -1) @ weights.reshape(len(weights), -1).T + bias


def check_all_passes(engine, random, name, reference, shapes, algorithm=(), geometry=()):
    inputs = {key: random(*shape) for key, shape in shapes.items()}
    expected = reference(**inputs)
    diff_dst = random(*expected.shape)
    src, weights, bias, dst = map(chosen, [*shapes.values(), expected.shape])
    forward, backward_data, backward_weights = (
        getattr(dnnl, f"{name}_{step}") for step in ("forward", "backward_data", "backward_weights")
    )

    hint = forward.primitive_desc(engine, TRAINING, *algorithm, src, weights, bias, dst, *geometry)
    assert_close(run(forward, hint, **inputs), expected)

    pd = backward_data.primitive_desc(engine, *algorithm, src, weights, dst, *geometry, hint)
    found = run(backward_data, pd, ["diff_src"], weights=inputs["weights"], diff_dst=diff_dst)
    pd = backward_weights.primitive_desc(
        engine, *algorithm, src, weights, bias, dst, *geometry, hint
    )
    outputs = ["diff_weights", "diff_bias"]
    found |= run(backward_weights, pd, outputs, src=inputs["src"], diff_dst=diff_dst)
    assert_gradients(reference, inputs, diff_dst, found)


@pytest.mark.parametrize("reference", [convolution, deconvolution])
@pytest.mark.parametrize(
    ("src", "weights", "strides", "dilates", "padding"),
    [
        pytest.param((2, 3, 7), (4, 3, 3), [2], [0], [1], id="1d"),
        pytest.param((2, 3, 5, 4), (4, 3, 3, 2), [2, 1], [0, 0], [1, 0], id="2d"),
        pytest.param((1, 2, 3, 3, 4), (4, 2, 2, 2, 3), [1] * 3, [0] * 3, [0, 1, 1], id="3d"),
        pytest.param((1, 2, 6, 6), (4, 2, 3, 2), [1, 1], [1, 2], [1, 1], id="dilated"),
        pytest.param((1, 6, 4, 4), (2, 2, 3, 3, 3), [1, 1], [0, 0], [1, 1], id="grouped"),
        pytest.param((1, 4, 5, 5), (4, 1, 1, 3, 3), [2, 2], [0, 0], [1, 1], id="depthwise"),
    ],
)
def test_convolution(engine, random, reference, src, weights, strides, dilates, padding):
    name = reference.__name__
    check_all_passes(
        engine,
        random,
        name,
        partial(reference, strides=strides, dilates=dilates, padding=padding),
        {"src": src, "weights": weights, "bias": (4,)},
        [dnnl.algorithm[f"{name}_direct"]],
        [strides, dilates, padding, padding],
    )


@pytest.mark.parametrize("features", [(7,), (3, 2, 2)])
def test_inner_product(engine, random, features):
    shapes = {"src": (3, *features), "weights": (5, *features), "bias": (5,)}
    check_all_passes(engine, random, "inner_product", inner_product, shapes)


def test_convolution_by_keywords_without_bias_or_dilation(engine, random):
    src, weights = random(1, 16, 6, 6), random(32, 16, 3, 3)
    pd = dnnl.convolution_forward.primitive_desc(
        engine,
        TRAINING,
        dnnl.algorithm.convolution_auto,
        src_desc=chosen(src.shape),
        weights_desc=chosen(weights.shape),
        dst_desc=chosen((1, 32, 6, 6)),
        strides=[1, 1],
        padding_l=[1, 1],
        padding_r=[1, 1],
    )
    found = run(dnnl.convolution_forward, pd, src=src, weights=weights)
    assert_close(found, convolution(src, weights, 0, [1, 1], [0, 0], [1, 1]))

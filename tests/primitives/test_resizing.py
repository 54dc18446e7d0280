"""Pooling, resampling and reduction."""

import numpy as np
import pytest
from support.compute import run
from support.descs import INFERENCE, TRAINING, plain
from support.reference import assert_close, assert_gradients, windows

import dnnl

POOLING = {
    "max": (np.max, -np.inf),
    "avg_include_padding": (np.mean, 0.0),
    "avg_exclude_padding": (np.nanmean, np.nan),
}
P, EPS = 3.0, 0.5
REDUCTION = {
    "max": np.max,
    "min": np.min,
    "sum": np.sum,
    "mul": np.prod,
    "mean": np.mean,
    "norm_lp_max": lambda src, axis: np.maximum((abs(src) ** P).sum(axis), EPS) ** (1 / P),
    "norm_lp_sum": lambda src, axis: ((abs(src) ** P).sum(axis) + EPS) ** (1 / P),
    "norm_lp_power_p_max": lambda src, axis: np.maximum((abs(src) ** P).sum(axis), EPS),
    "norm_lp_power_p_sum": lambda src, axis: (abs(src) ** P).sum(axis) + EPS,
}


def resample(src, sizes, name):
    """Both grids have their samples at the centres of the pixels."""
    for axis, size in enumerate(sizes, 2):
        known = np.arange(src.shape[axis])
        wanted = (np.arange(size) + 0.5) * len(known) / size - 0.5
        if name == "nearest":
            wanted = np.floor(wanted + 0.5)
        weights = np.array([np.interp(wanted, known, unit) for unit in np.eye(len(known))])
        src = np.moveaxis(np.moveaxis(src, axis, -1) @ weights, -1, axis)
    return src


@pytest.mark.parametrize("dilation", [[0, 0], [1, 0]])
@pytest.mark.parametrize("name", POOLING)
def test_pooling(engine, random, name, dilation):
    kernel, strides, padding = [3, 2], [2, 1], [1, 1]
    combine, fill = POOLING[name]

    def reference(src):
        return combine(windows(src, kernel, strides, dilation, padding, fill), axis=(-2, -1))

    src = random(1, 3, 7, 4)
    expected = reference(src)
    settings = dnnl.algorithm[f"pooling_{name}"], plain(src.shape), plain(expected.shape)
    settings += (strides, kernel, dilation, padding, padding)
    hint = dnnl.pooling_forward.primitive_desc(engine, TRAINING, *settings)
    saved = run(dnnl.pooling_forward, hint, ["dst", "workspace"], src=src)
    assert_close(saved.pop("dst"), expected)

    pd = dnnl.pooling_backward.primitive_desc(engine, *settings, hint)
    diff_dst = random(*expected.shape)
    found = run(dnnl.pooling_backward, pd, ["diff_src"], diff_dst=diff_dst, **saved)
    assert_gradients(reference, {"src": src}, diff_dst, found)


@pytest.mark.parametrize("sizes", [(6, 10), (2, 3)])
@pytest.mark.parametrize("name", ["nearest", "linear"])
def test_resampling(engine, random, name, sizes):
    src, diff_dst = random(1, 2, 3, 5), random(1, 2, *sizes)
    settings = dnnl.algorithm[f"resampling_{name}"], plain(src.shape), plain(diff_dst.shape)
    hint = dnnl.resampling_forward.primitive_desc(engine, TRAINING, *settings)
    assert_close(run(dnnl.resampling_forward, hint, src=src), resample(src, sizes, name))

    pd = dnnl.resampling_backward.primitive_desc(engine, *settings, hint)
    found = run(dnnl.resampling_backward, pd, ["diff_src"], diff_dst=diff_dst)
    assert_gradients(lambda src: resample(src, sizes, name), {"src": src}, diff_dst, found)


def test_resampling_by_factors(engine, random):
    src, nearest = random(1, 2, 3, 5), dnnl.algorithm.resampling_nearest
    pd = dnnl.resampling_forward.primitive_desc(
        engine, INFERENCE, nearest, [2, 3], plain(src.shape)
    )
    assert_close(run(dnnl.resampling_forward, pd, src=src), src.repeat(2, 2).repeat(3, 3))


@pytest.mark.parametrize("axes", [(1,), (0, 2)])
@pytest.mark.parametrize("name", REDUCTION)
def test_reduction(engine, random, name, axes):
    src = random(2, 3, 4)
    expected = np.expand_dims(REDUCTION[name](src, axis=axes), axes)
    algorithm = dnnl.algorithm[f"reduction_{name}"]
    pd = dnnl.reduction.primitive_desc(
        engine, algorithm, plain(src.shape), plain(expected.shape), P, EPS
    )
    assert_close(run(dnnl.reduction, pd, src=src), expected)

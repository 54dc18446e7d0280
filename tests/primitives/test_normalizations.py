"""Batch, group, layer and local response normalization."""

import numpy as np
import pytest
from support.compute import run
from support.descs import INFERENCE, TRAINING, plain
from support.reference import assert_close, assert_gradients, windows
from support.releases import only_on

import dnnl

FLAGS = dnnl.normalization_flags
AFFINE = FLAGS.use_scale | FLAGS.use_shift
EPSILON = 1e-3
SHAPE = (2, 4, 3, 5)


def standardize(src, axes):
    return (src - src.mean(axes, keepdims=True)) / np.sqrt(src.var(axes, keepdims=True) + EPSILON)


def per_channel(values):
    return values[:, None, None]


def batch(src, scale, shift):
    return standardize(src, (0, 2, 3)) * per_channel(scale) + per_channel(shift)


def batch_relu(src, scale, shift):
    return np.maximum(batch(src, scale, shift), 0)


def group(src, scale, shift):
    normal = standardize(src.reshape(len(src), 2, -1), 2).reshape(src.shape)
    return normal * per_channel(scale) + per_channel(shift)


def layer(src, scale, shift):
    return standardize(src, -1) * scale + shift


@pytest.mark.parametrize(
    ("name", "reference", "channels", "groups", "flags"),
    [
        ("batch", batch, 4, (), AFFINE),
        ("batch", batch_relu, 4, (), AFFINE | FLAGS.fuse_norm_relu),
        pytest.param("group", group, 4, (2,), AFFINE, marks=only_on(">=3.3")),
        ("layer", layer, 5, (), AFFINE),
    ],
)
def test_training(engine, random, name, reference, channels, groups, flags):
    forward = getattr(dnnl, f"{name}_normalization_forward")
    backward = getattr(dnnl, f"{name}_normalization_backward")
    inputs = {"src": random(*SHAPE), "scale": random(channels), "shift": random(channels)}
    md, diff_dst = plain(SHAPE), random(*SHAPE)

    hint = forward.primitive_desc(engine, TRAINING, md, md, *groups, EPSILON, flags)
    workspace = ["workspace"] if FLAGS.fuse_norm_relu in flags else []
    saved = run(forward, hint, ["dst", "mean", "variance", *workspace], **inputs)
    assert_close(saved.pop("dst"), reference(**inputs))

    kind = dnnl.prop_kind.backward
    pd = backward.primitive_desc(engine, kind, md, md, md, *groups, EPSILON, flags, hint)
    saved |= {"src": inputs["src"], "scale": inputs["scale"], "diff_dst": diff_dst}
    found = run(backward, pd, ["diff_src", "diff_scale", "diff_shift"], **saved)
    assert_gradients(reference, inputs, diff_dst, found)


def test_batch_normalization_gives_and_takes_statistics(engine, random):
    forward, md, src = dnnl.batch_normalization_forward, plain(SHAPE), random(*SHAPE)
    pd = forward.primitive_desc(engine, TRAINING, md, md, EPSILON, FLAGS.none)
    found = run(forward, pd, ["dst", "mean", "variance"], src=src)
    assert_close(found["mean"], src.mean((0, 2, 3)))
    assert_close(found["variance"], src.var((0, 2, 3)))

    mean, variance = random(4), random(4) + 2
    pd = forward.primitive_desc(engine, INFERENCE, md, md, EPSILON, FLAGS.use_global_stats)
    expected = (src - per_channel(mean)) / np.sqrt(per_channel(variance) + EPSILON)
    assert_close(run(forward, pd, src=src, mean=mean, variance=variance), expected)


@only_on(">=3.9")
def test_rms_normalization(engine, random):
    forward, md, src = dnnl.layer_normalization_forward, plain((3, 8)), random(3, 8)
    pd = forward.primitive_desc(engine, INFERENCE, md, md, EPSILON, FLAGS.rms_norm)
    assert_close(run(forward, pd, src=src), src / np.sqrt((src**2).mean(1)[:, None] + EPSILON))


@pytest.mark.parametrize("name", ["lrn_across_channels", "lrn_within_channel"])
def test_lrn(engine, random, name):
    size, alpha, beta, k = settings = 3, 0.5, 0.75, 2.0

    def reference(src):
        if name == "lrn_within_channel":
            energy = windows(src**2, [size] * 2, [1, 1], [0, 0], [1, 1]).mean((-2, -1))
        else:
            around = windows(src.swapaxes(1, 2) ** 2, [size, 1], [1, 1], [0, 0], [1, 0])
            energy = around.mean((-2, -1)).swapaxes(1, 2)
        return src * (k + alpha * energy) ** -beta

    algorithm, md, src, diff_dst = (
        dnnl.algorithm[name],
        plain(SHAPE),
        random(*SHAPE),
        random(*SHAPE),
    )
    hint = dnnl.lrn_forward.primitive_desc(engine, TRAINING, algorithm, md, md, *settings)
    saved = run(dnnl.lrn_forward, hint, ["dst", "workspace"], src=src)
    assert_close(saved.pop("dst"), reference(src))

    pd = dnnl.lrn_backward.primitive_desc(engine, algorithm, md, md, md, *settings, hint)
    found = run(dnnl.lrn_backward, pd, ["diff_src"], src=src, diff_dst=diff_dst, **saved)
    assert_gradients(reference, {"src": src}, diff_dst, found)

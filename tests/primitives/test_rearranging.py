"""Reorder, concat, sum and shuffle."""

import numpy as np
import pytest
from support.compute import run
from support.descs import F32, TRAINING, plain
from support.reference import assert_close, assert_gradients

import dnnl


def sources(arrays):
    return {dnnl.DNNL_ARG_MULTIPLE_SRC + i: array for i, array in enumerate(arrays)}


def test_reorder_into_blocks(engine, stream, random):
    src, stored = random(1, 16, 2, 3), np.zeros(96, np.float32)
    blocked = dnnl.memory.desc(src.shape, F32, dnnl.memory.format_tag.nChw8c)
    source, target = dnnl.memory.from_array(src, engine), dnnl.memory(blocked, engine, stored)
    dnnl.reorder(source, target).execute(stream, source, target)
    stream.wait()
    assert_close(stored, src.reshape(2, 8, 6).swapaxes(1, 2).ravel(), 0)


def test_reorder_quantizes_and_saturates(engine, random):
    src, scales = 3 * random(4, 8), np.array([0.01, 0.02, 0.05, 0.1], np.float32)
    attr = dnnl.primitive_attr()
    attr.set_scales_mask(dnnl.DNNL_ARG_DST, 1)
    target = plain(src.shape, dnnl.memory.data_type.s8)
    pd = dnnl.reorder.primitive_desc(engine, plain(src.shape), engine, target, attr)
    extra = {dnnl.DNNL_ARG_ATTR_SCALES | dnnl.DNNL_ARG_DST: scales}
    found = run(dnnl.reorder, pd, src=src, extra=extra)
    assert_close(found, np.clip(np.rint(src / scales[:, None]), -128, 127), 0)


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_concat(engine, random, axis):
    parts = [random(2, 3, 4).repeat(count, axis) for count in (1, 3, 2)]
    pd = dnnl.concat.primitive_desc(engine, axis, [plain(part.shape) for part in parts])
    assert_close(run(dnnl.concat, pd, extra=sources(parts)), np.concatenate(parts, axis), 0)


def test_sum(engine, random):
    parts, scales = random(3, 4, 5), [1.0, -2.0, 0.5]
    pd = dnnl.sum.primitive_desc(engine, scales, [plain((4, 5))] * 3)
    assert_close(run(dnnl.sum, pd, extra=sources(parts)), np.tensordot(scales, parts, 1))


def test_shuffle(engine, random):
    def reference(src):
        return src[:, [0, 2, 4, 1, 3, 5]]

    src, diff_dst, md = random(2, 6, 3), random(2, 6, 3), plain((2, 6, 3))
    hint = dnnl.shuffle_forward.primitive_desc(engine, TRAINING, md, md, axis=1, group_size=2)
    assert_close(run(dnnl.shuffle_forward, hint, src=src), reference(src), 0)

    pd = dnnl.shuffle_backward.primitive_desc(engine, md, md, 1, 2, hint)
    found = run(dnnl.shuffle_backward, pd, ["diff_src"], diff_dst=diff_dst)
    assert_gradients(reference, {"src": src}, diff_dst, found)

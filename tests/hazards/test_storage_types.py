"""The 4-bit types and e8m0, which store weights and scales."""

import numpy as np
import pytest
from support.descs import data_type, desc, plain
from support.executions import cases
from support.releases import only_on
from support.tensors import attributes, matmul_of, numbers, refused

import dnnl
from dnnl import memory

pytestmark = only_on(">=3.11")

WHOLE = np.random.default_rng(0).integers(0, 16, (8, 8), np.uint8)
PARTS = pytest.mark.parametrize(
    ("dims", "offsets"), [([4, 8], [4, 0]), ([4, 4], [0, 0]), ([4, 4], [2, 2]), ([4, 4], [2, 1])]
)


def packed(values):
    return values.ravel()[::2] | values.ravel()[1::2] << 4


def part_of(storage, dims, offsets, engine):
    md = plain(WHOLE.shape, data_type.u4).submemory_desc(dims, offsets)
    where = tuple(slice(start, start + size) for start, size in zip(offsets, dims, strict=True))
    return memory(md, engine, storage.data), where


@PARTS
def test_a_submemory_as_weights(dims, offsets, engine, stream):
    weights, where = part_of(packed(WHOLE), dims, offsets, engine)
    a, c = numbers(2, dims[0]), numbers(2, dims[1])
    attr = attributes(fpmath_mode=[(dnnl.fpmath_mode.strict, True)])
    matmul, args = matmul_of(engine, a, weights, c, attr=attr)
    matmul.execute(stream, args)
    np.testing.assert_array_equal(c, a @ WHOLE[where])


@PARTS
def test_a_reorder_into_a_submemory(dims, offsets, engine, stream):
    storage, expected = packed(WHOLE), WHOLE.copy()
    part, where = part_of(storage, dims, offsets, engine)
    expected[where] = 15 - WHOLE[where]
    source = memory.from_array(expected[where].astype(np.float32), engine)
    dnnl.reorder(source, part).execute(stream, source, part)
    np.testing.assert_array_equal(storage, packed(expected))


def test_a_reorder_from_the_last_rows(engine):
    part, where = part_of(packed(WHOLE), [4, 8], [4, 0], engine)
    np.testing.assert_array_equal(part.to(plain([4, 8])), WHOLE[where])


@pytest.mark.parametrize(
    ("name", "of", "message"),
    [("resampling_forward", "e8m0", "no e8m0 data"), ("shuffle_forward", "u4", "no 4-bit type")],
)
def test_they_are_no_types_for_other_data(name, of, message, engine):
    arguments = [
        desc(each.get_dims(), "nchw", of) if isinstance(each, memory.desc) else each
        for each in cases(engine, plain)[name][0]
    ]
    with refused(message):
        getattr(dnnl, name).primitive_desc(*arguments)

"""Types and layouts that oneDNN accepts and then crashes on or misreads."""

import pytest
from support.executions import F32, TRAINING, cases, plain
from support.releases import release_is
from support.tensors import refused

import dnnl
from dnnl import memory


def tagged(dims, tag, of="f32"):
    return memory.desc(dims, memory.data_type[of], memory.format_tag[tag])


def test_a_sum_that_converts_into_a_submemory(engine):
    part = tagged([4, 4], "ab", "s8").submemory_desc([2, 4], [2, 0])
    with refused("dst: expected no submemory offset.*reorder it first"):
        dnnl.sum.primitive_desc(engine, part, [1.0], [plain([2, 4])])


def test_an_rnn_over_a_batch_of_one_with_a_short_stride(engine):
    def md(dims):
        dims = [1 if size == 2 else size for size in dims]
        return memory.desc(dims, F32, [4, 1, 1]) if dims == [3, 1, 4] else plain(dims)

    with refused("src_layer_desc: expected no stride shorter than the last dimension"):
        dnnl.gru_forward.primitive_desc(*cases(engine, md)["gru_forward"][0])


@pytest.mark.parametrize(
    ("name", "of", "tag", "batch", "message"),
    [
        ("softmax_forward", "s8", "nChw16c", 2, "no padded blocks of an 8-bit type"),
        ("shuffle_forward", "f32", "nChw8c", 0, "no dimension of size 0"),
        *[("resampling_forward", "e8m0", "nchw", 2, "no e8m0 data")] * release_is(">=3.7"),
        *[("shuffle_forward", "u4", "nchw", 2, "no 4-bit type")] * release_is(">=3.5"),
    ],
)
def test_types_and_blocks_that_crash_a_primitive(name, of, tag, batch, message, engine):
    def md(dims):
        return tagged([batch, *dims[1:]], tag, of)

    arguments = [
        md(a.get_dims()) if isinstance(a, memory.desc) else a for a in cases(engine, plain)[name][0]
    ]
    with refused(message):
        getattr(dnnl, name).primitive_desc(*arguments)


def test_resampling_an_image_of_one_pixel(engine):
    def make(src_tag, dst_tag):
        src = tagged([2, 4, 1, 1], src_tag)
        dst = tagged([2, 4, 3, 3], dst_tag)
        nearest = dnnl.algorithm.resampling_nearest
        return dnnl.resampling_forward.primitive_desc(engine, TRAINING, nearest, src, dst)

    with refused("src_desc: expected a channels-last tag"):
        make("nchw", "nhwc")
    assert make("nhwc", "nhwc")
    assert make("nchw", "nchw")

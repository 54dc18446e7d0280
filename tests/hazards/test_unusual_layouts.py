"""Submemory, gaps and mixed layouts: each primitive refuses them or gives the row-major result."""

import contextlib
import itertools

import numpy as np
import pytest
from support.executions import F32, NAMES, TRAINING, cases, execution, plain
from support.releases import release_is
from support.tensors import refused

import dnnl
from dnnl import memory


def at_an_offset(dims):
    return plain([dims[0] + 1, *dims[1:]]).submemory_desc(dims, [1] + [0] * (len(dims) - 1))


def with_gaps(dims):
    return memory.desc(dims, F32, plain([size + 1 for size in dims]).get_strides())


def every_other(dims):
    first, *rest = plain(dims).get_strides()
    return memory.desc(dims, F32, [2 * first, *rest])


def column_major(dims):
    return memory.desc(dims, F32, plain(dims[::-1]).get_strides()[::-1])


def results(name, md, stream):
    """From the same logical inputs, whatever the layouts."""
    engine = stream.get_engine()
    if "_backward" in name:
        forward = execution(name.partition("_backward")[0] + "_forward", engine, md)
        fill_and_run(forward, stream)
    case = execution(name, engine, md)
    if "WORKSPACE" in case.inputs:
        case.inputs["WORKSPACE"] = forward.outputs["WORKSPACE"]
    fill_and_run(case, stream)
    return [np.array(mem) for key, mem in case.outputs.items() if key != "WORKSPACE"]


def fill_and_run(case, stream):
    for key, mem in case.inputs.items():
        if key != "WORKSPACE":
            values = np.random.default_rng(len(key)).uniform(0.1, 1, mem.get_desc().get_dims())
            source = memory.from_array(values.astype(np.float32), stream.get_engine())
            dnnl.reorder(source, mem).execute(stream, source, mem)
    case.run(stream)


@pytest.mark.parametrize("name", NAMES)
def test_a_layout_is_refused_or_read_rightly(name, stream):
    expected = results(name, plain, stream)
    layouts = [at_an_offset, with_gaps, every_other, column_major]
    for layout, ranks in itertools.product(layouts, [{1}, {3}, {2, 4}]):

        def md(dims, layout=layout, ranks=ranks):
            return layout(dims) if len(dims) in ranks else plain(dims)

        with contextlib.suppress(dnnl.error):
            for actual, wanted in zip(results(name, md, stream), expected, strict=True):
                np.testing.assert_allclose(actual, wanted, 1e-3, 1e-4, err_msg=layout.__name__)


@pytest.mark.parametrize("layout", [at_an_offset, with_gaps])
@pytest.mark.parametrize("name", ["reorder", "concat", "sum", "eltwise_forward", "pooling_forward"])
def test_those_that_read_submemory_rightly_take_it(name, layout, stream):
    np.testing.assert_allclose(results(name, layout, stream), results(name, plain, stream), 1e-5)


def test_the_refusal_gives_the_way_out(engine):
    with refused(r"src_desc: expected no submemory offset.*reorder it first.* at offset 3"):
        dnnl.matmul.primitive_desc(engine, at_an_offset([5, 3]), plain([3, 4]), plain([5, 4]))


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
        return memory.desc([batch, *dims[1:]], memory.data_type[of], memory.format_tag[tag])

    arguments = [
        md(a.get_dims()) if isinstance(a, memory.desc) else a for a in cases(engine, plain)[name][0]
    ]
    with refused(message):
        getattr(dnnl, name).primitive_desc(*arguments)


def test_resampling_an_image_of_one_pixel(engine):
    def make(src_tag, dst_tag):
        src = memory.desc([2, 4, 1, 1], F32, memory.format_tag[src_tag])
        dst = memory.desc([2, 4, 3, 3], F32, memory.format_tag[dst_tag])
        nearest = dnnl.algorithm.resampling_nearest
        return dnnl.resampling_forward.primitive_desc(engine, TRAINING, nearest, src, dst)

    with refused("src_desc: expected a channels-last tag"):
        make("nchw", "nhwc")
    assert make("nhwc", "nhwc")
    assert make("nchw", "nchw")

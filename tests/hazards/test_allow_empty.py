"""`allow_empty=True` gives an empty descriptor where oneDNN declines, and else a guard raises."""

import pytest
from support.descs import F32, LATE, S32, data_type, desc, plain
from support.executions import HALVED, IMAGE, NAMES, POOL, cases, execution, forward_of
from support.releases import release_is
from support.tensors import attributes, refused

import dnnl
from dnnl import algorithm, memory

if release_is("<3.13"):
    pytest.skip("the guards do not ask older releases first", allow_module_level=True)


def changed(name, changes, **options):
    """Makes a primitive's usual descriptor, with other arguments at some places."""

    def make(engine, **more):
        arguments = list(cases(engine, plain)[name][0])
        if "_backward" in name:
            arguments.append(execution(forward_of(name), engine).pd)
        for place, value in changes.items():
            arguments[place] = value
        return getattr(dnnl, name).primitive_desc(*arguments, **options, **more)

    return make


def of_desc(function, *arguments):
    return lambda engine, **options: function(*arguments, **options)


def operand(dims):
    return attributes(("binary", algorithm.binary_add, plain(dims)))


DECLINED = {
    "4-bit data": changed("convolution_forward", {3: desc(IMAGE, "abcd", "u4")}),
    "e8m0 data": changed("inner_product_forward", {2: desc([5, 3], "ab", "e8m0")}),
    "no source": changed("convolution_forward", {3: memory.desc()}),
    "no sources": changed("concat", {3: []}),
    "a sparse source": changed("eltwise_forward", {3: memory.desc.coo([4, 4], F32, 2, S32)}),
    "a matrix to pool": changed("pooling_forward", {3: plain([2, 4]), 4: plain([2, 4])}),
    "ranks that differ": changed("resampling_forward", {4: plain([2, 4, 3])}),
    "a stride that misses": changed("convolution_forward", {7: [2**40, 1]}),
    "a padding that misses": changed("deconvolution_forward", {8: [1, 2**40]}),
    "a kernel that misses": changed("pooling_forward", {6: [0, 2]}),
    "a negative size": changed("lrn_forward", {5: -1}),
    "slopes that do not fit": changed("prelu_forward", {3: plain([1, 3, 1, 1])}),
    "run-time slopes": changed("prelu_forward", {3: plain([1, LATE, 1, 1])}),
    "an axis outside": changed("concat", {2: 4}),
    "an operand's rank": changed("matmul", {}, attr=operand([4])),
    "gradients that differ": changed("eltwise_backward", {2: plain(HALVED)}),
    "a third stride, and overlap": of_desc(memory.desc, [2, 3], F32, [1, 1, 1]),
    "a part outside": of_desc(plain([2, 3]).submemory_desc, [3, 3, 1], [0, 0]),
    "an axis twice": of_desc(plain([2, 3]).permute_axes, [0, 0, 1]),
    "other elements": of_desc(plain([2, 3]).reshape, [7, 0]),
    "CSR in three dimensions": of_desc(memory.desc.csr, [2, 2, 2], F32, -1, S32, S32),
    "COO beyond any size": of_desc(memory.desc.coo, [2**40, 2**40], F32, 1, S32),
    "packed without a type": of_desc(memory.desc.packed, [2, 2], data_type.undef, -1),
}

HARMFUL = {
    "src_desc: expected 3, 4 or 5": changed("pooling_forward", {3: memory.desc()}),
    "diff_src_desc: expected 3, 4": changed("deconvolution_backward_data", {2: plain([2])}),
    "concat_dimension: expected": changed("concat", {1: plain(IMAGE), 2: -2}),
    "strides: expected 2": changed("pooling_forward", {5: POOL[0][:1]}),
    "strides: expected values": changed("pooling_forward", {4: plain([2, 4, 1, 3]), 5: [2**32, 2]}),
    "dst_desc: expected dimensions": changed("softmax_forward", {4: plain(HALVED)}),
    "hint_fwd_pd: expected a forward pass": changed("resampling_backward", {3: plain(IMAGE)}),
    "src_desc: expected a memory descriptor": changed(
        "matmul", {1: memory.desc([-1], F32, [1], allow_empty=True)}
    ),
    "local_size: expected": changed("lrn_forward", {5: 0}),
    "strides: expected no zero": of_desc(memory.desc, [2, 3], F32, [0, 1]),
    "nnz: expected": of_desc(memory.desc.csr, [2, 2], F32, -1, S32, S32),
    "permutation: expected 2": of_desc(plain([2, 3]).permute_axes, [1, 0, 2]),
}


@pytest.mark.parametrize("case", DECLINED)
def test_what_onednn_declines_is_empty(case, engine):
    assert not DECLINED[case](engine, allow_empty=True)
    with pytest.raises(dnnl.error):
        DECLINED[case](engine)


@pytest.mark.parametrize("message", HARMFUL)
def test_what_onednn_would_take_or_crash_on_still_raises(message, engine):
    with refused(message):
        HARMFUL[message](engine, allow_empty=True)


@pytest.mark.parametrize("name", NAMES)
def test_a_valid_descriptor_is_the_same_either_way(name, engine):
    make = changed(name, {})
    assert make(engine, allow_empty=True).impl_info_str() == make(engine).impl_info_str()

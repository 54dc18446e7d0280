"""Indexes, typed queries and blobs."""

import numpy as np
import pytest
from support.descs import F32, S32, plain
from support.executions import NAMES, execution
from support.releases import only_on
from support.tensors import attributes, refused

import dnnl
from dnnl import algorithm, memory, query


@pytest.mark.parametrize("name", NAMES)
def test_a_negative_index_into_a_primitive_descriptor(name, engine):
    pd = execution(name, engine).pd
    for what in [each for each in query if each.name.endswith("_md")]:
        with refused("idx: expected 0 or more.* got -1"):
            pd.query_md(what, -1)
    assert pd.query_md(query.src_md, 1000).is_zero()


def test_a_negative_index_of_a_source(engine):
    pd = execution("concat", engine).pd
    with refused("idx"):
        pd.src_desc(-1)
    assert pd.src_desc(1).get_dims() == [2, 4, 6, 6]


def test_query_s64_takes_only_queries_of_its_type(engine):
    pd = execution("lrn_forward", engine).pd
    for what in query:
        if what.name.endswith("_s64"):
            assert pd.query_s64(what) >= 0
        else:
            with refused("what: expected a query whose name ends in _s64"):
                pd.query_s64(what)
    assert pd.query_s64(query.local_size_s64) == 3


@pytest.mark.parametrize("index", [-1, 1, 2**31 - 1])
def test_an_index_outside_the_post_ops(index):
    ops = attributes(("sum", 2.0)).get_post_ops()
    for name in ["kind", *(each for each in dir(ops) if each.startswith("get_params_"))]:
        with refused(f"index: expected .* got {index}"):
            getattr(ops, name)(index)
    assert ops.get_params_sum(0)[0] == 2


@only_on(">=3.9")
@pytest.mark.parametrize("index", [-1, 3])
def test_an_index_outside_the_buffers(index, engine):
    sparse = memory.desc.csr([4, 4], F32, 5, S32, S32)
    mem = memory(sparse, engine)
    for ask in [sparse.get_size, sparse.get_data_type, mem.get_data_handle, mem.map_data]:
        with refused(f"index: expected .* got {index}"):
            ask(index)
    with refused("index"):
        plain([4]).get_size(-1)
    assert [sparse.get_size(each) for each in range(3)] == [20, 20, 20]


@only_on(">=3.9")
def test_the_absent_operand_of_a_binary_post_op_is_the_zero_descriptor():
    for _ in range(20):  # oneDNN's would be whatever the heap held
        ops = attributes(("sum",), ("binary", algorithm.binary_add, plain([4]))).get_post_ops()
        assert ops.get_params_binary(1)[2].get_blob() == memory.desc().get_blob()


def test_the_size_of_no_type():
    with refused("adata_type: expected a type with a size"):
        memory.data_type_size(memory.data_type.undef)


@only_on(">=3.5")
def test_a_short_long_or_garbage_blob():
    blob = plain([2, 3]).get_blob()
    for wrong in [b"", blob[:-1], blob + b"\0"]:
        with refused(f"blob: expected {len(blob)} bytes, got {len(wrong)}"):
            memory.desc(wrong)
    noise = np.random.default_rng(0).bytes(len(blob))
    for wrong in [noise, b"\xff" * len(blob), blob[:8] + noise[8:], blob[:200] + noise[200:]]:
        with refused("blob: expected the result of get_blob"):
            memory.desc(wrong)


@only_on(">=3.10")
def test_every_real_blob_is_taken(engine):
    tag, s8 = memory.format_tag, memory.data_type.s8
    blocked = memory.desc([2, 19, 3, 3], F32, tag.nChw8c)
    compensated = dnnl.convolution_forward.primitive_desc(
        *(engine, dnnl.prop_kind.forward_inference, algorithm.convolution_direct),
        *(memory.desc(d, s8, tag.any) for d in ([1, 32, 5, 5], [32, 32, 3, 3], [1, 32, 3, 3])),
        *([1, 1], [0, 0], [0, 0]),
    ).weights_desc()
    descs = [
        *(memory.desc(), memory.desc([2, 3], F32, tag.any), plain([0, 3]), blocked, compensated),
        *(
            plain([dnnl.DNNL_RUNTIME_DIM_VAL, 3]),
            blocked.submemory_desc([1, 3, 2, 2], [1, 8, 0, 1]),
        ),
        *(memory.desc.csr([4, 4], F32, 5, S32, S32), memory.desc.coo([4, 4], F32, 5, S32)),
        *(memory.desc.packed([4, 4], s8, 5), memory.desc.host_scalar(F32)),
    ]
    for desc in descs:
        assert memory.desc(desc.get_blob()).get_blob() == desc.get_blob()

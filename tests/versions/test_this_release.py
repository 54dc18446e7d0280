"""What holds for whichever release `dnnl` is. test_matrix.py runs this file on each of them."""

import gc
import importlib.util
import pickle

import numpy as np
import pytest
from support.compute import run, with_post_ops
from support.descs import F32, INFERENCE, chosen, plain
from support.reference import assert_close, convolution
from support.releases import only_on, release_is

import dnnl


def describe(primitive_class, engine, *arguments):
    if release_is("<3"):
        return primitive_class.primitive_desc(primitive_class.desc(*arguments), engine)
    return primitive_class.primitive_desc(engine, *arguments)


def ramp(*shape):
    return np.linspace(-1, 1, np.prod(shape), dtype=np.float32).reshape(shape)


def test_matmul(engine):
    src, weights = ramp(5, 7), ramp(7, 3)
    pd = describe(dnnl.matmul, engine, plain((5, 7)), plain((7, 3)), plain((5, 3)))
    assert_close(run(dnnl.matmul, pd, src=src, weights=weights), src @ weights)


def test_convolution_in_the_layouts_that_it_prefers(engine):
    inputs = {"src": ramp(2, 16, 7, 7), "weights": ramp(32, 16, 3, 3), "bias": ramp(32)}
    expected = convolution(**inputs, strides=[2, 2], dilates=[0, 0], padding=[1, 1])
    mds = [chosen(array.shape) for array in (*inputs.values(), expected)]
    settings = INFERENCE, dnnl.algorithm.convolution_direct, *mds, [2, 2], [1, 1], [1, 1]
    pd = describe(dnnl.convolution_forward, engine, *settings)
    assert_close(run(dnnl.convolution_forward, pd, **inputs), expected, 1e-3)


def test_objects_outlive_what_they_were_made_from():
    engine, md = dnnl.engine(dnnl.engine.kind.cpu, 0), plain((4, 4))
    pd = describe(dnnl.matmul, engine, md, md, md)
    matmul, stream, dst = dnnl.matmul(pd), dnnl.stream(engine), dnnl.memory(pd.dst_desc(), engine)
    src = dnnl.memory.from_array(ramp(4, 4), engine)
    for source in (engine, md, pd):
        source.close()
    gc.collect()
    arguments = {dnnl.DNNL_ARG_SRC: src, dnnl.DNNL_ARG_WEIGHTS: src, dnnl.DNNL_ARG_DST: dst}
    matmul.execute(stream, arguments)
    stream.wait()
    view = np.asarray(dst)
    dst.close()
    assert_close(view, ramp(4, 4) @ ramp(4, 4))


def test_a_plan_runs(engine):
    md, result = plain((4, 4)), np.zeros((4, 4), np.float32)
    src, dst = (dnnl.memory.from_array(array, engine) for array in (ramp(4, 4), result))
    arguments = {dnnl.DNNL_ARG_SRC: src, dnnl.DNNL_ARG_WEIGHTS: src, dnnl.DNNL_ARG_DST: dst}
    matmul = dnnl.matmul(describe(dnnl.matmul, engine, md, md, md))
    dnnl.plan(dnnl.stream(engine), [(matmul, arguments)]).run()
    assert_close(result, ramp(4, 4) @ ramp(4, 4))


def test_arrays_are_shared_and_pickled(engine):
    array = ramp(3, 4).T
    memory = dnnl.memory.from_array(array, engine)
    assert np.shares_memory(np.asarray(memory), array)
    assert_close(np.asarray(pickle.loads(pickle.dumps(memory))), array, 0)


def test_a_refusal_has_its_status(engine):
    with pytest.raises(dnnl.error) as caught:
        describe(dnnl.matmul, engine, plain((2, 3)), plain((4, 5)), plain((2, 5)))
    assert caught.value.status is dnnl.status.invalid_arguments


def test_the_c_api_is_there():
    assert dnnl.c.dnnl_data_type_size(dnnl.c.dnnl_data_type_t(F32.value)) == 4


def test_it_mirrors_its_own_headers():
    before_3 = release_is("<3")
    assert hasattr(dnnl.convolution_forward, "desc") == before_3
    assert hasattr(dnnl.query, "op_d") == before_3
    assert (importlib.util.find_spec("dnnl.graph") is None) == before_3
    assert hasattr(dnnl, "graph") != before_3


@pytest.mark.parametrize(
    "count",
    [
        pytest.param(count, marks=only_on(f"=={release}"))
        for release, count in {"3.13.4": 55, "2.6.3": 40, "2.3": 38}.items()
    ],
)
def test_query_has_its_members(count):
    assert len(dnnl.query.__members__) == count


@only_on("==2.3")
def test_query_of_2_3():
    names = list(dnnl.query.__members__)
    assert (names[0], names[-1]) == ("undef", "exec_arg_md")
    assert "convolution_d" in names


@only_on("==3.13.4")
def test_enums_of_3_13_4():
    assert [hint.name for hint in dnnl.cpu_isa_hints] == ["no_hints", "prefer_ymm"]
    mode = dnnl.c.dnnl_graph_dump_mode_t
    modes = [mode[f"dnnl_graph_dump_mode_{name}"] for name in ("none", "subgraph", "graph")]
    assert modes == [0, 1, 2]
    assert isinstance(modes[1] | modes[2], mode)


def test_what_is_borrowed_outlives_its_owner():
    engine, md = dnnl.engine(dnnl.engine.kind.cpu, 0), plain((4, 4))
    ops = dnnl.post_ops()
    ops.append_sum(0.5)
    attr, pd = with_post_ops(ops), describe(dnnl.matmul, engine, md, md, md)
    engines = [pd.get_engine()]
    if release_is("<3"):
        engines.append(dnnl.engine(pd))
    ops = attr.get_post_ops()
    for owner in (engine, attr, pd):
        owner.close()
    assert ops.get_params_sum(0)[0] == 0.5
    while engines:
        assert engines.pop(0).get_kind() is dnnl.engine.kind.cpu

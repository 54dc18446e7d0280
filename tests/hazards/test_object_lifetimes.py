"""Objects may go in any order, and copies of a handle never free it twice."""

import ctypes
import gc
import itertools

import numpy as np
import pytest
from support.descs import plain
from support.executions import FILTERS, IMAGE, NAMES, WINDOW, execution
from support.tensors import attributes, numbers, refused, relu_of, shared

import dnnl
from bindweed_runtime import live_objects
from dnnl import DNNL_ARG_DST, DNNL_ARG_SRC, algorithm, memory

CPU = dnnl.engine.kind.cpu
M_PERTURB = -6


@pytest.fixture(autouse=True)
def freed_memory_is_overwritten():
    """Otherwise a use after free tends to give the right answer."""
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(M_PERTURB, 0x5A)
    yield
    mallopt(M_PERTURB, 0)


@pytest.fixture(params=["drop", "close", "reset"])
def let_go(request):
    def let_go(thing):
        if request.param == "close":
            thing.close()
        if request.param == "reset":
            thing.reset(None)

    return let_go


@pytest.mark.parametrize("name", NAMES)
def test_a_primitive_outlives_its_engine_and_descriptor(name, let_go, stream):
    reference = execution(name, stream.get_engine())
    reference.run(stream)

    engine = dnnl.engine(CPU, 0)
    case, own_stream = execution(name, engine), dnnl.stream(engine)
    let_go(engine)
    let_go(case.pd)
    engine = case.pd = None
    case.run(own_stream)
    assert case.results() == reference.results()


def test_every_order_of_closing():
    gc.collect()
    before = live_objects()
    for order in itertools.permutations(range(5)):
        engine = dnnl.engine(CPU, 0)
        relu, args = relu_of(engine, *shared(engine, numbers(4), numbers(4)))
        things = [engine, dnnl.stream(engine), relu, *args.values()]
        closed = set()
        for index in order:
            things[index].close()
            closed.add(index)
            if closed == {0}:
                relu.execute(things[1], args)
            else:
                with pytest.raises(ValueError, match="closed"):
                    relu.execute(things[1], args)
    assert live_objects() == before


@pytest.mark.parametrize(
    "make",
    [
        dnnl.stream,
        lambda engine: memory(plain([4]), engine),
        lambda engine: execution("matmul", engine).pd,
        lambda engine: execution("reorder", engine).pd,
    ],
)
def test_an_engine_outlives_the_object_that_gave_it(make, let_go):
    owner = make(dnnl.engine(CPU, 0))
    engine = owner.get_engine()
    let_go(owner)
    del owner
    assert engine.get_kind() == CPU
    execution("matmul", engine).run(dnnl.stream(engine))


def test_a_c_descriptor_outlives_its_primitive(let_go):
    primitive = execution("matmul", dnnl.engine(CPU, 0)).primitive
    handle = primitive.get_primitive_desc()
    let_go(primitive)
    del primitive
    again = dnnl.primitive(handle)
    del handle
    assert again.get_kind() == dnnl.primitive.kind.matmul


def test_a_reorder_outlives_the_memories_that_it_was_made_from(let_go):
    engine = dnnl.engine(CPU, 0)
    src, dst = shared(engine, numbers(2, 3), numbers(3, 2).T)
    pd = dnnl.reorder.primitive_desc(src, dst)
    for thing in [engine, src, dst]:
        let_go(thing)
    del engine, src, dst, thing
    src, dst = shared(pd.get_src_engine(), numbers(2, 3), numbers(3, 2).T)
    dnnl.reorder(pd).execute(dnnl.stream(pd.get_dst_engine()), src, dst)
    np.testing.assert_array_equal(dst, src)


def implementations(pd):
    names = [pd.impl_info_str()]
    while pd.next_impl():
        names.append(pd.impl_info_str())
    return names


@pytest.mark.parametrize("name", ["pooling", "lrn", "batch_normalization", "shuffle"])
def test_a_backward_descriptor_outlives_its_hint(name, engine):
    pd = execution(f"{name}_backward", engine).pd
    assert all(implementations(pd))


def test_a_backward_descriptor_survives_its_hint_moving_on(engine, let_go):
    pooling = (algorithm.pooling_max, plain([1, 16, 4, 4]), plain([1, 16, 2, 2]))
    window = ([2, 2], [2, 2], [0, 0], [0, 0], [0, 0])

    def make():
        training = dnnl.prop_kind.forward_training
        hint = dnnl.pooling_forward.primitive_desc(engine, training, *pooling, *window)
        return hint, dnnl.pooling_backward.primitive_desc(engine, *pooling, *window, hint)

    expected = implementations(make()[1])
    hint, backward = make()
    assert len(implementations(hint)) > 1
    let_go(hint)
    del hint
    assert implementations(backward) == expected


def test_next_impl_moves_every_copy_but_no_primitive(engine, stream):
    case = execution("convolution_forward", engine)
    case.run(stream)
    first, results = case.pd.impl_info_str(), case.results()
    copy = type(case.pd)(case.pd)
    last = implementations(case.pd)[-1]
    assert copy.impl_info_str() == last != first

    case.clear()
    case.run(stream)
    assert case.results() == results
    case.primitive = dnnl.convolution_forward(copy)
    case.run(stream)
    assert case.results().keys() == results.keys()
    np.testing.assert_allclose(
        np.ravel(case.outputs["DST"]), np.frombuffer(results["DST"], np.float32), rtol=1e-5
    )


def test_get_post_ops_gives_a_copy(engine, stream):
    attr = attributes(("eltwise", algorithm.eltwise_linear, 2.0, 0.0))
    case, reference = (execution("matmul", engine, attr=attr) for _ in range(2))
    reference.run(stream)
    ops = attr.get_post_ops()
    ops.append_prelu(0)
    assert (ops.len(), attr.get_post_ops().len()) == (2, 1)
    attr.set_post_ops(ops)
    case.run(stream)
    assert case.results() == reference.results()


def test_a_buffer_lives_as_long_as_its_memory_and_views(engine, stream, let_go):
    mem = memory(plain([1000]), engine, numbers(1000))
    view = np.asarray(mem)
    mem.set_data_handle(-numbers(1000))
    relu, args = relu_of(engine, mem, memory(plain([1000]), engine))
    relu.execute(stream, args)
    result = np.asarray(args[DNNL_ARG_DST])
    for each in args.values():
        let_go(each)
    del mem, args, each
    np.testing.assert_array_equal(view, numbers(1000))
    np.testing.assert_array_equal(result, np.maximum(-numbers(1000), 0))


HANDLES = {
    "engine": (lambda engine: dnnl.engine(CPU, 0), lambda it: it.get_kind() == CPU),
    "stream": (dnnl.stream, lambda it: it.wait().get_engine().get_kind() == CPU),
    "desc": (lambda engine: plain([2, 3]), lambda it: it.get_dims() == [2, 3]),
    "memory": (lambda engine: shared(engine, np.ones(9, "f"))[0], lambda it: np.sum(it) == 9),
    "post_ops": (lambda engine: attributes(("sum",)).get_post_ops(), lambda it: it.len() == 1),
    "attr": (lambda engine: attributes(("sum",)), lambda it: it.get_post_ops().len() == 1),
    "pd": (
        lambda engine: execution("matmul", engine).pd,
        lambda it: it.dst_desc() == plain([5, 4]) and it.get_engine().get_kind() == CPU,
    ),
}


@pytest.mark.parametrize("kind", HANDLES)
@pytest.mark.parametrize("how", ["copy", "handle", "reset"])
def test_a_shared_handle_is_freed_once(kind, how, let_go):
    make, works = HANDLES[kind]
    original = make(dnnl.engine(CPU, 0))
    if how == "reset":
        other = make(dnnl.engine(CPU, 0))
        other.reset(original.get())
    else:
        other = type(original)(original if how == "copy" else original.get())
    let_go(original)
    del original
    assert works(other)
    other.close()


def test_the_guards_follow_a_reset(engine, stream):
    relu, args = relu_of(engine, *shared(engine, numbers(4), numbers(4)))
    relu.execute(stream, args)
    args[DNNL_ARG_SRC].reset(memory(plain([2]), engine).get())
    with refused(r"must be f32 \[4\]"):
        relu.execute(stream, args)

    other, args = relu_of(engine, *shared(engine, numbers(2), numbers(2)))
    relu.reset(other.get())
    relu.execute(stream, args)
    relu.reset(None)
    with pytest.raises(dnnl.error, match="empty"):
        relu.execute(stream, args)


def test_empty_handles_raise(engine, stream):
    relu, args = relu_of(engine, *shared(engine, numbers(4), numbers(4)))
    images = (plain(IMAGE), plain(FILTERS), plain(IMAGE))
    for misuse in [
        lambda: relu.execute(dnnl.stream(), args),
        lambda: dnnl.matmul().execute(stream, args),
        lambda: dnnl.matmul(dnnl.matmul.primitive_desc()),
        lambda: dnnl.matmul.primitive_desc().scratchpad_desc(),
        lambda: dnnl.plan(dnnl.stream(), []),
        lambda: dnnl.stream(dnnl.engine()),
        lambda: memory().set_data_handle(None),
        lambda: dnnl.reorder(memory(), memory()),
        lambda: dnnl.convolution_backward_data.primitive_desc(
            *(engine, algorithm.convolution_direct, *images, *WINDOW),
            dnnl.convolution_forward.primitive_desc(),
        ),
    ]:
        with pytest.raises(dnnl.error):
            misuse()

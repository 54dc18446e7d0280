"""Mistakes in running a compiled partition, and the lifetimes and threads around it."""

import gc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.child import run_source
from support.graphs import CPU, compile_op, lt, make_op, partitions_of, run
from support.releases import only_on
from support.tensors import numbers, refused

import dnnl
from bindweed_runtime import Pointer
from dnnl.graph import allocator, make_engine_with_allocator, partition, tensor

SQUARES = [lt(0, [4, 4]), lt(1, [4, 4]), lt(2, [4, 4])]
LEFT, RIGHT = numbers(4, 4), numbers(16).reshape(4, 4)


def product(engine):
    return compile_op(engine, "MatMul", SQUARES[:2], SQUARES[2:])


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (
            lambda a, b, c, new: ([a], [c]),
            "inputs: expected 2 tensors, as given to compile.., got 1",
        ),
        (lambda a, b, c, new: ([a, b, b], [c]), "inputs: expected 2 tensors"),
        (lambda a, b, c, new: ([a, b], []), "outputs: expected 1 tensors"),
        (lambda a, b, c, new: ([b, a], [c]), r"inputs\[0\]: expected tensor 0 .* got tensor 1"),
        (
            lambda a, b, c, new: ([a, tensor()], [c]),
            r"inputs\[1\]: expected a tensor, got an empty",
        ),
        (lambda a, b, c, new: ([a, new(lt(1, [2, 4]))], [c]), r"got tensor 1 \(f32 \[2, 4\]"),
        (lambda a, b, c, new: ([a, new(lt(1, [4, 4], "s32"))], [c]), r"got tensor 1 \(s32"),
        (lambda a, b, c, new: ([a, new(lt(1, [4, 4], strides=[1, 4]))], [c]), r"strides \[1, 4\]"),
        (lambda a, b, c, new: ([a, new(SQUARES[1], None)], [c]), "got one with a null handle"),
        (
            lambda a, b, c, new: ([a, b], [new(SQUARES[2], read_only(RIGHT.copy()))]),
            r"outputs\[0\]: expected a writable buffer",
        ),
        (
            lambda a, b, c, new: ([a, b], [new(SQUARES[2], a.get_data_handle())]),
            r"outputs\[0\]: expected a buffer of its own.* overlaps inputs\[0\]",
        ),
    ],
)
def test_wrong_tensors_are_refused_before_anything_is_written(mistake, message, engine, stream):
    def new(described, data=bytearray(64)):  # noqa: B008
        return tensor(described, engine, data)

    compiled, result = product(engine), np.zeros((4, 4), np.float32)
    a, b, c = map(new, SQUARES, [LEFT.copy(), read_only(RIGHT.copy()), result])
    wrong = mistake(a, b, c, new)
    with refused(message):
        compiled.execute(stream, *wrong)
    assert not result.any()
    compiled.execute(stream, [a, b], [c])
    np.testing.assert_array_equal(result, LEFT @ RIGHT)


def test_a_buffer_that_is_too_small(engine):
    with refused("64.* 60|60.* 64"):
        tensor(SQUARES[0], engine, bytearray(60))
    with refused("64.* 60|60.* 64"):
        tensor(SQUARES[0], engine, bytearray(64)).set_data_handle(bytearray(60))


def test_a_stream_of_another_engine(engine):
    with refused("astream: expected a stream of the engine given to compile"):
        run(product(engine), dnnl.stream(dnnl.engine(CPU, 0)), {0: LEFT, 1: RIGHT}, [2])


@only_on(">=3.4")
def test_a_new_tensor_is_zeroed(engine):
    for _ in range(3):  # so that one gets the block that another dirtied
        made = np.asarray(tensor(lt(0, [1000]), engine))
        assert not made.any()
        made[:] = 1


fuses_attention = only_on(">=3.11")


def softmax_of_product(engine):
    """Has an intermediate result, for which each run needs a scratchpad."""
    inputs = [lt(0, [1, 1, 4, 4]), lt(1, [1, 1, 4, 4]), lt(2, [1]), lt(3, [1, 1, 4, 4])]
    (fused,) = partitions_of(
        make_op(0, "MatMul", inputs[:2], [lt(4)]),
        make_op(1, "Divide", [lt(4), inputs[2]], [lt(5)]),
        make_op(2, "SoftMax", [lt(5)], [lt(6)], axis=3),
        make_op(3, "MatMul", [lt(6), inputs[3]], [lt(7)]),
    )
    weights = np.exp(LEFT @ RIGHT / 8)
    arrays = [LEFT[None, None], RIGHT[None, None], np.float32([8]), RIGHT[None, None]]
    expected = weights / weights.sum(1, keepdims=True) @ RIGHT
    return fused.compile(inputs, [lt(7)], engine), dict(enumerate(arrays)), expected[None, None]


@only_on(">=3.13")
def test_a_scratchpad_that_is_too_small(engine, stream):
    compiled, arrays, _ = softmax_of_product(engine)
    inputs = [tensor(compiled.query_logical_tensor(tid), engine, a) for tid, a in arrays.items()]
    output = tensor(compiled.query_logical_tensor(7), engine)
    with refused(r"scratchpad: expected at least \d+ contiguous bytes"):
        compiled.execute(stream, inputs, [output], tensor(lt(9, [1], "u8"), engine))


def test_an_op_serves_several_graphs_that_are_dropped(engine, stream):
    shared = make_op(0, "Clamp", [lt(0, [3])], [lt(1, [3])], min=0, max=2)
    parts = [partition(shared, CPU), *partitions_of(shared), *partitions_of(shared)]
    shared.close()
    for part in parts:
        compiled = part.compile([lt(0, [3])], [lt(1, [3])], engine)
        part.close()
        assert run(compiled, stream, {0: np.float32([-1, 1, 3])}, [1])[0].tolist() == [0, 1, 2]


@fuses_attention
def test_engines_come_and_go_under_the_cache_of_partitions():
    source = """
        import numpy as np, dnnl
        from hazards.test_graph_running import CPU, run, softmax_of_product
        for _ in range(40):
            with dnnl.engine(CPU, 0) as engine, dnnl.stream(engine) as stream:
                compiled, arrays, expected = softmax_of_product(engine)
                engine.close()
                assert np.allclose(run(compiled, stream, arrays, [7])[0], expected, atol=1e-4)
                compiled.close()
    """
    run_source(source, env={"MALLOC_PERTURB_": "165"})


@only_on(">=3.4")
def test_new_constants_at_an_old_address_are_not_taken_from_the_cache(engine, stream):
    inputs = [lt(0, [64, 64]), lt(1, [64, 64], constant=True)]
    source, weights = numbers(64, 64), np.zeros((64, 64), np.float32)
    dnnl.graph.set_constant_tensor_cache(1)
    try:
        compiled = compile_op(engine, "MatMul", inputs, [lt(2)])
        for value in (1, 2):
            weights[:] = value
            (result,) = run(compiled, stream, {0: source, 1: weights}, [2])
            np.testing.assert_array_equal(result, source @ weights)
    finally:
        dnnl.graph.set_constant_tensor_cache(0)


def test_threads_share_a_compiled_partition(engine):
    compiled = product(engine)

    def work(factor):
        stream = dnnl.stream(engine)
        runs = (run(compiled, stream, {0: LEFT * factor, 1: RIGHT}, [2])[0] for _ in range(50))
        return all(np.array_equal(result, LEFT * factor @ RIGHT) for result in runs)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(1, 5)))


def test_threads_build_one_graph():
    whole = dnnl.graph.graph(CPU)
    ops = [make_op(n, "ReLU", [lt(2 * n, [4])], [lt(2 * n + 1, [4])]) for n in range(200)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(whole.add_op, ops))
    whole.finalize()
    assert len(whole.get_partitions()) == 200


def engine_with(blocks, fail=None):
    """Only the engine keeps the allocator and its two functions."""

    def allocate(size, alignment):
        if fail:
            return fail()
        block = Pointer.allocate("uint8_t", size)
        blocks[block.address] = block
        blocks["count"] = blocks.get("count", 0) + 1
        return block

    def release(block):
        del blocks[block.address]

    engine = make_engine_with_allocator(CPU, 0, allocator(allocate, release))
    gc.collect()
    return engine


@fuses_attention
def test_an_allocator_written_in_python():
    blocks = {}
    engine = engine_with(blocks)
    compiled, arrays, expected = softmax_of_product(engine)
    result = run(compiled, dnnl.stream(engine), arrays, [7])[0]
    np.testing.assert_allclose(result, expected, atol=1e-4)
    assert list(blocks) == ["count"]


@fuses_attention
def test_an_allocator_that_fails():
    engine = engine_with({}, lambda: 1 / 0)
    compiled, arrays, _ = softmax_of_product(engine)
    with pytest.raises(ZeroDivisionError):
        run(compiled, dnnl.stream(engine), arrays, [7])

    engine = engine_with({}, lambda: None)
    compiled, arrays, expected = softmax_of_product(engine)
    result = run(compiled, dnnl.stream(engine), arrays, [7])[0]
    np.testing.assert_allclose(result, expected, atol=1e-4)


@only_on(">=3.4")
@pytest.mark.parametrize(
    "ending", ["", "del engine, compiled; gc.collect(); assert len(blocks) == 1"]
)
def test_cached_constants_go_back_to_the_allocator_or_are_left_at_exit(ending):
    source = f"""
        import gc, dnnl
        from hazards.test_graph_running import compile_op, engine_with, lt, numbers, run
        dnnl.graph.set_constant_tensor_cache(1)
        blocks = {{}}
        engine = engine_with(blocks)
        inputs = [lt(0, [1, 9, 9, 16]), lt(1, [3, 3, 16, 16], constant=True)]
        window = dict(strides=[1, 1], dilations=[1, 1], pads_begin=[0, 0], pads_end=[0, 0])
        compiled = compile_op(engine, "Convolution", inputs, [lt(2)], **window)
        arrays = {{each.get_id(): numbers(*each.get_dims()) for each in inputs}}
        run(compiled, dnnl.stream(engine), arrays, [2])
        assert len(blocks) == 2
        {ending}
    """
    assert run_source(source).stderr == ""

"""Arrays go into memory without a copy, or are refused with the way out."""

import array
import ctypes
import gc
import mmap
import weakref

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.descs import desc
from support.memories import counting, matmul, raw, relu
from support.releases import only_on

import dnnl
from bindweed_runtime import Pointer, Scope
from dnnl import memory

DTYPES = {
    "f32": np.float32,
    "f16": np.float16,
    "f64": np.float64,
    "s32": np.int32,
    "s8": np.int8,
    "u8": np.uint8,
    "bf16": ml_dtypes.bfloat16,
    "f8_e5m2": ml_dtypes.float8_e5m2,
    "f8_e4m3": ml_dtypes.float8_e4m3fn,
}


@pytest.mark.parametrize(("name", "dtype"), DTYPES.items())
def test_each_dtype_goes_in_and_out_without_a_copy(engine, name, dtype):
    source = counting(2, 4, dtype=dtype)
    mem = memory.from_array(source, engine)
    assert mem.get_desc() == desc([2, 4], "ab", name)
    view = np.asarray(mem)
    assert view.dtype == dtype and np.shares_memory(view, source)


@pytest.mark.parametrize("name", [name for name in DTYPES if name != "f64"])
def test_onednn_and_numpy_agree_on_what_the_bits_mean(engine, name):
    converted = memory.from_array(counting(2, 4, dtype=DTYPES[name]), engine).to(desc([2, 4], "ab"))
    np.testing.assert_array_equal(converted, counting(2, 4))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_onednn_reads_any_sliced_and_transposed_array_as_numpy_does(data):
    engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
    shape = data.draw(st.lists(st.integers(1, 5), min_size=1, max_size=4))
    starts = [data.draw(st.integers(0, n - 1)) for n in shape]
    stops = [data.draw(st.integers(start + 1, n)) for start, n in zip(starts, shape, strict=True)]
    source = counting(*shape)[tuple(map(slice, starts, stops))]
    source = np.expand_dims(source, data.draw(st.integers(0, source.ndim)))
    source = source.transpose(data.draw(st.permutations(range(source.ndim))))
    mem = memory.from_array(source, engine)
    assert np.shares_memory(np.asarray(mem), source)
    np.testing.assert_array_equal(mem.to(desc(source.shape, "abcde"[: source.ndim])), source)


def test_a_primitive_writes_into_a_slice_and_nowhere_else(engine, stream):
    a, b, whole = counting(3, 2).T, counting(3, 8)[:, 2:6], np.full((2, 6), -1, np.float32)
    matmul(stream, *(memory.from_array(each, engine) for each in (a, b, whole[:, 1:5])))
    np.testing.assert_array_equal(whole[:, 1:5], a @ b)
    assert (whole[:, [0, 5]] == -1).all()


def test_a_scalar_becomes_a_vector_of_one_and_an_empty_array_stays_empty(engine):
    assert np.asarray(memory.from_array(np.float32(3), engine)).tolist() == [3]
    assert np.asarray(memory.from_array(np.ones((0, 3), np.float32), engine)).shape == (0, 3)


def test_a_read_only_array_is_an_input_and_never_an_output(engine, stream):
    frozen = np.frombuffer(np.float32([-1, 2]).tobytes(), np.float32)
    source, target = memory.from_array(frozen, engine), memory(desc([2], "a"), engine)
    relu(stream, source, target)
    assert np.asarray(target).tolist() == [0, 2]
    for alias in (source, memory(desc([2], "a"), engine, source), memory(source)):
        assert not np.asarray(alias).flags.writeable and alias.map_data().view().readonly
        with pytest.raises(ValueError, match="DNNL_ARG_DST"):
            relu(stream, target, alias)
    assert frozen.tolist() == [-1, 2]


@pytest.mark.parametrize(
    "buffer",
    [
        array.array("f", range(6)),
        (ctypes.c_float * 3 * 2)((0, 1, 2), (3, 4, 5)),
        memoryview(counting(2, 3)),
        counting(2, 3).tobytes(),
        bytearray(counting(2, 3)),
        ctypes.create_string_buffer(counting(2, 3).tobytes(), 24),
        memoryview(b"x" + counting(2, 3).tobytes())[1:],
        counting(6).view(np.uint8),
        counting(9),
        dnnl.c.ffi.new("float[]", list(range(6))),
        counting(1, 2, 1, 3),
    ],
    ids=lambda buffer: type(buffer).__name__,
)
def test_buffers_and_raw_storage(engine, buffer):
    np.testing.assert_array_equal(memory(desc([2, 3], "ab"), engine, buffer), counting(2, 3))


def test_from_array_takes_a_buffer_and_forbids_it_to_move(engine):
    buffer = bytearray(b"abc")
    mem = memory.from_array(buffer, engine)
    assert mem.get_desc() == desc([3], "a", "u8")
    with pytest.raises(BufferError):
        buffer.extend(bytes(1000))
    mem.close()
    buffer.extend(bytes(1000))


def test_a_mapped_file_cannot_be_closed_under_a_memory(engine):
    mapped = mmap.mmap(-1, 24)
    mem = memory(desc([2, 3], "ab"), engine, mapped)
    with pytest.raises(BufferError):
        mapped.close()
    assert not np.asarray(mem).any()


def test_a_pointer_is_raw_storage_from_its_position(engine):
    pointer = Pointer.from_buffer(counting(8))
    pointer.position = 2
    mem = memory(desc([2, 3], "ab"), engine, pointer)
    with pytest.raises(ValueError, match=r"28 bytes.*got 24"):
        memory(desc([7], "a"), engine, pointer)
    assert memory.from_array(pointer, engine).get_desc() == desc([6], "a")
    pointer.close()
    np.testing.assert_array_equal(mem, counting(2, 3) + 2)


def test_a_submemory_lies_over_its_parent_in_any_form(engine):
    whole = counting(4, 8)
    part = desc([4, 8], "ab").submemory_desc([2, 3], [2, 5])
    for parent in (whole, whole.reshape(-1), memory.from_array(whole, engine)):
        np.testing.assert_array_equal(memory(part, engine, parent), whole[2:, 5:])
    with pytest.raises(ValueError, match=r"128 bytes.*offset"):
        memory(part, engine, whole[2:, 5:])


record = np.zeros(4, [("x", np.float32), ("y", np.uint8)])
overlapping = np.lib.stride_tricks.sliding_window_view(counting(6), 3)


@pytest.mark.parametrize(
    ("source", "cause", "fix"),
    [
        (counting(2, 3)[::-1], "negative stride", "ascontiguousarray"),
        (np.broadcast_to(counting(3), (2, 3)), "zero stride", "ascontiguousarray"),
        (overlapping, "overlapping", "ascontiguousarray"),
        (counting(4, 5)[:, ::2], "interleaved", "ascontiguousarray"),
        (record["x"], "whole items", "ascontiguousarray"),
        (counting(2, 3).astype(">f4"), "byte order", "astype"),
        (np.ones(2, np.complex64), "complex64", "astype"),
        (np.ones(2, np.int16), "int16", "astype"),
        (np.array([None]), "object", "astype"),
        (np.ones(2, ml_dtypes.int4), "two s4", "copy_of"),
        (np.ones([1] * 13, np.float32), "got 13", "at most 12"),
    ],
)
def test_what_cannot_be_shared_is_refused_with_the_fix(engine, source, cause, fix):
    with pytest.raises(dnnl.error, match=cause) as caught:
        memory.from_array(source, engine)
    assert isinstance(caught.value, ValueError) and fix in str(caught.value)


@pytest.mark.parametrize(
    ("md", "source", "message"),
    [
        (desc([2, 3], "ab"), np.ones((2, 3)), "float32.*got float64"),
        (desc([2, 3], "ab"), np.ones(6, np.int32), "float32.*got int32"),
        (desc([4], "a", "s8"), np.ones(4, np.uint8), "int8.*got uint8"),
        (desc([2, 3], "ab"), counting(5), "24 bytes.*got 20"),
        (desc([2, 3], "ab"), bytes(23), "24 bytes.*got 23"),
        (desc([2, 3], "ab"), dnnl.c.ffi.new("float[5]"), "24 bytes.*got 20"),
        (desc([2, 3], "ab"), counting(3, 2), r"shape \[2, 3\], got \[3, 2\]"),
        (desc([2, 3], "ab"), counting(4, 3), r"shape \[2, 3\], got \[4, 3\]"),
        (desc([2, 3], "ba"), counting(2, 3), r"strides \[1, 2\].*got \[3, 1\]"),
        (desc([3], "a"), counting(6)[::2], r"strides \[1\].*got \[2\]"),
        (desc([1, 8, 2, 2], "nChw8c"), counting(1, 8, 2, 2), "aBcd8b.*reorder"),
    ],
)
def test_an_array_that_disagrees_with_the_descriptor_is_refused(engine, md, source, message):
    with pytest.raises(ValueError, match=f"^handle: .*{message}"):
        memory(md, engine, source)
    mem = memory(md, engine)
    with pytest.raises(ValueError, match=f"^handle: .*{message}"):
        mem.set_data_handle(source)
    assert not np.asarray(mem).any()


@pytest.mark.parametrize("source", [[1.0, 2.0], "ab", 1024, object()])
def test_what_is_no_array_is_a_type_error(engine, source):
    with pytest.raises(TypeError):
        memory.from_array(source, engine)
    with pytest.raises(TypeError):
        memory(desc([2], "a"), engine, source)


def test_keywords_and_the_two_special_handles(engine):
    md = desc([2], "a")
    assert np.asarray(memory(handle=counting(2), aengine=engine, md=md)).tolist() == [0, 1]
    assert np.asarray(memory(md, engine, dnnl.DNNL_MEMORY_ALLOCATE)).tolist() == [0, 0]
    for nothing in (None, dnnl.DNNL_MEMORY_NONE):
        mem = memory(md, engine, nothing)
        assert mem.get_data_handle() is None
        with pytest.raises(ValueError, match="set_data_handle"):
            np.asarray(mem)
        mem.set_data_handle(handle=counting(2))
        assert raw(mem).tolist() == [0, 1]
    with pytest.raises(TypeError):
        memory(md, engine, md=md)


@pytest.mark.parametrize("md", [desc([2, 3]), desc([dnnl.DNNL_RUNTIME_DIM_VAL, 3], "ab")])
def test_memory_needs_a_complete_layout(engine, md):
    with pytest.raises(dnnl.error, match="complete layout"):
        memory(md, engine)


def test_too_much_memory_is_an_error_with_its_status(engine):
    with pytest.raises(dnnl.error) as caught:
        memory(desc([2**58], "a"), engine)
    assert caught.value.status is dnnl.status.out_of_memory


def test_an_array_lives_as_long_as_its_memory_or_a_view_needs_it(engine):
    source = counting(2, 3).copy()
    watch = weakref.ref(source)
    mem = memory.from_array(source, engine)
    del source
    gc.collect()
    view = np.asarray(mem)
    mem.set_data_handle(np.zeros((2, 3), np.float32))
    np.testing.assert_array_equal(view, counting(2, 3))
    assert watch() is not None and not np.asarray(mem).any()
    del view
    assert watch() is None


def test_memory_detached_from_a_scope_keeps_its_bytes(engine):
    with Scope() as scope:
        own, shared = memory(desc([2], "a"), engine), memory.from_array(counting(2), engine)
        scope.detach(own)
        scope.detach(shared)
    assert (raw(own).tolist(), np.asarray(shared).tolist()) == ([0, 0], [0, 1])


@only_on(">=3.9")
def test_sparse_memory_takes_an_array_for_each_buffer(engine, stream):
    s32 = memory.data_type.s32
    md = memory.desc.csr([2, 3], memory.data_type.f32, 2, s32, s32)
    columns, rows = np.int32([2, 0]), np.int32([0, 1, 2])
    with pytest.raises(ValueError, match=r"int32.*got int64"):
        memory(md, engine, [counting(2), columns, np.int64([0, 1, 2])])
    with pytest.raises(ValueError, match="3 buffers, got 1"):
        memory(md, engine, counting(2))
    values = np.float32([5, 7])
    watch = weakref.ref(values)
    sparse = memory(md, engine, [values, columns, rows])
    del values
    sparse.set_data_handle(np.int32([1, 0]), 1)
    with pytest.raises(ValueError, match="index"):
        sparse.set_data_handle(rows, 3)
    assert watch() is not None and sparse.map_data(2).view().tobytes() == rows.tobytes()
    product = memory(desc([2, 3], "ab"), engine)
    matmul(stream, sparse, memory.from_array(np.eye(3, dtype=np.float32), engine), product)
    assert np.asarray(product).tolist() == [[0, 5, 0], [7, 0, 0]]
    with pytest.raises(ValueError, match="map_data"):
        np.asarray(sparse)

"""`memory.shape`, `dtype`, `to` and `copy_of`, and packed 4-bit data."""

import itertools

import ml_dtypes
import numpy as np
import pytest
import torch
from support.descs import desc
from support.releases import only_on
from support.tensors import numbers, refused

import dnnl
from dnnl import memory

Tag, Type = memory.format_tag, memory.data_type
FOUR_BITS = {"s4": ml_dtypes.int4, "u4": ml_dtypes.uint4, "f4_e2m1": ml_dtypes.float4_e2m1fn}
with_four_bits = only_on(">=3.11")


def nibbles(name, *shape):
    codes = np.random.default_rng(shape).integers(0, 16, shape, np.uint8)
    return codes.view(FOUR_BITS[name])


def packed(values):
    codes = values.view(np.uint8)
    return codes[..., ::2] | codes[..., 1::2] << 4


def assert_holds(mem, values):
    assert (mem.shape, mem.dtype) == (values.shape, values.dtype)
    np.testing.assert_array_equal(np.asarray(mem).astype(float), values.astype(float))


@pytest.mark.parametrize(
    "md", [([2, 3], "ba", "s8"), ([1, 5, 2, 2], "aBcd8b"), ([0, 3], "ab"), None]
)
def test_shape_and_dtype_are_numpys(engine, md):
    mem = memory(desc(*md) if md else memory.desc(), engine)
    assert (mem.shape, mem.dtype) == (np.asarray(mem).shape, np.asarray(mem).dtype)


def test_only_a_subclass_can_assign_shape_and_dtype(engine):
    class Tensor(memory):
        pass

    tensor = Tensor.copy_of(numbers(2, 3), engine)
    assert type(tensor) is Tensor and tensor.shape == (2, 3)
    tensor.shape, tensor.dtype = "mine", "too"
    assert (tensor.shape, tensor.dtype) == ("mine", "too")
    with pytest.raises(AttributeError):
        memory(tensor).shape = (6,)


def test_to_a_tag_keeps_the_type(engine):
    values = numbers(2, 5, 3, 3, dtype=np.int8)
    moved = memory.from_array(values, engine).to(Tag.aBcd8b)
    assert moved.get_desc() == desc(values.shape, "aBcd8b", "s8")
    assert_holds(moved, values)


@pytest.mark.parametrize("tag", ["abcd", "acdb", "aBcd8b", "ABcd8b8a", "BAcd8a8b"])
def test_to_a_type_keeps_the_layout(engine, tag):
    values = numbers(9, 10, 3, 2)
    converted = memory.from_array(values, engine).to(Tag[tag]).to(Type.s8)
    assert converted.get_desc() == desc(values.shape, tag, "s8")
    assert_holds(converted, values.astype(np.int8))


def test_to_a_type_leaves_out_gaps(engine):
    values = numbers(6, 8).T[::2, 1:4]
    converted = memory.from_array(values, engine).to(Type.s32)
    assert converted.get_desc() == desc([4, 3], "ba", "s32")
    assert_holds(converted, values.astype(np.int32))


def test_to_names_what_it_takes(engine):
    mem = memory.from_array(numbers(2, 3), engine)
    with pytest.raises(TypeError, match="a format_tag or a data_type, not str"):
        mem.to("ba")
    with refused("expected a complete layout"):
        mem.to(Tag.any)


_WHOLE = numbers(4, 5, 6)
ARRAYS = {
    "reversed": _WHOLE[::-1, :, ::-2],
    "transposed": _WHOLE.transpose(2, 0, 1),
    "broadcast": np.broadcast_to(_WHOLE[0, 0], (3, 6)),
    "overlapping": np.lib.stride_tricks.sliding_window_view(_WHOLE.ravel(), 4),
    "a field": np.array([(1, 2.5), (2, 3.5)], "u1, f4")["f1"],
    "empty": _WHOLE[:, :0],
    "bf16": _WHOLE.astype(ml_dtypes.bfloat16)[:, ::2],
}


@pytest.mark.parametrize("name", ARRAYS)
def test_copy_of_takes_any_strides(engine, name):
    array = ARRAYS[name]
    copy = memory.copy_of(array, engine)
    assert_holds(copy, array)
    assert np.asarray(copy).flags.c_contiguous and np.asarray(copy).flags.writeable
    assert not np.shares_memory(np.asarray(copy), array)


def test_copy_of_takes_tensors_and_memories(engine):
    values = numbers(3, 8)
    expanded = torch.from_numpy(values).to(torch.bfloat16).expand(2, 3, 8)
    assert_holds(
        memory.copy_of(expanded, engine), np.stack([values] * 2).astype(ml_dtypes.bfloat16)
    )
    assert_holds(memory.copy_of(memory.from_array(values, engine).to(Tag.ba), engine), values)
    with pytest.raises(TypeError, match=r"expected an array|got str|\(str"):
        memory.copy_of("text", engine)
    with refused("no data type for complex64"):
        memory.copy_of(values.astype(np.complex64), engine)


@with_four_bits
@pytest.mark.parametrize("name", FOUR_BITS)
@pytest.mark.parametrize("shape", [(4, 6), (1, 7), (6, 1)])
def test_four_bit_values_are_packed_and_moved(engine, name, shape):
    values = nibbles(name, *shape[::-1]).T
    mem = memory.copy_of(values, engine)
    assert mem.get_desc() == desc(shape, "ab", name)
    for tag in (Tag.ba, Tag.AB8b8a, Tag.ab):
        mem = mem.to(tag)
        assert_holds(mem, values)
    assert_holds(mem.to(Type.f32), values.astype(np.float32))


@with_four_bits
@pytest.mark.parametrize(("one", "other"), [*itertools.permutations(["s4", "u4", "s8", "f32"], 2)])
def test_to_a_type_of_four_bits(engine, one, other):
    values = np.abs(numbers(4, 6))
    mem = memory.copy_of(values, engine).to(Type[one]).to(Tag.ba).to(Type[other])
    np.testing.assert_array_equal(np.asarray(mem).astype(np.float32), values)


@with_four_bits
@pytest.mark.parametrize("shape", [(3, 5), (4, 3), (3, 5, 1), (3, 1, 3, 3)])
def test_odd_rows_of_four_bits_each_start_a_byte(engine, shape):
    values = nibbles("s4", *shape)
    assert_holds(memory.copy_of(values, engine), values)
    assert_holds(memory.copy_of(values, engine).to(Type.s8), values.astype(np.int8))


@with_four_bits
def test_packed_rows_are_shared(engine):
    values = nibbles("s4", 2, 3, 8)
    rows = packed(values)
    mem = memory(desc(values.shape, "abc", "s4"), engine, rows)
    assert_holds(mem, values)
    rows[1, 2, 3] = 0x21
    assert np.asarray(mem)[1, 2, 6:].tolist() == [1, 2]
    mem.set_data_handle(packed(values[::-1]))
    assert_holds(mem, values[::-1])


@with_four_bits
@pytest.mark.parametrize(
    ("dims", "tag", "array", "way_out"),
    [
        ([4, 6], "ba", np.zeros((4, 3), np.uint8), r"to\(format_tag\)"),
        ([1, 5], "ab", np.zeros((1, 3), np.uint8), r"to\(format_tag\)"),
        ([8, 8], "AB8b8a", np.zeros((8, 4), np.uint8), r"to\(format_tag\)"),
        ([4, 6], "ab", np.zeros((4, 6), np.uint8), r"shape \[4, 3\].*copy_of"),
        ([4, 6], "ab", np.zeros((3, 4), np.uint8), r"shape \[4, 3\]"),
        ([4, 6], "ab", np.zeros((3, 4), np.uint8).T, "ascontiguousarray"),
        ([4, 6], "ab", np.zeros((4, 6), np.int8), r"copy_of\(array.astype\(ml_dtypes.int4\)"),
        ([4, 6], "ab", np.zeros((4, 6), ml_dtypes.int4), r"copy_of\(array, engine\)"),
    ],
)
def test_other_four_bit_arrays_are_told_the_way_out(engine, dims, tag, array, way_out):
    with refused(way_out):
        dnnl.memory(desc(dims, tag, "s4"), engine, array)

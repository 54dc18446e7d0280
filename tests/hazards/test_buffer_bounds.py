"""A memory never reaches past its buffer, and never starts with another's bytes."""

import numpy as np
import pytest
from support.descs import F32, S32, plain
from support.executions import bytes_of
from support.releases import only_on
from support.tensors import numbers, refused, relu_of, shared

from bindweed_runtime import Pointer
from dnnl import DNNL_ARG_DST, memory


@pytest.mark.parametrize(
    ("md", "reach"),
    [
        (plain([2, 3]), 24),
        (plain([2, 3], memory.data_type.bf16), 12),
        (memory.desc([2, 3], F32, [8, 1]), 44),
        (memory.desc([1, 1, 6, 6], F32, memory.format_tag.nChw8c), 1152),
        (plain([8, 8]).submemory_desc([4, 8], [4, 0]), 256),
        (plain([8, 8]).submemory_desc([2, 2], [1, 1]), 76),
    ],
)
@pytest.mark.parametrize("storage", [bytearray, lambda size: Pointer.from_buffer(bytearray(size))])
def test_a_buffer_must_hold_the_last_element(md, reach, storage, engine):
    mem = memory(md, engine, storage(reach))
    address = mem.get_data_handle().address
    with refused(f"{reach} bytes.* {reach - 1}"):
        memory(md, engine, storage(reach - 1))
    with refused(f"{reach} bytes.* {reach - 1}"):
        mem.set_data_handle(storage(reach - 1))
    assert mem.get_data_handle().address == address


def test_new_memory_and_its_padding_are_zero(engine):
    md = memory.desc([1, 3, 6, 6], F32, memory.format_tag.nChw16c)
    for _ in range(20):
        with memory(md, engine) as mem:
            assert not bytes_of(mem).any()
            bytes_of(mem)[:] = 255


def test_a_descriptor_without_a_layout(engine):
    with refused("any"):
        memory(memory.desc([2, 3], F32, memory.format_tag.any), engine, None)


def test_read_only_follows_the_buffer(engine, stream):
    src, dst = shared(engine, numbers(4), np.zeros(4, np.float32))
    relu, args = relu_of(engine, src, dst)
    relu.execute(stream, args)

    dst.set_data_handle(bytes(16))
    for frozen in [dst, memory(dst), memory(dst.get()), memory(plain([4]), engine, dst)]:
        with refused("DNNL_ARG_DST is written to, but its buffer is read-only"):
            relu.execute(stream, args | {DNNL_ARG_DST: frozen})
    dst.set_data_handle(None)
    with refused("DNNL_ARG_DST must have a buffer"):
        relu.execute(stream, args)

    dst.set_data_handle(result := np.zeros(4, np.float32))
    relu.execute(stream, args)
    np.testing.assert_array_equal(result, np.maximum(numbers(4), 0))


def test_a_buffer_needs_no_alignment(engine, stream):
    src, dst = (memory(plain([40]), engine, memoryview(bytearray(161))[1:]) for _ in range(2))
    bytes_of(src)[:] = numbers(40).view(np.uint8)
    relu, args = relu_of(engine, src, dst)
    relu.execute(stream, args)
    assert bytes_of(dst).tobytes() == np.maximum(numbers(40), 0).tobytes()


@only_on(">=3.11")
def test_each_buffer_of_a_sparse_memory_is_checked(engine):
    md = memory.desc.csr([3, 4], F32, 2, S32, S32)
    parts = [np.zeros(2, np.float32), np.zeros(2, np.int32), np.zeros(4, np.int32)]
    with refused("3 (handles|buffers)"):
        memory(md, engine, parts[:2])
    mem = memory(md, engine, parts)
    for index, part in enumerate(parts):
        with refused(f"{part.nbytes} bytes"):
            memory(md, engine, [*parts[:index], part[:-1], *parts[index + 1 :]])
        with refused(f"{part.nbytes} bytes"):
            mem.set_data_handle(part[:-1], index)

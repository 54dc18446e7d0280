"""Tensors cross to and from real PyTorch without a copy."""

import gc
import weakref

import numpy as np
import pytest
import torch
from support.child import run_source
from support.descs import desc
from support.memories import counting, matmul, relu

import dnnl
from dnnl import memory

DTYPES = {
    "f32": torch.float32,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f8_e5m2": torch.float8_e5m2,
    "f8_e4m3": torch.float8_e4m3fn,
    "s32": torch.int32,
    "s8": torch.int8,
    "u8": torch.uint8,
}


class Producer:
    """Speaks DLPack alone, as it was before version 1."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


@pytest.mark.parametrize(("name", "dtype"), DTYPES.items())
def test_each_dtype_goes_there_and_back(engine, name, dtype):
    tensor = torch.arange(8).reshape(4, 2).to(dtype).T
    mem = memory.from_array(tensor, engine)
    assert mem.get_desc() == desc([2, 4], "ba", name)
    np.testing.assert_array_equal(mem.to(desc([2, 4], "ab")), counting(4, 2).T)
    for back in (torch.from_dlpack(mem), torch.from_dlpack(mem.__dlpack__())):
        assert (back.dtype, back.stride(), back.data_ptr()) == (dtype, (1, 2), tensor.data_ptr())


def test_a_primitive_writes_into_a_slice_of_a_tensor(engine, stream):
    a, b, whole = torch.rand(2, 3), torch.rand(3, 4), torch.zeros(3, 5)
    matmul(stream, *(memory.from_array(each, engine) for each in (a, b, whole[1:, 1:])))
    torch.testing.assert_close(whole, torch.nn.functional.pad(a @ b, (1, 0, 1, 0)))


def test_channels_last_is_nhwc(engine):
    tensor = torch.rand(1, 3, 4, 5).to(memory_format=torch.channels_last)
    assert memory.from_array(tensor, engine).get_desc() == desc([1, 3, 4, 5], "nhwc")
    with pytest.raises(ValueError, match="strides"):
        memory(desc([1, 3, 4, 5], "nchw"), engine, tensor)


def test_a_blocked_layout_is_copied_unless_that_is_forbidden(engine):
    mem = memory.from_array(counting(1, 3, 2, 2), engine).to(desc([1, 3, 2, 2], "nChw8c"))
    np.testing.assert_array_equal(torch.from_dlpack(mem), counting(1, 3, 2, 2))
    with pytest.raises(BufferError, match=r"\.to\("):
        torch.from_dlpack(mem, copy=False)


def test_a_copy_on_request(engine):
    source = counting(3)
    assert not np.shares_memory(
        np.from_dlpack(memory.from_array(source, engine), copy=True), source
    )


def test_read_only_crosses_in_both_directions(engine):
    class Modern:
        __dlpack__ = np.frombuffer(bytes(8), np.float32).__dlpack__

    mem = memory.from_array(Modern(), engine)
    assert not np.from_dlpack(mem).flags.writeable
    with pytest.raises(BufferError):
        mem.__dlpack__()  # the old protocol cannot say read-only


def test_an_older_producer_is_held_for_as_long_as_needed(engine):
    source = counting(2, 3).copy()
    watch = weakref.ref(source)
    mem = memory.from_array(Producer(source), engine)
    del source
    tensor = torch.from_dlpack(mem)
    mem.close()
    gc.collect()
    assert watch() is not None and tensor.sum() == 15
    del tensor
    assert watch() is None


@pytest.mark.parametrize(
    ("tensor", "error", "fix"),
    [
        (torch.ones(3).expand(2, 3), ValueError, "contiguous"),
        (torch.ones(2, requires_grad=True), BufferError, "detach"),
        (torch.ones(2, dtype=torch.complex64), ValueError, "complex64"),
        (torch.ones(2, dtype=torch.complex64).conj().imag, ValueError, "resolve_neg"),
    ],
)
def test_what_cannot_be_shared_is_refused(engine, tensor, error, fix):
    with pytest.raises(error, match=fix):
        memory.from_array(tensor, engine)


def test_a_graph_tensor_goes_there_and_back(engine):
    kinds = dnnl.graph.logical_tensor
    tensor = torch.ones(2, 3, dtype=torch.bfloat16)
    lt = kinds(0, kinds.data_type.bf16, [2, 3], kinds.layout_type.strided)
    assert torch.from_dlpack(dnnl.graph.tensor(lt, engine, tensor)).data_ptr() == tensor.data_ptr()


@pytest.mark.parametrize("imports", ["torch, dnnl", "dnnl, torch"])
def test_pytorch_cannot_free_shared_bytes_whichever_is_imported_first(imports):
    run_source(f"""
        import {imports}, numpy as np, pytest
        from support.memories import relu
        engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
        tensor = torch.full((10_000_000,), -1.0)
        mem = dnnl.memory.from_array(tensor, engine)
        with pytest.raises(RuntimeError, match="not resizable"):
            tensor.resize_(30_000_000)
        tensor.set_(torch.ones(1))
        relu(dnnl.stream(engine), mem, mem)
        assert not np.asarray(mem).any() and torch.ones(99, 99).mm(torch.ones(99, 99)).max() == 99
    """)


class Flagging(Producer):
    def __dlpack__(self, **options):
        return self.array.__dlpack__(max_version=(1, 0), copy=True)


class Declining(Producer):
    def __dlpack__(self, copy=None, **options):
        if copy is False:
            raise BufferError("only a copy")
        return self.array.copy().__dlpack__(**options)


class Silent(Producer):
    def __dlpack__(self, stream=None):
        return self.array.copy().__dlpack__()


class Willing(Producer):
    def __dlpack__(self, copy=None, **options):
        return self.array.__dlpack__(copy=copy is not False, **options)


@pytest.mark.parametrize("producer", [Flagging, Declining, Silent])
def test_a_copy_by_the_producer_is_an_input_but_no_output(producer, engine, stream):
    copying, md = producer(np.float32([-1, 2])), desc([2], "a")
    rebound, result = memory(md, engine), memory(md, engine)
    rebound.set_data_handle(copying)
    for mem in memory.from_array(copying, engine), memory(md, engine, copying), rebound:
        relu(stream, mem, result)
        assert np.asarray(result).tolist() == [0, 2] and not np.asarray(mem).flags.writeable
        with pytest.raises(dnnl.error, match="read-only"):
            relu(stream, result, mem)
    kinds = dnnl.graph.logical_tensor
    lt = kinds(0, kinds.data_type.f32, [2], kinds.layout_type.strided)
    assert not np.asarray(dnnl.graph.tensor(lt, engine, copying)).flags.writeable


@pytest.mark.parametrize("producer", [Producer, Willing])
def test_a_producer_that_can_share_gets_the_output(producer, engine, stream):
    array = np.float32([-1, 2])
    mem = memory.from_array(producer(array), engine)
    relu(stream, mem, mem)
    assert array.tolist() == [0, 2]

"""Bytes that go out of a memory and come back in keep their first owner, and nothing else."""

import copy
import ctypes
import gc
import mmap
import sys
import weakref

import numpy as np
import pytest
import torch
from support.child import run_source
from support.descs import plain

import dnnl
from bindweed_runtime import Pointer, live_objects
from dnnl import memory

MD = plain([4])
KINDS = dnnl.graph.logical_tensor
LT = KINDS(0, KINDS.data_type.f32, [4], KINDS.layout_type.strided)

WAYS_OUT = {
    "itself": lambda owner: owner,
    "pointer": lambda owner: owner.get_data_handle(),
    "memoryview": lambda owner: owner.get_data_handle().view(),
    "numpy": np.asarray,
    "numpy views": lambda owner: np.asarray(owner).reshape(2, 2)[:].ravel(),
    "as_strided": lambda owner: np.lib.stride_tricks.as_strided(np.asarray(owner)),
    "from_buffer": lambda owner: Pointer.from_buffer(np.asarray(owner)),
    "numpy by DLPack": np.from_dlpack,
    "torch": torch.from_dlpack,
    "torch by numpy": lambda owner: torch.from_numpy(np.asarray(owner)),
    "numpy by torch": lambda owner: torch.from_dlpack(owner).numpy(),
}


def rebound(owner, handle):
    owner.set_data_handle(handle)
    return owner


WAYS_IN = {
    "memory": lambda owner, handle: memory(MD, owner.get_engine(), handle),
    "tensor": lambda owner, handle: dnnl.graph.tensor(LT, owner.get_engine(), handle),
    "set_data_handle": rebound,
}
FIRST = {
    "own": lambda engine: memory(MD, engine),
    "own tensor": lambda engine: dnnl.graph.tensor(LT, engine),
    "numpy": lambda engine: memory.from_array(np.zeros(4, np.float32), engine),
    "torch": lambda engine: memory.from_array(torch.zeros(4), engine),
    "mmap": lambda engine: memory(MD, engine, mmap.mmap(-1, 16)),
}


def blocks():
    sys._clear_type_cache()  # it keeps the name of each attribute that C code has looked up
    return sys.getallocatedblocks()


def assert_no_growth(value, change):
    """Counts Python's blocks, of which a leak would take several each time."""
    for _ in range(20):
        value = change(value)
    before = blocks()
    for _ in range(100):
        value = change(value)
    if blocks() - before >= 100:
        gc.collect()
    assert blocks() - before < 100
    return value


@pytest.mark.parametrize("way_in", WAYS_IN)
@pytest.mark.parametrize("way_out", WAYS_OUT)
def test_a_round_trip_leaves_nothing_behind(way_out, way_in, engine):
    for make in FIRST.values():
        owner = make(engine)
        np.asarray(owner)[:] = 7
        owner = assert_no_growth(owner, lambda each: WAYS_IN[way_in](each, WAYS_OUT[way_out](each)))
        assert np.asarray(owner).tolist() == [7] * 4


@pytest.mark.parametrize("way_out", WAYS_OUT)
def test_the_first_array_lives_exactly_as_long_as_a_part_of_it_is_used(way_out, engine):
    array = np.arange(8, dtype=np.float32)
    alive, mem = weakref.ref(array), memory.from_array(array[2:6], engine)
    del array
    for _ in range(3):
        mem = memory(MD, engine, WAYS_OUT[way_out](mem))
    mem = memory.from_array(torch.from_dlpack(mem)[1:], engine)
    assert alive() is not None and np.asarray(mem).tolist() == [3, 4, 5]
    mem.close()
    assert alive() is None


def test_swapping_buffers(engine):
    def swap(pair):
        handles = [mem.get_data_handle() for mem in pair]
        return [rebound(mem, handle) for mem, handle in zip(pair, handles[::-1], strict=True)]

    pair = [memory.from_array(np.full(4, n, np.float32), engine) for n in (1, 2)]
    assert [np.asarray(mem)[0] for mem in swap(assert_no_growth(pair, swap))] == [2, 1]


@pytest.mark.parametrize("change", [lambda mem: mem.to(MD), copy.deepcopy])
def test_a_copy_does_not_keep_its_source(change, engine):
    gc.collect()
    before = live_objects(memory)
    last = assert_no_growth(memory(MD, engine), change)
    assert live_objects(memory) == before + 1 and last.get_engine() == engine


def test_a_raw_address_never_stands_in_for_the_owner(engine):
    array = np.zeros(4, np.float32)
    raw = memory(MD, engine, (ctypes.c_char * 16).from_address(array.ctypes.data))
    view = np.asarray(raw)
    alive, mem = weakref.ref(array), memory.from_array(torch.from_numpy(array), engine)
    del array
    assert alive() is not None and np.shares_memory(view, np.asarray(mem))


def test_a_long_chain_is_dropped_without_recursion():
    # Over a raw address each wrapper may be the true owner, so all of them are kept.
    run_source("""
        import threading, numpy as np, dnnl
        from bindweed_runtime import Pointer

        def chain():
            engine, array = dnnl.engine(dnnl.engine.kind.cpu, 0), np.zeros(4, np.float32)
            raw = Pointer.from_address(array.ctypes.data, "float", 4)
            mem = dnnl.memory.from_array(raw, engine)
            for _ in range(10_000):
                mem = dnnl.memory.from_array(np.lib.stride_tricks.as_strided(mem), engine)

        threading.stack_size(1 << 19)
        thread = threading.Thread(target=chain)
        thread.start()
        thread.join()
    """)

import array
import gc
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bindweed_runtime import Pointer, addressof, live_bytes, live_objects, sizeof


@pytest.mark.parametrize(
    ("kind", "size"),
    [("uint8_t", 1), (int, 4), (float, 4), ("double", 8), (np.int16, 2), (np.dtype("u8"), 8)],
)
def test_allocation_is_zeroed_aligned_and_counted(kind, size):
    gc.collect()
    objects, before = live_objects(), live_bytes()
    with Pointer.allocate(kind, 5) as p:
        assert (list(p), p.capacity, p.address % 64, sizeof(kind)) == ([0] * 5, 5, 0, size)
        assert (live_objects() - objects, live_bytes() - before) == (1, 5 * size)
    assert (live_objects(), live_bytes()) == (objects, before)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.integers(0, 8), st.integers(0, 8), st.integers(-3, 11))
def test_position_and_limit_act_as_a_slice(first, second, index):
    position, limit = sorted([first, second])
    numbers = array.array("i", range(8))
    p = Pointer.from_buffer(numbers)
    p.limit, p.position = limit, position
    assert p.view().tolist() == list(p) == list(range(position, limit))
    if 0 <= index < limit - position:
        assert p[index] == position + index
    else:
        with pytest.raises(IndexError):
            p[index]
    p.fill(0xFF)
    assert list(numbers) == [-1 if position <= i < limit else i for i in range(8)]


@pytest.mark.parametrize(
    ("error", "misuse"),
    [
        (IndexError, lambda p: setattr(p, "limit", 3)),
        (IndexError, lambda p: setattr(p, "position", -1)),
        (OverflowError, lambda p: p.__setitem__(0, 128)),
        (TypeError, lambda p: p.__setitem__(0, 1.0)),
        (TypeError, lambda p: Pointer.from_buffer(b"a").__setitem__(0, 1)),
        (TypeError, lambda p: Pointer.from_buffer(b"a").fill(0)),
        (TypeError, lambda p: Pointer.allocate(str, 1)),
        (TypeError, lambda p: Pointer.from_buffer(np.array([None]))),
        (TypeError, lambda p: addressof(3)),
        (TypeError, pickle.dumps),
        (ValueError, lambda p: Pointer.from_buffer(memoryview(b"abcd")[::2])),
        (ValueError, lambda p: p.fill(256)),
        (ValueError, lambda p: Pointer.allocate(int, -1)),
        (ValueError, lambda p: (p.close(), p.close(), p[0])),
        (MemoryError, lambda p: Pointer.allocate(int, 2**62)),
        (OverflowError, lambda p: Pointer.allocate(float, 1).__setitem__(0, 1e39)),
        (IndexError, lambda p: Pointer()[0]),
        (IndexError, lambda p: setattr(Pointer(), "limit", 1)),
    ],
)
def test_misuse_raises(error, misuse):
    with pytest.raises(error):
        misuse(Pointer.allocate("int8_t", 2))


@pytest.mark.parametrize("integer", [np.uint8, np.int64, np.longlong])
def test_numpy_integers_are_indexes_and_types(integer):
    p = Pointer.allocate(integer, 400)
    p.position = integer(100)
    p[integer(200)] = integer(7)
    assert p[integer(200)] == p.view()[200] == 7


def test_a_view_or_cast_outlasts_its_pointer():
    p = Pointer.allocate("uint16_t", 2)
    p[1] = 0x0201
    view, cast = p.view(), p.cast("uint8_t")
    p.close()
    assert not p
    assert (view.tolist(), list(cast)) == ([0, 0x0201], [0, 0, 1, 2])


def test_a_buffer_is_shared_and_pinned():
    data = bytearray(b"ab")
    p = Pointer.from_buffer(data)
    p[0] = ord("x")
    assert data == b"xb"
    with pytest.raises(BufferError):
        data.clear()


def test_adopted_memory_is_freed_once_when_nothing_needs_it():
    numbers, freed = np.arange(3.0), []
    p = Pointer.from_address(numbers.ctypes.data, "double", 3, freed.append)
    view = p.view()
    assert addressof(p) == numbers.ctypes.data
    p.close()
    assert (freed, view[2]) == ([], 2.0)
    del view, p
    assert freed == [numbers.ctypes.data]


@pytest.mark.parametrize("size", [2 << 20, (5 << 20) + 3])
def test_a_large_block_starts_on_a_huge_page_and_is_whole(size):
    with Pointer.allocate("uint8_t", size) as p:
        assert p.address % (2 << 20) == 0
        assert p.view() == bytes(size)
        p.fill(7)
        view = p.view()
    assert view == b"\7" * size


def test_more_than_the_machine_can_address_is_a_memory_error():
    with pytest.raises(MemoryError):
        Pointer.allocate("uint8_t", 1 << 60)

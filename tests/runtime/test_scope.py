import threading

import pytest

from bindweed_runtime import Pointer, Scope


def new():
    return Pointer.allocate(int, 1)


def test_a_scope_closes_what_was_made_inside_it_and_not_detached():
    before = new()
    with Scope() as outer:
        first, kept = new(), outer.detach(new())
        with Scope():
            inner = new()
        assert first
        assert not inner
    assert [bool(each) for each in (before, first, kept, new())] == [True, False, True, True]


def test_it_closes_on_an_exception():
    with pytest.raises(KeyError), Scope():
        made = new()
        raise KeyError
    assert not made


def test_other_threads_are_left_alone():
    made = []
    with Scope():
        thread = threading.Thread(target=lambda: made.append(new()))
        thread.start()
        thread.join()
    assert made[0]

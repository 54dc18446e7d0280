"""The lifetime rules and the handle class of depot/preset.toml act as in release 53fe318."""

import copy
import gc

import pytest


def counted_from_now(count):
    gc.collect()
    start = count()

    def since():
        gc.collect()
        return count() - start

    return since


@pytest.fixture
def items(depot):
    return counted_from_now(depot.live_items)


@pytest.fixture
def tickets(depot):
    return counted_from_now(depot.live_tickets)


def test_a_self_contained_class_keeps_nothing_without_a_rule(depot, items):
    shelf = depot.shelf()
    shelf.glance_at(depot.item(1))
    assert items() == 0


def test_keeps_adds_up(depot, items):
    shelf = depot.shelf()
    shelf.keep(depot.item(1))
    with depot.item(2) as closed:
        shelf.keep(closed)
    shelf.keep_all([depot.item(3), depot.item(4)])
    assert items() == 4
    shelf.close()
    assert items() == 0


def test_a_result_keeps(depot, items):
    crate = depot.crate_for(depot.item(1))
    assert items() == 1
    del crate
    assert items() == 0


def test_holds_lets_go_of_the_last_object(depot, items):
    shelf = depot.shelf()
    for weight in range(3):
        shelf.hold(depot.item(weight))
    assert items() == 1
    shelf.close()
    assert items() == 0


def test_holds_lets_go_of_the_last_buffer(depot):
    shelf, data = depot.shelf(), bytearray(b"a")
    shelf.hold_bytes(data)
    with pytest.raises(BufferError):
        data.clear()
    shelf.hold_bytes(b"b")
    data.clear()


def test_inherits_keeps_what_the_other_keeps(depot, items):
    old, new = depot.shelf(), depot.shelf()
    old.keep(depot.item(1))
    new.take_over(old)
    old.close()
    assert items() == 1
    new.close()
    assert items() == 0


def test_invalidates_expires_what_was_borrowed(depot):
    shelf = depot.shelf()
    front = shelf.front()
    assert front.size == 1
    shelf.renew()
    with pytest.raises(ValueError):
        _ = front.size
    assert shelf.front().size == 2


def test_consumes_closes_the_object_and_does_not_free_it_again(depot, items):
    thing = depot.item(1)
    depot.scrap(thing)
    with pytest.raises(ValueError):
        thing.add(1)
    del thing
    assert items() == 0


def test_consumes_refuses_an_object_that_another_needs(depot, items):
    shelf, thing = depot.shelf(), depot.item(1)
    shelf.keep(thing)
    with pytest.raises(ValueError):
        depot.scrap(thing)
    assert (thing.weight, items()) == (1, 1)


def test_the_identity_of_a_box_is_its_handle(depot):
    ticket = depot.ticket(7, depot.item(1))
    assert ticket.identity() == depot.address_in(ticket) != 0
    assert depot.ticket().identity() == 0


def by_reset(depot, original, **options):
    made = depot.ticket()
    made.reset(original.get(), **options)
    return made


SHARERS = {
    "constructor": lambda depot, original: depot.ticket(original),
    "copy": lambda depot, original: copy.copy(original),
    "adopted": lambda depot, original: depot.ticket(original.get()),
    "weak": lambda depot, original: depot.ticket(original.get(), weak=True),
    "reset": by_reset,
    "weak reset": lambda depot, original: by_reset(depot, original, weak=True),
}


@pytest.mark.parametrize("way", SHARERS)
def test_handles_share_one_owner_with_its_state_and_what_it_keeps(depot, items, tickets, way):
    original = depot.ticket(7, depot.item(1))
    other = SHARERS[way](depot, original)
    assert other.identity() == original.identity()
    original.close()
    assert (other.number(), other.label(), tickets(), items()) == (7, 7, 1, 1)
    other.close()
    assert (tickets(), items()) == (0, 0)


def test_what_get_gives_keeps_its_owner(depot, tickets):
    raw = depot.ticket(7, depot.item(1)).get()
    assert (tickets(), depot.ticket(raw).number()) == (1, 7)
    del raw
    assert tickets() == 0


def test_a_foreign_handle_is_freed_by_its_adopter_and_not_by_a_weak_one(depot, tickets):
    raw = depot.new_ticket(5)
    with depot.ticket(raw, weak=True) as weak:
        assert weak.number() == 5
    assert tickets() == 1
    depot.ticket(raw).close()
    assert tickets() == 0


def test_reset_leaves_the_copies_their_handle(depot, tickets):
    first = depot.ticket(1, depot.item(1))
    second = depot.ticket(first)
    first.reset(depot.new_ticket(2))
    assert (first.number(), second.number(), tickets()) == (2, 1, 2)
    assert first.identity() == depot.address_in(first) != second.identity()
    first.close(), second.close()
    assert tickets() == 0

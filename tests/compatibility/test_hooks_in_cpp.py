"""The hooks of depot/guards get what release 53fe318 gave them."""

import array
import gc
from concurrent.futures import ThreadPoolExecutor

import pytest

from bindweed_runtime import Pointer


@pytest.fixture
def log(depot):
    """Gives the lines that the hooks noted since the last look."""
    depot.take_log()
    return lambda: depot.take_log().splitlines()


def test_before_and_after_run_round_the_call_in_the_order_of_their_rules(depot, log):
    assert depot.scale(3, factor=2) == 6
    assert log() == ["scale 3 2 -7", "scale", "3 gave 6", "again"]


def test_a_hook_sees_the_default(depot, log):
    assert depot.scale(3) == 30
    assert log()[0] == "scale 3 10 -7"


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [((-1, 2), ValueError, "the value is negative"), ((1, 0), TypeError, "zero is no factor")],
    ids=["refusal", "wrong_type"],
)
def test_what_before_throws_stops_the_call(depot, log, arguments, error, message):
    with pytest.raises(error, match=message):
        depot.scale(*arguments)
    assert "scale" not in log()


def test_after_may_refuse(depot, log):
    with pytest.raises(ValueError, match="the result is too large"):
        depot.scale(200)
    assert log() == ["scale 200 10 -7", "scale"]


def test_a_hook_of_a_method_sees_self(depot):
    thing = depot.item(5)
    with pytest.raises(ValueError, match="would be negative"):
        thing.add(-6)
    assert thing.add(-5) == 0


def test_after_sees_a_new_object_and_where_names_its_maker(depot, log):
    depot.item(4), depot.make_item(5)
    assert log() == ["item 4", "make_item 5"]


@pytest.mark.parametrize("maker", ["item", "make_item"])
def test_an_object_that_after_refuses_is_destroyed(depot, maker):
    gc.collect()
    before = depot.live_items()
    with pytest.raises(ValueError, match="unlucky"):
        getattr(depot, maker)(13)
    assert depot.live_items() == before


def test_instead_takes_the_place_of_a_function(depot):
    assert (depot.divide(7, 2), depot.divide(7, 0)) == (3, -1)


def test_instead_gives_a_constructor_its_object(depot):
    assert depot.crate(12).size == 20
    with pytest.raises(ValueError, match="the size is negative"):
        depot.crate(-1)


def test_replace_changes_one_argument(depot):
    assert depot.subtract(10, 3) == depot.subtract(right=3, left=10) == 4


def test_arguments_are_named_values(depot, log):
    depot.describe(2, 0.5), depot.describe(3, name="tea", share=1.5)
    assert log() == ["count=2;share=0.5;name=none;", "count=3;share=1.5;name=tea;"]


def test_a_raw_object_is_a_box_that_get_opens_as_its_class_or_a_base(depot):
    assert depot.weigh(depot.item(4)) == 4
    assert depot.weigh(depot.heavy_item(2)) == 2000
    assert depot.weigh(None) == -1


def test_get_writes_to_an_object_unless_it_is_read_only(depot):
    thing = depot.item(4)
    depot.empty_out(thing)
    assert thing.weight == 0
    with pytest.raises(TypeError):
        depot.empty_out(depot.standard_item())
    assert depot.weigh(depot.standard_item()) == 1


def test_the_state_of_a_raw_result_is_there_for_raw_self(depot):
    assert (depot.make_item(8).label(), depot.item(8).label()) == (8, 0)


def test_a_raw_buffer_has_its_size_and_says_if_it_is_read_only(depot):
    writable, fixed = bytearray(b"abc"), bytes(bytearray(b"abcde"))
    assert (depot.measure(writable), depot.measure(fixed)) == (3, 5)
    assert (writable, fixed) == (b"!bc", b"abcde")
    assert depot.measure(array.array("d", [1, 2])) == 16
    assert depot.measure(Pointer.allocate("int32_t", 5)) == 20


def test_a_raw_buffer_may_be_null_or_of_unknown_size(depot):
    storage = depot.ffi.new("char[4]")
    assert depot.measure(None) == -1
    assert depot.measure(depot.ffi.cast("void *", storage)) == -2


def test_a_raw_string_is_a_buffer(depot):
    assert depot.reverse("ab\0cd") == "dc\0ba"


def test_a_raw_vector_of_numbers_is_items(depot):
    assert (depot.total([1, 2, 3]), depot.total((5, -1)), depot.total([])) == (10203, 499, 0)


def test_a_raw_vector_of_objects_has_their_own_boxes(depot):
    assert depot.weigh_all([depot.item(1), depot.make_item(2), depot.item(3)]) == 10403


def test_a_raw_vector_of_pointers_has_buffers(depot):
    first = bytearray(b"abc")
    assert depot.measure_all([first, None, bytearray(7)]) == [3, -1, 7]
    assert first == b"!bc"


@pytest.mark.parametrize("name", ["price", "price_unordered"])
def test_a_raw_map_to_objects_has_entries(depot, name):
    assert getattr(depot, name)({10: depot.item(2), -1: depot.item(3)}) == 17


def test_a_header_in_bind_is_bound(depot):
    assert depot.opening_hour() == 9


def meetings(first, second):
    """Whether each of two calls, made at once, saw the other inside."""
    with ThreadPoolExecutor(2) as pool:
        return [each.result() for each in [pool.submit(first), pool.submit(second)]]


# In milliseconds. Calls that may meet return as soon as they do; those that may not wait it out.
UNTIL_THEY_MEET, A_WHILE = 60_000, 50


def test_calls_overlap_without_a_lock(depot):
    room = depot.open_room()
    assert meetings(*[lambda: room.change(UNTIL_THEY_MEET)] * 2) == [True, True]


def test_a_locked_class_has_one_writer_or_many_readers(depot):
    room = depot.locked_room()
    assert meetings(*[lambda: room.change(A_WHILE)] * 2) == [False, False]
    assert meetings(lambda: room.change(A_WHILE), lambda: room.look(A_WHILE)) == [False, False]
    assert meetings(*[lambda: room.look(UNTIL_THEY_MEET)] * 2) == [True, True]


def test_a_hook_takes_a_lock_of_its_own(depot):
    room = depot.open_room()
    assert meetings(*[lambda: room.enter(A_WHILE, alone=True)] * 2) == [False, False]
    assert meetings(*[lambda: room.enter(UNTIL_THEY_MEET, alone=False)] * 2) == [True, True]

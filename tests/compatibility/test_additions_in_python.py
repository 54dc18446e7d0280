"""Status codes, and the additions of depot/additions, act as in release 53fe318."""

import inspect
import shutil

import pytest
from support.child import run_python, run_source

from bindweed_runtime import StatusError


@pytest.fixture
def calls(depot):
    """What the decorator records."""
    depot.calls.clear()
    return depot.calls


def raised(kind, function, *args, **kwargs):
    with pytest.raises(kind) as caught:
        function(*args, **kwargs)
    return caught.value


def test_one_status_of_success_is_dropped_and_one_of_several_returned(depot):
    assert depot.open_gate(0) is None and depot.shut_gate(0) is None
    assert (depot.poll_gate(1), depot.poll_gate(2)) == (1, 2)


def test_another_status_raises(depot):
    assert raised(StatusError, depot.open_gate, 3).status == 3
    assert raised(StatusError, depot.poll_gate, 0).status == 0
    assert raised(depot.failure, depot.shut_gate, 4).status == 4


def test_the_errors_hook_sees_a_status(depot):
    assert raised(StatusError, depot.open_gate, 3).seen == ("open_gate", {"status": 3}, False)
    assert raised(depot.failure, depot.shut_gate, 4).seen == ("shut_gate", {"status": 4}, False)


def test_the_errors_hook_sees_an_exception_with_the_arguments_that_were_given(depot):
    error = raised(depot.failure, depot.fail, message="stuck", status=5)
    assert (str(error), error.status) == ("stuck", 5)
    assert error.seen == ("fail", {"status": 5, "message": "stuck"}, False)
    assert list(error.seen[1]) == ["status", "message"]


def test_the_errors_hook_tells_a_refusal_from_a_wrong_type(depot):
    arguments = {"value": -1, "factor": 2}
    assert raised(ValueError, depot.scale, -1, 2).seen == ("scale", arguments, True)
    assert raised(TypeError, depot.scale, 1, 0).seen == ("scale", {"value": 1, "factor": 0}, False)


def test_the_errors_hook_sees_a_plain_default(depot):
    assert raised(ValueError, depot.scale, -1).seen[1] == {"value": -1, "factor": 10}


def test_the_errors_hook_sees_self(depot):
    thing = depot.item(1)
    assert raised(ValueError, thing.add, -2).seen == ("item.add", {"self": thing, "more": -2}, True)
    path, arguments, refused = raised(ValueError, depot.crate, -1).seen
    assert (path, list(arguments), refused) == ("crate.__init__", ["self", "size"], True)
    assert isinstance(arguments["self"], depot.crate) and arguments["size"] == -1


def test_the_errors_hook_may_give_another_exception(depot):
    assert str(raised(LookupError, depot.fail, 404)) == "no such thing: jammed"


def test_a_decorator_binds_arguments_by_the_signature(depot, calls):
    assert (depot.area(3), depot.area(height=4, width=5)) == (6, 20)
    assert calls == [("area", {"width": 3}, 6), ("area", {"width": 5, "height": 4}, 20)]


def test_wraps_passes_on_the_name_and_the_signature(depot):
    assert (depot.area.__name__, depot.area.__module__) == ("area", "depot")
    parameters = inspect.signature(depot.area).parameters
    assert list(parameters) == ["width", "height"] and parameters["height"].default == 2
    assert list(inspect.signature(depot.parcel.grow).parameters) == ["self", "by"]
    assert depot.area.__wrapped__(3, height=3) == 9


def test_a_decorator_wraps_all_overloads_at_once(depot, calls):
    assert (depot.kind_of(1), depot.kind_of(value="a")) == ("number", "text")
    assert calls == [("kind_of", ((1,), {}), "number"), ("kind_of", ((), {"value": "a"}), "text")]


def test_a_decorator_wraps_a_constructor_a_method_and_a_static_method(depot, calls):
    parcel = depot.parcel(3)
    assert (parcel.grow(by=2), depot.parcel.limit(1), parcel.limit(2)) == (5, 101, 102)
    assert calls == [
        ("parcel.__init__", ((parcel, 3), {}), None),
        ("parcel.grow", {"self": parcel, "by": 2}, 5),
        ("parcel.limit", {"floor": 1}, 101),
        ("parcel.limit", {"floor": 2}, 102),
    ]


def test_a_mixin_is_a_base(depot):
    class Subclass(depot.parcel):
        pass

    assert len(depot.parcel(3)) == 3
    assert type(Subclass.smallest()) is Subclass and len(Subclass.smallest()) == 1
    assert "Sized" in [each.__name__ for each in depot.parcel.__mro__]


def test_an_alias_warns_and_gives_its_target(depot):
    with pytest.warns(DeprecationWarning, match="area"):
        assert depot.surface is depot.area
    with pytest.warns(DeprecationWarning, match="parcel"):
        assert depot.packet is depot.parcel


def test_on_import_runs_in_order_and_an_export_is_imported_on_first_use(depot_folder):
    program = """
        import depot

        assert depot.started == [("first", 9), ("second", None)], depot.started
        from depot import hours

        assert hours() == (9, 17) and depot.hours is hours and "hours" in dir(depot)
        print(depot.started[2:])
    """
    assert run_source(program, imports_from=depot_folder).stdout == "[('exported', None)]\n"


def test_main_runs_for_the_package_as_a_program(depot_folder):
    assert run_python("-m", "depot", imports_from=depot_folder).stdout == "open from 9 to 17\n"


def test_on_load_error_may_raise_a_better_error(depot_folder, tmp_path):
    shutil.copytree(depot_folder / "depot", tmp_path / "depot")
    for library in tmp_path.rglob("*.so"):
        library.write_bytes(b"")
    child = run_source("import depot", imports_from=tmp_path, status=1)
    assert child.stderr.endswith("ImportError: the depot is shut\n")

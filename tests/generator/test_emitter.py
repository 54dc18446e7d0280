"""What the emitter decides, from an IR that is written by hand. No compiler or parser runs."""

import pytest

from bindweed import passes
from bindweed.emit import Emitter
from bindweed.emit.layout import Call, wrap
from bindweed.ir import VOID, Function, Library, Parameter, Type, pointer_to, reference_to
from bindweed.preset import Preset, Rule
from bindweed.typemaps.rows import ROWS

INT = Type("integer", "int", size=4)
FLOAT = Type("float", "float", size=4)


def mapped(pattern, *arguments):
    row = next(each for each in ROWS if each.pattern == pattern and not each.is_bytes)
    return Type("mapped", pattern, arguments, map=row)


def emitted(*parameters, result=VOID, dropped=None, **rule):
    """The output for one function `f`, and that function."""
    function = Function(
        kind="function",
        name="f",
        qualified="f",
        spelling="::f",
        parameters=list(parameters),
        result=result,
    )
    library, preset = Library(functions=[function]), Preset(package="m")
    preset.rules += [Rule(match=["f"], **rule)] if rule else []
    passes.run(library, preset)
    return Emitter(library, preset, "bindweed_runtime", dropped or {}).output, function


def parts(*parameters, **options):
    """Its declaration in Python, and its shim function."""
    output, _ = emitted(*parameters, **options)
    [shim] = output.functions.values()
    return output.modules[""].body[-1], shim


def test_results_and_outputs_take_the_slots_after_the_inputs():
    declared, shim = parts(Parameter("out", reference_to(FLOAT)), Parameter("n", INT), result=INT)
    assert (declared.parameters, declared.returns) == (["n: int"], "tuple[int, float]")
    assert (shim.takes, shim.gives) == (["int"], ["int", "float"])
    assert list(map(str, shim.statements)) == [
        "int result_ = ::f(out_arg, n_arg)",
        "slots_[1].store<int>(result_)",
        "slots_[2].store<float>(std::move(out_arg))",
    ]


def test_a_literal_default_is_pythons_and_any_other_is_left_to_cpp():
    declared, shim = parts(Parameter("a", INT, "3"), Parameter("b", INT, "::limit()"))
    assert declared.parameters == ["a: int = 3", "b: int = _rt.OMITTED"]
    assert ["::limit()" in each.default for each in shim.locals] == [False, True]


@pytest.mark.parametrize(
    ("rule", "policy"),
    [
        ({"success": [0, 1]}, "success=(0, 1)"),
        ({"not_null": ["p"]}, 'not_null=("p",)'),
        ({"gil": "keep"}, "keeps_gil=True"),
        ({"keeps": {"result": ["p"]}}, 'lifetimes=(("return", "keeps", "p"),)'),
    ],
)
def test_a_rule_becomes_data(rule, policy):
    declared, _ = parts(Parameter("p", pointer_to(INT)), result=INT, **rule)
    assert list(map(str, declared.policy)) == [policy]


def test_a_length_is_checked_before_the_hook_and_the_call():
    given = Parameter("p", pointer_to(FLOAT)), Parameter("n", INT)
    _, shim = parts(*given, buffers={"p": "n"}, before="look(raw(p), n)")
    assert list(map(str, shim.statements)) == [
        'bindweed::check_length("p", slots_[0].buffer, sizeof(float), "n", n_arg)',
        "::look(slots_[0].buffer, n_arg)",
        "::f(p_arg, n_arg)",
    ]


def test_a_casters_header_is_included_only_where_its_type_is_used():
    numbers = mapped("std::vector", mapped("std::complex", FLOAT))
    assert emitted(result=numbers)[0].caster_headers == {"<bindweed/casters/complex.hpp>"}
    assert emitted(result=mapped("std::vector", INT))[0].caster_headers == set()


def test_what_has_no_python_form_or_failed_to_build_is_left_out_with_the_reason():
    output, function = emitted(Parameter("p", Type("unsupported", "va_list")))
    assert (output.functions, function.skipped) == ({}, "va_list has no Python form")
    [symbol] = emitted()[0].functions
    output, function = emitted(dropped={symbol: "no such symbol"})
    assert (output.functions, function.skipped) == ({}, "no such symbol")


def test_a_long_call_gets_a_line_for_each_argument():
    call = Call("f", ["a" * 50, Call("g", ["b", "c"])])
    assert wrap(call) == str(call)
    assert wrap(call, 45) == f"f(\n    {'a' * 50},\n    g(b, c),\n)"

"""The passes that give each declaration its Python name, and each enum its kind."""

import pytest
from support.analysis import all_named, analyzed, named


def paths(library):
    return [each.path for each in library.declarations() if each.bound]


@pytest.mark.parametrize(
    ("header", "settings", "expected"),
    [
        ("namespace a::b { void f(); }", "", ["a.b.f"]),
        ("namespace m::b { void f(); }", "", ["b.f"]),
        ("namespace a::b { void f(); }", 'namespace = "a"', ["b.f"]),
        ("namespace a { inline namespace v1 { namespace { void f(); } } }", "", ["a.f"]),
        ("void f();\n#define N 1", 'c_module = "c"', ["c.f", "N"]),
        ("namespace in { void lambda(); void __doc__(); }", "", ["in_.lambda_", "in_.__doc___"]),
        ("void _rt(); void print();", "", ["_rt_", "print"]),
        ("void a$b();", "", []),
    ],
)
def test_a_name_is_the_headers_unless_python_forbids_it(header, settings, expected):
    assert paths(analyzed(header, settings=settings)) == expected


def test_a_tag_yields_to_a_function_and_a_repeated_name_needs_no_binding():
    header = "enum mode { A }; int mode(void); typedef enum e { B } e;\n#define A A"
    assert paths(analyzed(header, name="lib.h")) == ["mode", "mode_", "e"]


def test_parameters_get_distinct_names():
    f = named(analyzed("void f(int from, int from_, int self, int);"), "f")
    assert [each.python for each in f.parameters] == ["from_", "from__", "self_", "arg4"]
    assert [each.positional for each in f.parameters] == [False, False, False, True]


def test_enumerators_avoid_what_the_enum_module_reserves():
    [enum] = analyzed("enum class e { None, mro, _x_, name };").enums.values()
    assert [each.python for each in enum.members] == ["None_", "mro_", "_x___", "name"]


def test_a_rename_can_split_overloads():
    library = analyzed("void f(int n); void f(float x);", 'match = "f", having = "x", rename = "g"')
    assert [each.python for each in all_named(library, "f")] == ["f", "g"]


@pytest.mark.parametrize(
    ("rules", "flags"),
    [
        ([], ["c_bits", "bits", "copy"]),
        (['match = "bits", flags = false'], []),
        (['match = "powers", flags = true'], ["c_bits", "bits", "copy", "powers"]),
    ],
)
def test_an_enum_with_an_or_operator_is_flags_and_so_are_its_mirrors(rules, flags):
    header = """
        enum c_bits { c_one = 1 };
        enum class bits { one = c_one };
        bits operator|(bits, bits);
        enum class copy { one = int(bits::one) };
        enum powers { a = 1, b = 2, c = 4 };
    """
    assert [name for name, each in analyzed(header, *rules).enums.items() if each.flag] == flags

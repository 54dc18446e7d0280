"""What the parser makes of a header, before any pass. No compiler runs."""

import re

import pytest
from support.analysis import all_named, named, parsed

from bindweed.errors import BindweedError
from bindweed.ir import Alias, Template


def library_of(header, settings="", name="lib.hpp"):
    return parsed(header, settings, name).library


def types_of(function):
    return [str(each.type) for each in function.parameters]


TYPE_SETTING = """
#include <std_types>
typedef unsigned short port;
enum class mode : unsigned char { on };
namespace ns { inline namespace v2 { struct point { int x; }; } }
template <class T, int N = 2> struct grid {};
"""


@pytest.mark.parametrize(
    ("written", "kind", "spelled"),
    [
        ("bool", "bool", "bool"),
        ("char", "char", "char"),
        ("signed char", "integer", "signed char"),
        ("long unsigned", "integer", "unsigned long"),
        ("const port", "integer", "const unsigned short"),
        ("long double", "float", "long double"),
        ("mode", "enum", "mode"),
        ("ns::v2::point", "record", "ns::point"),
        ("const ns::point &", "reference", "const ns::point &"),
        ("ns::point &&", "rvalue", "ns::point &&"),
        ("char const *const *", "pointer", "const char *const *"),
        ("const port[3]", "array", "const unsigned short[3]"),
        ("int (*)(port, float[2])", "pointer", "std::add_pointer_t<int(unsigned short, float *)>"),
        ("grid<port>", "record", "grid<unsigned short, 2>"),
        ("std::string", "mapped", "std::string"),
        (
            "std::vector<std::array<port, 4>>",
            "mapped",
            "std::vector<std::array<unsigned short, 4>>",
        ),
        ("std::map<int, std::string_view>", "mapped", "std::map<int, std::string_view>"),
        ("std::atomic<int> *", "unsupported", "std::atomic"),
        ("std::unique_ptr<int, mode>", "unsupported", "a unique_ptr with a deleter of its own"),
        ("int (*)(int, ...)", "unsupported", "a variadic function type"),
        ("int" + "*" * 40, "unsupported", "a type nested more than 32 deep"),
    ],
)
def test_a_type_is_read_with_its_typedefs_resolved(written, kind, spelled):
    of = named(library_of(f"{TYPE_SETTING}using it = {written};"), "it").type
    assert (of.kind, str(of)) == (kind, spelled)


def test_a_function_has_its_names_and_its_comment():
    library = library_of("namespace a::b { /// Halves.\n float half(int n, char); }")
    half = named(library, "a::b::half")
    assert (half.kind, half.spelling, half.namespaces) == ("function", "::a::b::half", ("a", "b"))
    assert (half.parameter_names, types_of(half)) == (["n", "arg2"], ["int", "char"])
    assert (str(half.result), half.text) == ("float", "float half(int n, char)")
    assert half.comment == "/// Halves."


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_trailing_comment_goes_on_unless_the_next_declaration_claims_the_lines(newline):
    header = """enum kind {
    a, ///< One,
       /// aligned.
    b, ///< Two,
    /// before a gap.

    c, ///< Three.
    /// Four.
    d,
    e, ///< Five,
    /// at the end.
    };"""
    members = named(library_of(header.replace("\n", newline)), "kind").members
    assert [" ".join(re.findall(r"\w+", each.comment)) for each in members] == [
        "One aligned",
        "Two before a gap",
        "Three",
        "Four",
        "Five at the end",
    ]


def test_a_later_declaration_adds_names_and_defaults():
    f = named(library_of("void f(int, int b); void f(int a, int other = 2);"), "f")
    assert [(each.name, each.default) for each in f.parameters] == [("a", None), ("b", "2")]


@pytest.mark.parametrize(
    ("parameter", "default"),
    [
        ("int n = limit + 1", "ns::limit + 1"),
        ("int n = TWICE(3)", "2 * 3"),
        ("mode m = mode::on", "ns::mode::on"),
        ('const char *s = "limit"', '"limit"'),
        ("int *p = __null", "nullptr"),
        ("box b = box()", "ns::box()"),
    ],
)
def test_a_default_means_the_same_in_any_scope(parameter, default):
    library = library_of(f"""#define TWICE(x) 2 * x
        namespace ns {{ const int limit = 4; enum class mode {{ on }}; struct box {{}};
                        void f({parameter}); }}""")
    assert named(library, "ns::f").parameters[0].default == default


def test_only_the_members_that_python_or_a_subclass_can_reach_are_read():
    library = library_of("""
        class c {
            int secret; void hidden(); virtual void hook();
        protected:
            c(char); void helper();
        public:
            explicit c(int); c(float) = delete;
            static int count(); int get() const; virtual int pure() noexcept = 0;
            operator bool() const; int open;
            friend int peek(const c &);
        };
        inline int c::get() const { return 1; }
    """)
    record = library.records["c"]
    assert [(f.name, f.kind, f.public, f.const, f.virtual) for f in record.functions] == [
        ("hook", "method", False, False, True),
        ("c", "constructor", False, False, False),
        ("c", "constructor", True, False, False),
        ("count", "static", True, False, False),
        ("get", "method", True, True, False),
        ("pure", "method", True, False, True),
        ("operator bool", "method", True, True, False),
    ]
    assert named(library, "c::pure").pure and named(library, "c::pure").noexcept
    assert [each.name for each in record.fields] == ["open"] and record.has_private_data
    assert [(each.name, each.spelling) for each in library.functions] == [("peek", "peek")]


def test_fields_have_the_compilers_layout():
    record = library_of("""
        struct s { char tag; int low : 3, high : 5; union { double d; short h; }; int last; };
    """).records["s"]
    assert [(f.name, f.bit_offset, f.bit_width, f.overlaid) for f in record.fields] == [
        ("tag", 0, None, False),
        ("low", 8, 3, False),
        ("high", 11, 5, False),
        ("d", 64, None, True),
        ("h", 64, None, True),
        ("last", 128, None, False),
    ]
    assert record.size == 24


@pytest.mark.parametrize(
    ("body", "traits"),
    [
        ("{ int n; }", "default zeroed copy plain assign destroy aggregate"),
        ("{ int n = 1; }", "default copy plain assign destroy aggregate"),
        ("final { const int n; }", "copy plain destroy final aggregate"),
        ("{ s(); s(const s &) = delete; ~s(); }", "default assign destroy"),
        ("{ virtual void f() = 0; }", "assign destroy abstract polymorphic"),
        ("{ private: ~s(); }", "assign aggregate"),
    ],
)
def test_what_a_class_can_do(body, traits):
    assert library_of(f"struct s {body};").records["s"].traits == set(traits.split())


@pytest.mark.parametrize(
    ("base", "python"),
    [("exception", "RuntimeError"), ("out_of_range", "IndexError"), ("bad_alloc", "MemoryError")],
)
def test_an_exception_class_knows_its_python_base(base, python):
    library = library_of(f"#include <stdexcept>\nstruct e : std::{base} {{}}; struct other {{}};")
    assert [each.exception for each in library.records.values()] == [python, ""]


def test_pointers_are_noticed_at_any_depth_and_in_private():
    library = library_of("""#include <std_types>
        struct flat { int n[2]; std::string text; };
        class hidden { int *p; };
        struct nested { hidden inner[2]; };
        struct derived : private nested {};
        struct viewing { std::vector<std::string_view> words; };
    """)
    holding = [name for name, each in library.records.items() if each.holds_pointers]
    assert holding == ["hidden", "nested", "derived", "viewing"]
    assert library.records["derived"].bases == []


def test_a_struct_with_no_definition_is_opaque():
    library = library_of("struct never; struct later; struct later { int n; };")
    assert [(each.name, each.complete, each.bound) for each in library.records.values()] == [
        ("never", False, False),
        ("later", True, True),
    ]


def test_enumerators_keep_their_sign_and_width():
    library = library_of("""
        enum wide : unsigned long long { none, top = ~0ull };
        enum class small : signed char { low = -128, next, same = wide::none };
        enum { loose = 7 };
    """)
    values = {name: [m.value for m in each.members] for name, each in library.enums.items()}
    assert values == {"wide": [0, 2**64 - 1], "small": [-128, -127, 0]}
    assert [(each.scoped, each.mirrors) for each in library.enums.values()] == [
        (False, set()),
        (True, {"wide"}),
    ]
    assert named(library, "loose").value == 7


@pytest.mark.parametrize(
    ("body", "value"),
    [
        ("(1 << 4 | BASE)", 19),
        ("0xFFFFFFFFu", 2**32 - 1),
        ("-1.5f", -1.5),
        ("'a'", 97),
        (r'"a\0b" "é"', "a\0bé"),
        ("sizeof(short)", 2),
    ],
)
def test_a_macro_has_the_compilers_value(body, value):
    macro = named(library_of(f"#define BASE 3\n#define IT {body}\n"), "IT")
    assert (macro.value, macro.skipped) == (value, "")


@pytest.mark.parametrize("body", ["", "static", "{", "1; int x", "n++", "__LINE__", "f()", "IT"])
def test_a_macro_that_is_no_constant_is_left_out_and_harms_no_other(body):
    library = library_of(f"extern int n; int f();\n#define IT {body}\n#define NEXT 2\n")
    assert not named(library, "IT").bound and named(library, "NEXT").value == 2


def test_a_macro_may_be_another_name_or_a_function():
    header = "int f();\n#define OLD f\n#define SUM(a, b) a + b\n#define MAX(a) a\n"
    library = library_of(header, 'rule = [{ match = "SUM", signature = "long(int, char)" }]')
    assert isinstance(named(library, "OLD"), Alias) and named(library, "OLD").target == "f"
    total = named(library, "SUM")
    assert (total.parameter_names, types_of(total)) == (["a", "b"], ["int", "char"])
    assert isinstance(named(library, "MAX"), Template) and not named(library, "MAX").bound


def test_a_template_is_read_once_for_each_instance():
    header = """
        template <class T, int N> struct stack { T top(const T *below, int n = N); };
        typedef stack<char, 1> tiny;
        template <class T> T twice(T value);
        template <class T> T unused(T value);
    """
    rules = """rule = [{ match = "stack", instances = ["float, 3"] },
                       { match = "twice", instances = ["int", "double"] }]"""
    library = library_of(header, rules)
    assert {name: each.python for name, each in library.records.items()} == {
        "stack<float, 3>": "stack_float_3",
        "stack<char, 1>": "tiny",
    }
    top = named(library, "stack<float, 3>::top")
    assert (str(top.result), types_of(top)) == ("float", ["const float *", "int"])
    assert top.parameters[1].default == "3"
    assert [(each.spelling, types_of(each)) for each in all_named(library, "twice")] == [
        ("::twice<int>", ["int"]),
        ("::twice<double>", ["double"]),
    ]
    assert "`instances`" in named(library, "unused").skipped


def test_what_cannot_be_called_says_why():
    library = library_of("int log(const char *, ...); struct s { void take() &&; };")
    assert "variadic" in named(library, "log").skipped
    assert "temporaries" in named(library, "s::take").skipped


@pytest.mark.parametrize(
    ("header", "is_c"), [("int f(int new);", True), ("int f(int &n);", False), ("", True)]
)
def test_a_dot_h_is_c_if_it_can_be(header, is_c):
    assert parsed(header, name="lib.h").is_c == is_c


def test_c_is_spelled_so_that_cpp_takes_it():
    header = "struct stat { struct inner { int class; } in; }; int stat(struct stat *s);"
    headers = parsed(header, name="lib.h")
    assert set(headers.library.records) == {"struct stat", "stat::inner"}
    inner = headers.library.records["stat::inner"]
    assert (inner.qualified, inner.fields[0].spelling) == ("inner", "class_")
    include = ['extern "C" {', '#include "lib.h"', "}"]
    assert headers.preamble == ["#define class class_", *include, "#undef class"]


def test_system_headers_are_read_but_not_bound():
    headers = parsed("#include <stdexcept>\nint own();")
    assert [each.qualified for each in headers.library.declarations()] == ["own"]
    assert {each.name for each in headers.files} == {"lib.hpp", "stdexcept"}


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("int f();\nnothing g();", r"lib.hpp:2:1: unknown type name 'nothing'"),
        ("#include <absent>", r"lib.hpp:1:10: 'absent' file not found"),
        ("namespace a {" * 40 + "}" * 40, "32 nested scopes"),
    ],
    ids=["unknown type", "missing file", "too deep"],
)
def test_an_error_names_its_cause_and_place(header, message):
    with pytest.raises(BindweedError, match=message):
        parsed(header)

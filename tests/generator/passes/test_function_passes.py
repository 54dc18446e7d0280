"""The passes that decide a function's form: outputs, operators, overloads and the GIL."""

import pytest
from support.analysis import all_named, analyzed, named

SETTING = "#include <std_types>\nstruct s { int n; }; enum e { one };\n"


class TestOutputs:
    @pytest.mark.parametrize(
        ("parameter", "is_output"),
        [
            ("int &p", True),
            ("e &p", True),
            ("s *&p", True),
            ("std::string &p", True),
            ("const int &p", False),
            ("int &&p", False),
            ("int *p", False),
            ("s &p", False),
            ("int (&p)[2]", False),
        ],
    )
    def test_a_writable_reference_to_a_value_is_one(self, parameter, is_output):
        assert bool(named(analyzed(f"{SETTING}void f({parameter});"), "f").outputs) == is_output

    def test_a_rule_overrides(self):
        rule = 'match = "f", outputs = "a", inputs = "b"'
        f = named(analyzed("void f(int *a, int &b, int &c);", rule), "f")
        assert [each.name for each in f.outputs] == ["a", "c"]

    def test_what_cannot_return_one_is_left_out(self):
        header = "void f(int n); struct s { s(int &n); s(const s &) = delete; };"
        library = analyzed(header, 'match = "f", outputs = "n"')
        assert named(library, "f").skipped == "its output n is no pointer or reference"
        assert named(library, "s::s").skipped == "it is a constructor with outputs"


def special_methods(members="", outside=""):
    record = analyzed(f"struct s {{ {members} }}; {outside}").records["s"]
    return [each for each in record.functions if each.bound and each.kind != "constructor"]


class TestOperators:
    @pytest.mark.parametrize(
        ("members", "methods"),
        [
            ("s operator-(int); s operator-();", {"__sub__": "{0} - {1}", "__neg__": "-{0}"}),
            ("s &operator<<=(int);", {"__ilshift__": "{0} <<= {1}"}),
            ("void operator+=(int);", {"__iadd__": "({0} += {1}, {0})"}),
            ("int operator[](int);", {"__getitem__": "{0}[{1}]"}),
            ("int &operator[](int);", {"__getitem__": "{0}[{1}]", "__setitem__": "{0}[{1}] = {2}"}),
            ("int operator()(int, int);", {"__call__": ""}),
            ("operator bool(); operator double();", {"__bool__": "", "__float__": ""}),
            ("bool operator==(s); bool operator!=(s);", {"__eq__": "{0} == {1}"}),
            ("bool operator!=(s);", {"__ne__": "{0} != {1}"}),
            ("s &operator=(int); s &operator++(); int operators();", {"operators": ""}),
        ],
    )
    def test_a_member_becomes_a_special_method(self, members, methods):
        assert {each.python: each.operator for each in special_methods(members)} == methods

    @pytest.mark.parametrize(
        ("function", "python", "expression", "const"),
        [
            ("s operator*(const s &, int n)", "__mul__", "{0} * {1}", True),
            ("s operator*(int n, s)", "__rmul__", "{1} * {0}", True),
            ("bool operator<(int n, const s &)", "__gt__", "{1} < {0}", True),
            ("s &operator+=(s &, int n)", "__iadd__", "{0} += {1}", False),
        ],
    )
    def test_a_free_one_moves_into_its_class(self, function, python, expression, const):
        [method] = special_methods(outside=f"{function};")
        assert (method.python, method.operator, method.const) == (python, expression, const)
        assert method.parameter_names == ["n"]


class TestOverloads:
    @pytest.mark.parametrize(
        ("header", "fates"),
        [
            ("void f(int); void f(long); void f(int, int);", "bound bound bound"),
            ("void f(int); void f(int, int &);", "covered bound"),
            ("void f(s &&); void f(const s &);", "covered bound"),
            ("void f(s &); void f(const s &);", "bound bound"),
            ("void f(int &); void f(float &);", "bound skipped"),
            ("int f(s &&); char f(const s &);", "skipped bound"),
        ],
    )
    def test_of_those_that_python_cannot_tell_apart_one_is_kept(self, header, fates):
        found = all_named(analyzed(SETTING + header), "f")
        words = ["skipped" if f.skipped else "covered" if f.covered else "bound" for f in found]
        assert words == fates.split()


class TestGil:
    HEADER = """
        struct s { int n; int get() { return n; } };
        struct row { int operator[](int n) { return n; } int size(); };
        inline int read(s &given) { return given.n; }
    """

    @pytest.mark.parametrize(
        ("rules", "keeping"),
        [
            ([], ["s::get", "read"]),
            (['match = "s", locked = true'], []),
            (['match = "read", after = "check()"'], ["s::get"]),
            (['match = "s::get", gil = "release"'], ["read"]),
            (['match = "row::size", gil = "keep"'], ["s::get", "read", "row::operator[]"]),
        ],
    )
    def test_a_quick_function_keeps_it_unless_its_shim_does_more(self, rules, keeping):
        library = analyzed(self.HEADER, *rules)
        names = ["s::get", "read", "row::operator[]"]
        assert [name for name in names if named(library, name).keeps_gil] == keeping

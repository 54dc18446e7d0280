"""What keeps what alive, and what Python frees, as worked out from the types."""

import pytest
from support.analysis import all_named, analyzed, named

from bindweed.ir import Type

SETTING = """
#include <std_types>
struct plain { int n; };
struct other { int n; };
struct child : plain {};
struct view { const int *data; };
struct node { plain *link; };
struct context;
void end(context *c);
"""
FREE = 'match = "context", free = "end"'


def lifetimes(function):
    return [f"{each.keeper} {each.how} {each.kept}" for each in function.lifetimes]


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("int f(plain &a, int *b)", []),
        ("plain f(plain &a)", []),
        ("const char *f(plain &a)", []),
        ("int *f(plain &a, int n, int *b)", ["<result> keeps a", "<result> keeps b"]),
        ("plain &f(plain &a, plain b)", ["<result> keeps a"]),
        ("view f(view a)", ["<result> copies a"]),
        ("view f(const node &a)", ["<result> keeps a", "<result> copies a"]),
        ("void f(plain &a, int *&found)", ["<result> keeps a"]),
        ("void f(void (*callback)())", ["<module> keeps callback"]),
        ("void f(context *c, void (*callback)())", ["c keeps callback"]),
        ("void f(node *n, plain *link)", ["n keeps link"]),
        ("void f(view *v, const int *data)", ["v holds data"]),
        ("void f(const view *v, const int *data)", []),
    ],
)
def test_of_a_function(function, expected):
    assert lifetimes(named(analyzed(f"{SETTING}{function};", FREE), "f")) == expected


@pytest.mark.parametrize(
    ("member", "method", "expected"),
    [
        ("int n", "plain &f()", ["<result> keeps <self>"]),
        ("int n", "void f(plain *a)", []),
        ("plain *p", "void f(plain *a)", ["<self> keeps a"]),
        ("plain *p", "void f(plain *a) const", []),
        ("plain *p", "void f(child &a)", ["<self> keeps a"]),
        ("node inner", "void f(plain &a)", ["<self> keeps a"]),
        ("plain *p", "void f(other &a)", ["<self> copies a"]),
        ("int *p", "void f(other &a)", ["<self> keeps a"]),
        ("void *p", "void f(float *a)", ["<self> holds a"]),
        ("int *p", "void f(float *a)", []),
        ("unsigned char *p", "void f(std::string_view a)", ["<self> holds a"]),
        ("std::vector<int *> p", "void f(int *a)", ["<self> keeps a"]),
    ],
)
def test_a_method_keeps_what_the_members_could_point_to(member, method, expected):
    library = analyzed(f"{SETTING}class c {{ {member}; public: {method}; }};")
    assert lifetimes(named(library, "c::f")) == expected


def test_members_are_followed_round_a_cycle():
    library = analyzed("""
        struct b; struct c;
        struct a { b *next; void f(float *x, char *y); };
        struct b { c *next; void f(float *x, char *y); };
        struct c { b *next; float *data; void f(float *x, char *y); };
        struct d { a *next; char *text; void f(float *x, char *y); };
    """)
    found = [lifetimes(named(library, f"{name}::f")) for name in "abcd"]
    assert found == [*[["<self> holds x"]] * 3, ["<self> holds x", "<self> holds y"]]


def test_a_constructor_keeps_its_buffer_and_a_copy_takes_that_on():
    library = analyzed("class c { int *p; public: c(int *data); };")
    found = list(map(lifetimes, all_named(library, "c::c")))
    assert found == [["<self> keeps data"], ["<self> copies other"]]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ('match = "c::f", borrows = "a"', []),
        ('match = "c", self_contained = true', []),
        ('match = "c::f", holds = { self = "a" }', ["<self> holds a"]),
    ],
)
def test_a_rule_replaces_the_guess(rule, expected):
    library = analyzed(f"{SETTING}class c {{ plain *p; public: void f(plain *a); }};", rule)
    assert lifetimes(named(library, "c::f")) == expected


@pytest.mark.parametrize(
    ("function", "owned"),
    [
        ("context *f(int n)", True),
        ("const context *f()", False),
        ("context *f(plain *owner)", False),
        ("plain *f()", False),
    ],
)
def test_python_owns_a_handle_that_nothing_else_could(function, owned):
    library = analyzed(f"{SETTING}{function};", FREE)
    assert named(library, "f").owned == owned
    assert named(library, "end").parameters[0].consumed


@pytest.mark.parametrize("backward", [False, True])
def test_the_work_on_a_chain_of_structs_grows_with_its_length(monkeypatch, backward):
    def types_walked(length):
        header = "".join(f"struct s{n};" for n in range(length + 1)) + "".join(
            f"struct s{n} {{ s{n + 1} *next; {f's{max(n - 1, 0)} *last;' * backward} "
            "void f(float *x, char *y); };"
            for n in range(length)
        )
        walk, walked = Type.walk, []
        with monkeypatch.context() as patch:
            patch.setattr(Type, "walk", lambda of: walked.append(of) or walk(of))
            library = analyzed(f"{header} struct s{length} {{ float *data; }};")
        assert lifetimes(named(library, "s0::f")) == ["<self> holds x"]
        return len(walked)

    assert types_walked(200) < 4.4 * types_walked(50)

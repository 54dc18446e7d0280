"""A call keeps the GIL only if it can neither block nor take long, or a rule says so."""

import pytest
from support.analysis import analyze, named

from bindweed.errors import BindweedError

SETTING = """
#include <algorithm>
#include <atomic>
#include <cassert>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>
int outside();
inline int one() { return 1; }
inline int (*chooser())() { return outside; }
struct point { double x = 0, y = 0; int get() const { return 1; } };
struct labelled { std::string text; point at; std::vector<int> marks; };
struct shape { virtual int sides() const { return 0; } virtual ~shape() = default; };
struct slow_end { ~slow_end() { outside(); } };
struct slow_start { slow_start() { outside(); } };
struct slow_copy { slow_copy() = default; slow_copy(const slow_copy &); };
struct slow_field { int n = outside(); };
struct has_slow_end { slow_end inner; };
struct has_slow_start { slow_start inner; int n; has_slow_start(int n) : n(n) {} };
struct heir : slow_start {};
struct slow_base { slow_base(int) { outside(); } };
struct borrows : slow_base { using slow_base::slow_base; };
struct quick_base { quick_base(int) {} };
struct adds : quick_base { using quick_base::quick_base; slow_start inner; };
struct defaulted { defaulted() = default; std::string text; };
struct defaulted_slow { defaulted_slow() = default; slow_start inner; };
struct failure : std::runtime_error { failure() : std::runtime_error("no") {} };
struct as_text { operator std::string_view() const; };
template <class T> struct box { T item; int n; int size() const { return n; }
                                T twice() const { return item + item; } };
typedef box<int> int_box;
template <class T> T same(T value) { return value; }
template <class T> T spin(T value) { while (value) {} return value; }
struct row { int n; int &operator[](int) { return n; } int size() const; };
"""
# Each is a function's parameters and body.
KEEP = [
    "(int a, int b) { return a > b ? a + one() : std::max(a, b); }",
    "(const point &p) { return p.get() + p.x; }",
    "(point p) { return point{p.x + 1, p.y}; }",
    "(const labelled &l) { labelled copy = l; return copy; }",
    '(const std::string &s) { return s.empty() ? std::string("none") : s + s.c_str(); }',
    "(std::vector<int> v) { v[0] = v.size(); return std::move(v); }",
    "(const std::vector<slow_end> &v) { return &v[0]; }",
    "(const std::shared_ptr<point> &p) { return p->x + p.get()->y; }",
    '(int n) { if (n) throw std::invalid_argument("n"); assert(n == 0); }',
    "() { throw failure(); }",
    "(int n) { switch (n) { case 1: return same(n); default: return 0; } }",
    "(int *p) { delete p; return new point; }",
]
RELEASE = [
    "() { return outside(); }",
    "(int n = outside()) { return n; }",
    "(int n) { for (; n; --n) {} }",
    "(const std::vector<int> &v) { for (int n : v) (void)n; }",
    "(int n) { again: if (--n) goto again; }",
    "(int n) { return spin(n); }",
    '() { asm("nop"); }',
    "(int (*f)()) { return f(); }",
    "() { return chooser()(); }",
    "(point &p, int (point::*f)() const) { return (p.*f)(); }",
    "(const std::function<int()> &f) { return f(); }",
    "(const shape &s) { return s.sides(); }",
    "(shape *s) { delete s; }",
    "(std::mutex &m) { std::lock_guard<std::mutex> lock(m); }",
    "(std::mutex &m) { m.lock(); }",
    "() { std::cout << 1; }",
    "() { std::this_thread::sleep_for(std::chrono::seconds(1)); }",
    "(std::vector<int> &v) { std::sort(v.begin(), v.end()); }",
    "(std::map<int, slow_start> &m) { m[1]; }",
    "(std::shared_ptr<point> p) {}",
    "() { slow_end local; }",
    "() { slow_end(); }",
    "() { has_slow_end local{}; }",
    "() { slow_field local; }",
    "() { slow_field local{}; }",
    "() { has_slow_start local(1); }",
    "() { heir local; }",
    "() { borrows local(1); }",
    "(slow_copy value) {}",
    "() { return std::vector<slow_start>(3); }",
    "(const as_text &text) { return std::string(text); }",
    "() { static int n = outside(); return n; }",
    "() { return [] { return outside(); }(); }",
]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    lines = [f"inline auto f{number}{body}" for number, body in enumerate(KEEP + RELEASE)]
    lines += ["inline int odd(int n);", "inline int even(int n) { return !n || odd(n - 1); }"]
    lines += ["inline int odd(int n) { return n && even(n - 1); }"]
    lines += ["inline int later();", "inline int later() { return 1; }"]
    return analyze(tmp_path_factory.mktemp("gil"), SETTING + "\n".join(lines))[0]


@pytest.mark.parametrize("body", KEEP + RELEASE)
def test_the_body_decides(library, body):
    assert named(library, f"f{(KEEP + RELEASE).index(body)}").keeps_gil == (body in KEEP)


@pytest.mark.parametrize(
    ("name", "keeps"),
    [
        ("outside", False),
        ("later", True),
        ("odd", False),
        ("even", False),
        ("point::get", True),
        ("shape::sides", False),
        ("box<int>::size", True),
        ("box<int>::twice", False),
    ],
)
def test_a_declaration_is_judged_by_its_definition(library, name, keeps):
    assert named(library, name).keeps_gil == keeps


@pytest.mark.parametrize(
    ("name", "keeps"),
    [
        ("point", True),
        ("labelled", True),
        ("defaulted", True),
        ("box<int>", True),
        ("defaulted_slow", False),
        ("slow_field", False),
        ("has_slow_start", False),
        ("heir", False),
        ("adds", False),
    ],
)
def test_a_constructor_is_judged_by_the_members_too(library, name, keeps):
    record = library.records[name]
    made = [each for each in record.functions if each.kind == "constructor"]
    others = [each for each in made if [p.name for p in each.parameters] != ["other"]]
    assert {each.keeps_gil for each in (made if keeps else others)} == {keeps}


def test_a_subscript_is_as_slow_as_the_size_that_bounds_it(library):
    assert not any(each.keeps_gil for each in library.records["row"].methods_named("operator[]"))


RULED = """
struct counter { int n; int get() const { return n; } };
inline int read(const counter &c) { return c.n; }
inline int hooked() { return 1; }
inline int quick() { return 1; }
int outside();
"""


def test_hooks_and_locks_release_and_a_rule_overrides(tmp_path):
    rules = """rule = [
        { match = "counter", locked = true },
        { match = "hooked", before = "check()" },
        { match = "quick", gil = "release" },
        { match = "outside", gil = "keep", after = "check()" },
    ]"""
    library, _ = analyze(tmp_path, RULED, rules)
    names = ["counter::get", "read", "hooked", "quick", "outside"]
    assert [name for name in names if named(library, name).keeps_gil] == ["outside"]


def test_a_call_that_locks_cannot_keep_it(tmp_path):
    rules = 'rule = [{ match = "counter", locked = true }, { match = "read", gil = "keep" }]'
    with pytest.raises(BindweedError, match=r"rule 2 \(match = read\).*`locked`"):
        analyze(tmp_path, RULED, rules)

"""Which declarations a rule selects, what it does to them, and when it is refused."""

import pytest
from support.analysis import analyze, analyzed, named, no_compiler

from bindweed.errors import BindweedError
from bindweed.passes import idle_rules

HEADER = """
int get_a(const char *name);
int get_b(float *data, int n);
void get_c(int);
typedef struct tag { int get_d(); } thing;
"""


@pytest.mark.parametrize(
    ("selectors", "selected"),
    [
        ('match = "get_*"', "get_a get_b get_c"),
        ('match = ["*::get_?", "get_a"]', "get_a get_d"),
        ('match = "get_*", excluding = "*_b"', "get_a get_c"),
        ('match = "get_*", returning = "void"', "get_c"),
        ('match = "get_*", having = "*: const char *"', "get_a"),
        ('match = "get_*", having = "arg1"', "get_c"),
        ('match = "get_*", lacking = "n*"', "get_c"),
        ('match = "*", not_null = "data"', "get_b"),
        ('match = "*get_*", before = "check(self)"', "get_d"),
        ('match = "thing"', "tag thing"),
    ],
)
def test_a_rule_selects(selectors, selected):
    library = analyzed(HEADER, f'{selectors}, skip = "why"')
    assert [each.name for each in library.declarations() if each.skipped] == selected.split()


def test_a_later_rule_wins_and_hooks_add_up():
    library = analyzed(
        HEADER,
        'match = "get_*", skip = "why", success = 0, before = "first()"',
        'match = "get_b", include = true, success = [1, 2], before = "second(n)"',
    )
    a, b = named(library, "get_a"), named(library, "get_b")
    assert (a.skipped, a.success, a.before) == ("the preset skips it: why", [0], ["first()"])
    assert (b.skipped, b.success, b.before) == ("", [1, 2], ["first()", "second(n)"])


def test_a_rule_marks_only_the_parameters_that_it_names():
    rule = 'match = "*", buffers = { data = "n" }, readonly = "data"'
    f = named(analyzed(HEADER, rule), "get_b")
    assert [(each.length, each.readonly) for each in f.parameters] == [("n", True), (None, False)]


def test_a_parameter_called_self_hides_the_object():
    rule = 'match = "s::*", invalidates = "self"'
    library = analyzed("struct s { void f(); void g(s &self); };", rule)
    assert [named(library, f"s::{name}").invalidates for name in "fg"] == [["<self>"], ["self"]]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (['match = "get_z"'], r"rule 1 \(match = get_z\) matches nothing"),
        (['match = "get_a", not_null = "data"'], "matches nothing"),
        (['match = "get_a", locked = true'], "matches nothing"),
        (['match = "get_a", instead = "f()"', 'match = "*", instead = "g()"'], "has an `instead`"),
    ],
)
def test_a_rule_that_cannot_apply_is_refused(rules, message):
    with pytest.raises(BindweedError, match=message):
        analyzed(HEADER, *rules)


def _check_idle(rule):
    with no_compiler() as folder:
        _, matches = analyze(folder, "int put(long size);", f'rule = [{{ match = "put", {rule} }}]')
    idle_rules.check(matches, strict=False)


def test_a_number_cannot_be_owned(capfd):
    _check_idle("owned = true")
    assert "has no effect: `owned` needs a pointer, and the result is int" in capfd.readouterr().err


def test_a_number_cannot_be_an_output():
    with pytest.raises(BindweedError, match=r"rule 1 .* `outputs` needs a pointer or reference"):
        _check_idle('outputs = ["size"]')


def test_a_rule_with_no_effect_is_a_warning_unless_strict(capfd):
    rules = 'rule = [{ match = "get_a", not_null = "name" }, { match = "get_b", not_null = "n" }]'
    with no_compiler() as folder:
        _, matches = analyze(folder, HEADER, rules)
    idle_rules.check(matches, strict=False)
    [warning] = capfd.readouterr().err.splitlines()
    assert "rule 2 (match = get_b) has no effect: `not_null` needs a type that can be" in warning
    with pytest.raises(BindweedError, match=r"rule 2 .* and n is int$"):
        idle_rules.check(matches, strict=True)

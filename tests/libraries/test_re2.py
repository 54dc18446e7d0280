"""RE2 through examples/re2, against Python's `re`."""

import re

import pytest

pytestmark = pytest.mark.slow

PATTERN = r"([a-zé]+):(\d+)"
TEXTS = ["port:8080", "see café:12 and tea:7, " * 5, "\0zero:0", "nothing", ""]


@pytest.fixture(scope="module")
def re2(bind_example):
    return bind_example("re2")


@pytest.mark.parametrize("text", TEXTS)
def test_captures(re2, text):
    for ours, theirs in (re2.RE2.FullMatch, re.fullmatch), (re2.RE2.PartialMatch, re.search):
        found = theirs(PATTERN, text)
        expected = (True, *found.groups()) if found else (False, "", "")
        assert ours(text, re2.RE2(PATTERN)) == ours(text, PATTERN) == expected


@pytest.mark.parametrize("text", TEXTS)
def test_replacing_in_place(re2, text):
    assert re2.RE2.GlobalReplace(text, PATTERN, r"\2=\1") == re.subn(PATTERN, r"\2=\1", text)[::-1]
    assert re2.RE2.Replace(text, PATTERN, "-")[1] == re.sub(PATTERN, "-", text, count=1)


def test_named_groups_and_a_bad_pattern(re2):
    pattern = r"(?P<key>\w+)=(\d)(?P<rest>.*)"
    assert re2.RE2(pattern).NamedCapturingGroups() == re.compile(pattern).groupindex
    bad = re2.RE2("(", re2.RE2.Quiet)
    assert not bad.ok() and "missing )" in bad.error()

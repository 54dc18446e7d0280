"""REPORT.md starts with what a user must act on, and its rules can be pasted into a preset."""

import re

import pytest
from support.generating import generate, write

HEADER = """
#ifndef LIB_H
#define LIB_H
#define LIB_API
#define LIMIT 3
#define TWICE(x) ((x) * 2)
typedef struct store store;
store *store_new(void);
void store_free(store *s);
int store_read(store *s, void *data, int size);
void store_debug(void);
struct odd { __int128 wide; };
#endif
"""


def report_of(folder, rules):
    preset = write(folder / "preset.toml", f"format = 1\nrule = [\n{rules}\n]\n")
    generate(write(folder / "lib.h", HEADER), "--preset", preset, "--no-compile", out=folder)
    return (folder / "m" / "REPORT.md").read_text()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return report_of(tmp_path_factory.mktemp("report"), '{ match = "*_debug", skip = "noisy" }')


def test_the_most_urgent_comes_first(report):
    sections = dict(each.split("\n", 1) for each in report.split("\n## ")[1:])
    expected = {
        "Bound, but unchecked": '{ match = "store_read", buffers = { data = "size" } },',
        "Left out until a rule binds it": '; try `{ match = "TWICE", signature = "T(T)" }`',
        "Left out": "- `odd::wide`: ",
        "Skipped by the preset": "- `store_debug()`: the preset skips it: noisy",
        "Counts": "| Macros | 1 | 3 |",
    }
    assert list(sections) == list(expected)
    assert [title for title, text in expected.items() if text not in sections[title]] == []


def test_macros_with_no_value_share_a_line(report):
    [line] = [each for each in report.splitlines() if "LIB_" in each]
    assert line == "- Macros with no value, such as include guards (2): `LIB_H` `LIB_API`"


def test_with_its_rules_nothing_is_unchecked(report, tmp_path):
    rules = "".join(re.findall(r"```toml\n(.*?)```", report, re.DOTALL))
    assert 'free = "store_free"' in rules
    assert "unchecked" not in report_of(tmp_path, rules)

"""The benchmarks judge and report truthfully. Nothing here is timed."""

import math

import pytest

from benchmarks import ROOT, groups, tables
from benchmarks.agreement import check_agreement
from benchmarks.results import Findings, Row, Target
from benchmarks.timing import interleave
from bindweed.errors import BindweedError

ROW = Row("work", {"peer": [1.0, 2.0, 4.0], "dnnl": [0.5, 1.0, 3.0]})


@pytest.mark.parametrize(
    ("target", "met"),
    [
        (Target("peer", 0.5), True),
        (Target("peer", 0.49), False),
        (Target("peer", 2.0, speedup=True), True),
        (Target("peer", 2.01, speedup=True), False),
    ],
)
def test_a_target_is_judged_by_the_median_ratio(target, met):
    assert ROW.meets(target) is met


def test_a_miss_shows_in_the_table_and_the_json():
    row = Row("work", ROW.samples, [Target("peer", 0.4)])
    text = tables.for_terminal(Findings([row], ["2 threads"]), "a CPU")
    assert "0.500 (0.50 to 0.62) | **no** |" in text
    assert "a CPU; 2 threads." in text
    assert row.as_json()["targets"][0]["met"] is False


def test_the_manual_gets_our_time_and_a_ratio_for_each_row_and_no_verdict():
    judged = Row("fast", ROW.samples, [Target("peer", 3, speedup=True)])
    text = tables.for_manual(Findings([judged, ROW], []), "a CPU")
    for work in ("fast", "work"):
        assert f"| {work} | 1.00 s ±62% | 0.50 \N{MULTIPLICATION SIGN} peer | 2.00 s ±38% |" in text
    assert "Target" not in text


def test_a_long_table_keeps_its_slowest_rows():
    rows = [
        Row(str(n), {"peer": [1.0, 1.0], "dnnl": [n, n]}, [Target("peer", 3)]) for n in range(40)
    ]
    assert [row.work for row in Findings(rows, []).abridged().rows][:2] == ["39", "38"]


def test_each_round_has_every_contender_and_the_order_varies():
    calls = []
    interleave({name: lambda name=name: calls.append(name) for name in "abc"}, 10)
    rounds = ["".join(calls[start : start + 3]) for start in range(0, 30, 3)]
    assert all(sorted(order) == ["a", "b", "c"] for order in rounds)
    assert len(set(rounds)) > 1


@pytest.mark.parametrize("wrong", [[1, 2.2], [1, math.nan], [1], [[1, 2]]])
def test_a_result_that_disagrees_stops_the_run(wrong):
    with pytest.raises(BindweedError, match="work: bad "):
        check_agreement("work", [1, 2], {"good": [1, 2.05], "bad": wrong}, 0.1)


def test_only_the_named_figures_are_rewritten(tmp_path):
    page = tmp_path / "page.md"
    other = "<!-- figures: b -->\nkept\n<!-- end -->\n"
    page.write_text(f"top\n<!-- figures: a -->\nold\n<!-- end -->\n{other}")
    tables.rewrite(page, "a", r"new \1")
    assert page.read_text() == f"top\n<!-- figures: a -->\n\nnew \\1\n\n<!-- end -->\n{other}"


def test_a_page_that_lacks_a_marker_stays_whole(tmp_path):
    page = tmp_path / "page.md"
    text = "<!-- figures: a -->\nprose\n<!-- figures: b -->\n<!-- end -->\n"
    page.write_text(text)
    with pytest.raises(BindweedError, match="figures: a"):
        tables.rewrite(page, "a", "new")
    assert page.read_text() == text


def test_the_manual_has_a_place_for_every_group():
    page = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
    assert [name for name in groups.ALL if f"<!-- figures: {name} -->" not in page] == []

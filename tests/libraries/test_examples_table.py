"""The figures of docs/examples.md: how much binds with no rule, and how many rules there are."""

import dataclasses
import re

import pytest
from support.child import ROOT, run_source

from bindweed import preset as presets
from bindweed.generate import generate

pytestmark = pytest.mark.slow

PRESETS = sorted(ROOT.glob("examples/*/preset.toml"))
COUNTED = re.compile(
    r"^\| (?:Functions|Constructors|Methods|Templates) \| (\d+) \| (\d+) \|$", re.M
)


@pytest.mark.parametrize("path", PRESETS, ids=lambda path: path.parent.name)
def test_the_manual_has_its_figures(path, tmp_path):
    preset = presets.load(path)
    generate(dataclasses.replace(preset, rules=[]), tmp_path)
    run_source(f"import {preset.package}", imports_from=tmp_path)
    counts = COUNTED.findall((tmp_path / preset.package / "REPORT.md").read_text())
    bound, left_out = (sum(map(int, column)) for column in zip(*counts, strict=True))
    total = bound + left_out
    figures = f"| {100 * bound // total}% of {total:,} | {len(preset.rules)} |"
    page = (ROOT / "docs" / "examples.md").read_text()
    [row] = [each for each in page.splitlines() if f"/{path.parent.name}/preset.toml)" in each]
    assert row.endswith(figures)

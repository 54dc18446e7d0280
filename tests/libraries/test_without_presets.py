"""Each example's headers generate and import with no rule at all."""

import pytest
from support.child import ROOT, run_source
from support.generating import bindweed

from bindweed import preset as presets
from bindweed import sources

CASES = {
    "lz4": ("m.LZ4_compressBound(1000) == 1000 + 1000 // 255 + 16", "`LZ4_COMPRESSBOUND`"),
    "tinyxml2": ("m.XMLDocument().Parse('<a>') != m.XML_SUCCESS", "`tinyxml2::DynArray`"),
    "sqlite": ("m.sqlite3_libversion() == m.SQLITE_VERSION", "sqlite3_snapshot_get is declared"),
}


@pytest.mark.parametrize("name", CASES)
def test_it_imports_and_reports_what_is_left_out(name, tmp_path):
    path = ROOT / "examples" / name / "preset.toml"
    assert len(path.read_text().splitlines()) <= 40
    preset = presets.load(path)
    prefix = sources.fetch(preset.source, None, path)
    headers = [prefix / "include" / header.name for header in preset.headers]
    options = ["--package", preset.package, "-L", prefix / "lib", "-l", *preset.libraries]
    bindweed("generate", *headers, *options, "--out", tmp_path)

    check, left_out = CASES[name]
    run_source(f"import {preset.package} as m; assert {check}", imports_from=tmp_path)
    assert left_out in (tmp_path / preset.package / "REPORT.md").read_text()

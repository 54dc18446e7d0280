"""The same headers give the same bytes, and the drift check sees any that differ."""

import runpy
import shutil

from support.child import ROOT
from support.generating import bindweed
from support.onednn_preset import PRESET, pin

from bindweed import sources


def generated_files(out, *options, **env):
    bindweed("generate", "--no-compile", "--out", out, *options, env=env)
    return {file.relative_to(out): file.read_bytes() for file in out.rglob("*") if file.is_file()}


def test_copies_of_onednn_and_the_preset_elsewhere_give_the_same_bytes(tmp_path):
    prefix = sources.fetch(pin(), None, PRESET)
    elsewhere = tmp_path / "où ça"
    shutil.copytree(prefix / "include", elsewhere / "include")
    preset = shutil.copytree(PRESET.parent, elsewhere / "preset") / PRESET.name

    first = generated_files(tmp_path / "a", "--preset", PRESET, PYTHONHASHSEED="1")
    options = ["--preset", preset, "--root", elsewhere]
    second = generated_files(tmp_path / "b", *options, PYTHONHASHSEED="2", LC_ALL="C")
    assert len(first) > 10
    assert [name for name in first | second if first.get(name) != second.get(name)] == []
    paths = [bytes(each) for each in (prefix, tmp_path, ROOT / "presets")]
    assert [name for name, text in first.items() if any(path in text for path in paths)] == []


def test_the_drift_check_names_each_source_that_differs(tmp_path):
    trees = {
        "old": {
            "same.py": "a",
            "sub/edited.py": "x = 1",
            "extra.py": "",
            "_libs/a": "",
            "a.pyi": "",
        },
        "new": {"same.py": "a", "sub/edited.py": "x = 2", "absent.py": "", "_shim.abi3.so": ""},
    }
    for tree, files in trees.items():
        for name, text in files.items():
            (tmp_path / tree / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / tree / name).write_text(text)
    differences = runpy.run_path(ROOT / ".ci/drift.py")["differences"]
    old = tmp_path / "old"
    assert differences(old, old) == []
    assert differences(old, tmp_path / "new") == [
        f"{old}/absent.py is missing",
        f"{old}/extra.py is not generated",
        f"{old}/sub/edited.py differs:\n@@ -1 +1 @@\n-x = 1\n+x = 2",
    ]

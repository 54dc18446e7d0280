"""One preset serves every release. `make test-versions` runs the slow rows too."""

import json

import pytest
from support.child import run_python
from support.generating import bindweed
from support.onednn_preset import generate

SLOW = pytest.mark.slow
RELEASES = [
    "3.11.1",
    "2.3",
    *(pytest.param(release, marks=SLOW) for release in ("3.13.4", "3.12.1", "3.2", "2.6.3")),
]


def run_tests(*paths, imports_from):
    pytest_command = ["-m", "pytest", "-q", "-p", "no:cacheprovider"]
    run_python(*pytest_command, *paths, imports_from=imports_from, timeout=1800)


@pytest.mark.parametrize("release", RELEASES)
def test_a_release_generates_and_computes(generated, release):
    out = generated(release)
    report = run_python("-P", "-m", "dnnl", imports_from=out).stdout
    assert release in report
    assert str(out) in report
    run_tests("tests/versions/test_this_release.py", imports_from=out)


@SLOW
@pytest.mark.parametrize("release", ["3.12.1", "3.11.1", "3.2"])
def test_primitives_and_guards_work_on_every_3_x(generated, release):
    run_tests("tests/primitives", "tests/hazards", imports_from=generated(release))


@pytest.fixture(scope="module")
def api_of_3_13_4(tmp_path_factory):
    out = tmp_path_factory.mktemp("api")
    generate(out, "--release", "3.13.4", "--no-compile")
    return out / "dnnl/api.json"


def test_nothing_breaks_from_3_11_1_on(generated, api_of_3_13_4):
    printed = bindweed("diff", generated("3.11.1") / "dnnl", api_of_3_13_4).stdout
    assert "`dnnl.memory.format_tag.format_tag_last`: enumerator `865` → `875`" in printed
    assert "`dnnl.DNNL_GPU_VENDOR`: value `0` → `1`" in printed


def test_diff_across_a_major_version(generated, api_of_3_13_4):
    old, new = generated("2.3") / "dnnl/api.json", api_of_3_13_4
    changes = json.loads(bindweed("diff", old, new, "--format=json", status=1).stdout)["changes"]
    breaks = [change["breaking"] for change in changes]
    assert breaks == sorted(breaks, reverse=True)
    found = {(change["action"], change["name"]): change["breaking"] for change in changes}
    assert sum(key[0] == "removed" and key[1].startswith("dnnl.query.") for key in found) == 17
    assert found["removed", "dnnl.convolution_forward.desc"]
    assert not found["added", "dnnl.graph"]
    assert not found["changed", "dnnl.memory.format_tag.format_tag_last"]
    assert not found["changed", "dnnl.DNNL_VERSION_MAJOR"]


def test_diff_exits_1_only_for_a_break(generated, tmp_path):
    package = generated("2.3") / "dnnl"
    assert "No changes." in bindweed("diff", package, package).stdout
    missing = tmp_path / "api.json"
    assert str(missing) in bindweed("diff", package, missing, status=2).stderr

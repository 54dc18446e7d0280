"""Each workaround gives the right result, and oneDNN still needs it.

If `test_onednn_still_gets_it_wrong` fails after an upgrade, oneDNN has fixed the fault. End the
workaround's `Releases` there, and have it strike only in those, or remove it.
"""

import functools
import re
from pathlib import Path

import pytest
from differential.samples import SAMPLES, stated_releases
from support.child import run_python
from support.cpu import FLAGS, skip_without
from support.releases import release_is

# New memory is filled, so that a kernel that reads it unset goes wrong each time.
_ENVIRONMENT = {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive", "MALLOC_PERTURB_": "192"}
RELEASES = stated_releases()
NAMES = [
    pytest.param(name, marks=[pytest.mark.slow] * sample.is_slow)
    for name, sample in SAMPLES.items()
]


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    @functools.cache
    def outcomes(api, isa, is_slow):
        names = [n for n, each in SAMPLES.items() if (each.isa, each.is_slow) == (isa, is_slow)]
        file = tmp_path_factory.mktemp("samples") / "cases"
        file.write_text("".join(f"{SAMPLES[name].fault}\n" for name in names))
        child = run_python(
            *("-m", "differential", "--api", api, "--replay", file),
            env={"ONEDNN_MAX_CPU_ISA": isa, **_ENVIRONMENT},
            status=None,
            timeout=900,
        )
        reports = re.findall(r"^(\w+) (\[.*?)^\{'", child.stdout, re.MULTILINE | re.DOTALL)
        assert len(reports) == len(names), child.stderr
        return dict(zip(names, reports, strict=True))

    def outcome_of(name, api):
        sample = SAMPLES[name]
        skip_without(sample.isa)
        return outcomes(api, sample.isa, sample.is_slow)[name]

    return outcome_of


@pytest.mark.parametrize("name", NAMES)
def test_dnnl_gets_it_right(name, outcome):
    kind, detail = outcome(name, "c++")
    if kind == "declined" and not release_is(RELEASES[name]):
        pytest.skip("this release of oneDNN declines the case")
    assert kind == "right", detail


@pytest.mark.parametrize("name", NAMES)
def test_onednn_still_gets_it_wrong(name, outcome):
    if not release_is(RELEASES[name]):
        pytest.skip(f"the fault is in oneDNN {RELEASES[name]}")
    if SAMPLES[name].lacking in FLAGS:
        pytest.skip(f"the fault shows only on a CPU without {SAMPLES[name].lacking}")
    kind, detail = outcome(name, "c")
    assert kind in ("wrong", "crashed", "raised"), detail
    assert "Traceback" not in detail


def test_each_workaround_has_a_sample_or_a_test_of_its_own():
    tests = "".join(file.read_text() for file in Path(__file__).parent.glob("test_*.py"))
    own = re.findall(r"^def test_onednn_still_needs_(\w+)", tests, re.MULTILINE)
    unsampled = [name.rpartition("/")[2] for name in RELEASES if name not in SAMPLES]
    assert sorted(unsampled) == sorted(own)
    assert SAMPLES.keys() <= RELEASES.keys()

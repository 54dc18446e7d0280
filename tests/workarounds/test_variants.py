"""The workarounds also cover the other known forms of their faults."""

import re

import pytest
from differential.samples import graph_cases as graph
from differential.samples.variants import VARIANTS
from support.child import run_python
from support.cpu import skip_without
from support.releases import only_on


@only_on(">=3.13")
@pytest.mark.parametrize("isa", sorted({isa for isa, _ in VARIANTS.values()}))
def test_dnnl_gets_them_right(isa, tmp_path):
    skip_without(isa)
    cases = [case for own_isa, case in VARIANTS.values() if own_isa == isa]
    file = tmp_path / "cases"
    file.write_text("".join(f"{case}\n" for case in cases))
    environment = {"ONEDNN_MAX_CPU_ISA": isa, "OMP_WAIT_POLICY": "passive"}
    child = run_python("-m", "differential", "--replay", file, env=environment, status=None)
    lines = child.stdout.splitlines()
    assert sum(line.startswith("right ") for line in lines) == len(cases), child.stdout


@only_on(">=3.13")
def test_a_source_of_lower_rank_gets_the_layout_of_the_other(tmp_path):
    """Otherwise it is gathered with an unset mask, which goes wrong only after some other work."""
    skip_without("AVX512_CORE")
    inputs = [graph.tensor([1, 17, 1, 1], "bf16"), graph.tensor([17, 1, 1])]
    file = tmp_path / "case"
    file.write_text(f"{graph.case('binary', graph.op('Add', inputs))}\n")
    child = run_python("-m", "differential", "--replay", file, env={"ONEDNN_VERBOSE": "1"})
    assert re.search(r"^right ", child.stdout, re.MULTILINE), child.stdout
    [(first, second)] = re.findall(
        r",exec,cpu,binary,.*?blocked:(\w+).*?blocked:(\w+)", child.stdout
    )
    assert first == second

"""The workarounds also cover the other known forms of their faults."""

import pytest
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

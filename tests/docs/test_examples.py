"""Each example checks its own result, so it only has to end well."""

import pytest
from support.child import ROOT, run_python
from support.releases import only_on

TESTED_ELSEWHERE = {"dask_batches", "resnet50", "torch_sharing"}
TESTED_ELSEWHERE |= {"sentence_embeddings", "text_generation", "transformer_steps"}
EXAMPLES = sorted(
    p.name for p in (ROOT / "examples").glob("*.py") if p.stem not in TESTED_ELSEWHERE
)


@only_on(">=3")
@pytest.mark.parametrize("name", EXAMPLES)
def test_example_runs_and_reports(name):
    assert run_python("-W", "error", f"examples/{name}").stdout.strip()

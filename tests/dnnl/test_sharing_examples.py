"""The examples that share tensors with PyTorch and with a Dask cluster. Each checks its result."""

from support.child import run_python


def test_torch_sharing():
    assert run_python("examples/torch_sharing.py").stdout.count("matches PyTorch") == 3


def test_dask_batches():
    assert "8 batches on 2 workers match" in run_python("examples/dask_batches.py").stdout

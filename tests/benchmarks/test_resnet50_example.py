"""examples/resnet50.py gives PyTorch's logits."""

import numpy as np
import pytest
import torch
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from safetensors.numpy import load_file
from support.child import run_python
from support.cpu import needs_bf16

import dnnl
from benchmarks.peers import torch_resnet
from examples import resnet50


@pytest.fixture(scope="module")
def weights():
    try:
        return resnet50.weights_file()
    except (HfHubHTTPError, LocalEntryNotFoundError) as error:
        pytest.skip(f"cannot download the weights: {error}")


@pytest.fixture(scope="module")
def cat():
    return resnet50.read_picture(resnet50.CAT)


def logits_of(model, picture):
    model.image[...] = picture
    model.plan.run()
    return model.logits


def reference(weights, picture):
    return torch_resnet.load(weights)(torch.from_numpy(picture)).numpy()


def test_f32_matches_pytorch_picture_after_picture(weights, cat):
    model = resnet50.ResNet50(load_file(weights))
    for picture in (cat, cat[..., ::-1, :].copy(), cat):
        expected = reference(weights, picture)
        np.testing.assert_allclose(logits_of(model, picture), expected, rtol=0, atol=1e-3)


@needs_bf16
def test_bf16_stays_close_and_picks_the_same_class(weights, cat):
    logits = logits_of(resnet50.ResNet50(load_file(weights), dnnl.memory.data_type.bf16), cat)
    expected = reference(weights, cat)
    np.testing.assert_allclose(logits, expected, rtol=0, atol=0.5)
    assert logits.argmax() == expected.argmax()


@pytest.mark.usefixtures("weights")
def test_the_program_sees_a_cat():
    assert "cat" in run_python("examples/resnet50.py").stdout.splitlines()[0]


def test_a_file_that_is_no_picture_is_named():
    done = run_python("examples/resnet50.py", "LICENSE", status=2)
    assert "cannot identify image file 'LICENSE'" in done.stderr

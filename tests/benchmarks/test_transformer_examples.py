"""The transformer examples give the numbers of transformers, on small random weights."""

from itertools import islice

import numpy as np
import pytest
import sentence_embeddings
import text_generation
import torch
import transformers
from support.child import ROOT, run_python, run_source
from support.releases import only_on

pytestmark = only_on(">=3.13")

SIZES = {"vocab_size": 96, "hidden_size": 64, "intermediate_size": 160, "num_hidden_layers": 2}
SIZES |= {"num_attention_heads": 4}


def with_random_weights(model):
    """Also in the gains and biases, which start as ones and zeros."""
    torch.manual_seed(0)
    for each in model.requires_grad_(False).parameters():
        each.copy_(torch.randn_like(each) * 0.15 + (each == 1).all())
    return model.eval(), {name: each.numpy() for name, each in model.state_dict().items()}


def tokens_of(length):
    return np.random.default_rng(length).integers(1, SIZES["vocab_size"], length).tolist()


@pytest.fixture(scope="module")
def bert():
    return with_random_weights(transformers.BertModel(transformers.BertConfig(**SIZES)))


@pytest.fixture(scope="module")
def llama():
    config = transformers.LlamaConfig(**SIZES, num_key_value_heads=2, tie_word_embeddings=True)
    return with_random_weights(transformers.LlamaForCausalLM(config))


def decoder_of(llama, precision):
    model, weights = llama
    config = model.config.to_dict() | model.config.rope_parameters
    return text_generation.Decoder(config, weights, precision)


@pytest.mark.parametrize(("precision", "error"), [("f32", 1e-5), ("int8", 0.02)])
def test_embeddings_for_changing_lengths(bert, precision, error):
    model, weights = bert
    encoder = sentence_embeddings.Encoder(model.config.to_dict(), weights, precision)
    for tokens in [*map(tokens_of, [9, 1, 256, 37]), tokens_of(9)[::-1]]:
        expected = torch.nn.functional.normalize(model(torch.tensor([tokens]))[0].mean(1))[0]
        np.testing.assert_allclose(encoder.embed(tokens), expected, rtol=0, atol=error)


@pytest.mark.parametrize(
    ("precision", "share"),
    [("f32", 1e-4), ("int8", 0.1), ("int8-weights", 0.03), ("int4-weights", 0.5)],
)
def test_logits_with_and_without_the_cache(llama, precision, share):
    tokens, decoder = tokens_of(70), decoder_of(llama, precision)
    expected = llama[0](torch.tensor([tokens])).logits[0].numpy()
    at_once = decoder.logits(tokens, 0, wanted=70).copy()
    in_parts = [decoder.logits(tokens[:60], 0, wanted=60).copy()]
    in_parts += [decoder.logits([tokens[place]], place).copy() for place in range(60, 70)]
    for found in (at_once, np.vstack(in_parts)):
        assert np.linalg.norm(found - expected) < share * np.linalg.norm(expected)


def test_greedy_tokens_and_perplexity(llama):
    model, decoder, tokens = llama[0], decoder_of(llama, "f32"), tokens_of(55)
    ids = torch.tensor([tokens])
    assert decoder.perplexity(tokens) == pytest.approx(
        float(model(ids, labels=ids).loss.exp()), 1e-4
    )
    expected = model.generate(ids, max_new_tokens=20, do_sample=False, eos_token_id=None)
    assert list(islice(decoder.generate(tokens), 20)) == expected[0, 55:].tolist()


def test_generation_ends_with_the_cache(llama):
    decoder = decoder_of(llama, "f32")
    assert len(list(decoder.generate(tokens_of(text_generation.LONGEST - 1)))) == 2
    with pytest.raises(ValueError, match="the cache holds"):
        decoder.logits([1, 2], text_generation.LONGEST - 1)
    with pytest.raises(ValueError, match="the cache holds"):
        next(decoder.generate(tokens_of(text_generation.LONGEST + 1)))


@pytest.mark.parametrize("isa", ["AVX2", "ALL"])
def test_no_step_falls_to_a_reference_kernel(isa):
    source = """
    import warnings, numpy as np, dnnl
    from transformer_steps import Linear, Steps, zeros
    warnings.simplefilter("error")
    dnnl.set_slow_path_warnings(True)
    for precision in ("f32", "int8"):
        layer = Linear(np.ones((64, 96), np.float32), zeros(96), precision)
        for rows in (1, 9):
            Steps().linear(zeros(rows, 64), layer, zeros(rows, 96), "sum")
    """
    run_source(source, env={"ONEDNN_MAX_CPU_ISA": isa}, imports_from=ROOT / "examples")


@pytest.mark.parametrize("name", ["sentence_embeddings", "text_generation"])
def test_each_starts_as_a_script(name):
    assert "--profile" in run_python(f"examples/{name}.py", "--help").stdout

"""Greedy generation with examples/text_generation.py, beside transformers on PyTorch."""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, get_args

import text_generation
import torch
import transformers
from transformer_steps import Precision

import dnnl
from benchmarks import machine
from benchmarks.results import Findings, Row, Target
from benchmarks.timing import interleave
from bindweed.errors import BindweedError

TOKENS, ROUNDS = 48, 5
PAUSE = 0.1
MOST_PERPLEXITY = 1.05  # times that of f32
TORCH = "PyTorch eager f32"
PRECISIONS: tuple[Precision, ...] = get_args(Precision)


@torch.inference_mode()
def _with_pytorch(model: Any, prompt: list[int]) -> Iterator[int]:
    """A bare loop, which is a little faster than `generate`."""
    tokens, cache = prompt, None
    while True:
        result = model(torch.tensor([tokens]), cache=cache, logits_to_keep=1)
        tokens, cache = [int(result.logits[0, -1].argmax())], result.cache
        yield tokens[0]


def measure() -> Findings:
    dnnl.set_num_threads(machine.cores())
    torch.set_num_threads(machine.cores())
    peer = transformers.AutoModelForCausalLM.from_pretrained(
        text_generation.MODEL, dtype=torch.float32
    )
    generators: dict[str, Callable[[list[int]], Iterator[int]]] = {
        TORCH: partial(_with_pytorch, peer)
    }
    perplexities = {}
    for each in PRECISIONS:
        model, tokenizer = text_generation.load(each)
        text = text_generation.TEXT.read_text(encoding="utf-8")
        perplexities[each], generators[each] = (
            model.perplexity(tokenizer.encode(text).ids),
            model.generate,
        )
    prompt = tokenizer.encode(text_generation.prompt_for("Why is the sky blue?")).ids
    answers = {
        name: list(islice(generate(prompt), TOKENS)) for name, generate in generators.items()
    }
    if answers["f32"] != answers[TORCH]:
        raise BindweedError(f"in f32 the tokens are {answers['f32']}, not {answers[TORCH]}")

    def seconds(name: str) -> float:
        time.sleep(PAUSE)
        start = time.perf_counter()
        list(islice(generators[name](prompt), TOKENS))
        return (time.perf_counter() - start) / TOKENS

    samples = interleave({name: partial(seconds, name) for name in generators}, ROUNDS)
    good = [
        each for each in PRECISIONS if perplexities[each] <= MOST_PERPLEXITY * perplexities["f32"]
    ]
    best = min(good, key=lambda each: statistics.median(samples[each]))
    rows = [
        Row(
            f"a token in {each} (perplexity {perplexities[each]:.2f})",
            {TORCH: samples[TORCH], "dnnl": samples[each]},
            [Target(TORCH, 2, speedup=True)] if each == best else [],
        )
        for each in PRECISIONS
    ]
    return Findings(
        rows, [f"{machine.cores()} threads", *machine.versions("torch", "transformers")]
    )

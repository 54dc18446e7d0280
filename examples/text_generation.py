"""Generate text with SmolLM2-135M-Instruct, a small Llama, and a cache of keys and values.

    pip install huggingface_hub safetensors tokenizers
    python examples/text_generation.py [--precision int8] [--profile] [QUESTION]

The weights (270 MB) come from Hugging Face. docs/transformers.md explains the method.
"""

import argparse
import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer
from transformer_steps import Array, Linear, Precision, Steps, zeros

import dnnl

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
LONGEST = 1024
BUCKET = 64  # attention sees a multiple of so many tokens, so that one plan serves for a while
SILU = dnnl.algorithm.eltwise_swish, 1.0, 0.0
TEXT = Path(__file__).with_name("sample_text.txt")


class Decoder:
    def __init__(
        self, config: dict[str, Any], weights: dict[str, Array], precision: Precision
    ) -> None:
        def get(name: str) -> Array:
            return weights[f"model.{name}.weight"].astype(np.float32)

        def linear(layer: int, *names: str) -> Linear:
            return Linear(
                np.vstack([get(f"layers.{layer}.{n}_proj") for n in names]).T, None, precision
            )

        self.config, self.words, count = config, get("embed_tokens"), config["num_hidden_layers"]
        groups = [
            [f"self_attn.{n}" for n in "qkv"],
            ["self_attn.o"],
            ["mlp.gate"],
            ["mlp.up"],
            ["mlp.down"],
        ]
        self.layers = [[linear(layer, *names) for names in groups] for layer in range(count)]
        norms = "input_layernorm", "post_attention_layernorm"
        self.gains = [[get(f"layers.{layer}.{name}") for name in norms] for layer in range(count)]
        # The last layer loses the most when its data is quantized.
        last: Precision = "int8-weights" if precision == "int8" else precision
        self.last_gain, self.head = get("norm"), Linear(self.words.T, None, last)
        heads, size = (
            config["num_key_value_heads"],
            config["hidden_size"] // config["num_attention_heads"],
        )
        # The keys are stored transposed, as the product reads them.
        self.keys = zeros(count, heads, size, LONGEST).swapaxes(2, 3)
        self.values = zeros(count, heads, LONGEST, size)
        self.speeds = config["rope_theta"] ** -np.linspace(0, 1, size // 2, endpoint=False)
        self.passes: dict[tuple[int, int, int], Pass] = {}

    def logits(self, tokens: Sequence[int], start: int, wanted: int = 1) -> Array:
        """Puts the tokens into the cache from `start` on, and scores what follows the last ones."""
        if start + len(tokens) > LONGEST:
            raise ValueError(f"the cache holds {LONGEST} tokens")
        shape = len(tokens), -(-(start + len(tokens)) // BUCKET) * BUCKET, wanted
        if shape not in self.passes:
            self.passes[shape] = Pass(self, *shape)
        return self.passes[shape].run(tokens, start)

    def generate(self, prompt: Sequence[int]) -> Iterator[int]:
        """The likeliest next token, again and again."""
        tokens, start = prompt, 0
        while start < LONGEST:
            best = int(self.logits(tokens, start).argmax())
            yield best
            tokens, start = [best], start + len(tokens)

    def perplexity(self, tokens: Sequence[int]) -> float:
        logits = self.logits(tokens[:-1], 0, wanted=len(tokens) - 1)
        logits = logits - logits.max(axis=1, keepdims=True)
        losses = np.log(np.exp(logits).sum(axis=1)) - logits[np.arange(len(logits)), tokens[1:]]
        return float(np.exp(losses.mean()))


class Pass:
    """A plan for so many new tokens, which attend to the first `seen` places of the cache."""

    def __init__(self, model: Decoder, count: int, seen: int, wanted: int) -> None:
        self.model, config = model, model.config
        heads, epsilon = config["num_attention_heads"], config["rms_norm_eps"]
        _, shared_heads, _, size = model.values.shape
        rows = heads // shared_heads * count  # the queries that share one head of keys
        self.x, normal, context = (zeros(count, heads * size) for _ in range(3))
        self.rotations, self.mask = zeros(count, size, size), zeros(1, rows, seen)
        self.logits = zeros(wanted, len(model.words))
        qkv, turned = (
            zeros(count, heads + 2 * shared_heads, size),
            zeros(count, heads + shared_heads, size),
        )
        queries, mixed = zeros(shared_heads, rows, size), zeros(shared_heads, rows, size)
        scores = zeros(shared_heads, rows, seen)
        gates, gated = (zeros(count, config["intermediate_size"]) for _ in range(2))
        scale, add_mask = (
            (dnnl.algorithm.eltwise_linear, size**-0.5, 0.0),
            (dnnl.algorithm.binary_add, self.mask),
        )

        steps, x = Steps(), self.x
        self.writes: list[tuple[dnnl.memory, Array]] = []
        for (to_qkv, out, gate, up, down), gains, keys, values in zip(
            model.layers, model.gains, model.keys, model.values, strict=True
        ):
            steps.normalize(x, normal, epsilon, gains[0], None)
            steps.linear(normal, to_qkv, qkv.reshape(count, -1))
            steps.matmul(qkv[:, :-shared_heads], self.rotations, turned)
            steps.copy(turned[:, :heads].swapaxes(0, 1), queries.reshape(heads, count, size))
            for new, cache in ((turned, keys), (qkv, values)):
                target = steps.copy(new[:, -shared_heads:].swapaxes(0, 1), cache[:, :count])
                self.writes.append((target, cache))
            steps.matmul(queries, keys[:, :seen].swapaxes(1, 2), scores, scale, add_mask)
            steps.softmax(scores)
            steps.matmul(scores, values[:, :seen], mixed)
            steps.copy(
                mixed.reshape(heads, count, size).swapaxes(0, 1),
                context.reshape(count, heads, size),
            )
            steps.linear(context, out, x, "sum")
            steps.normalize(x, normal, epsilon, gains[1], None)
            steps.linear(normal, gate, gates, SILU)
            steps.linear(normal, up, gated, (dnnl.algorithm.binary_mul, gates))
            steps.linear(gated, down, x, "sum")
        steps.normalize(x[-wanted:], normal[:wanted], epsilon, model.last_gain, None)
        steps.linear(normal[:wanted], model.head, self.logits)
        self.plan = steps.plan()

    def run(self, tokens: Sequence[int], start: int) -> Array:
        places = np.arange(start, start + len(tokens))
        self.x[:] = self.model.words[list(tokens)]
        # A token's position turns pairs of its numbers, which is one small matrix for all heads.
        angles, low = places[:, None] * self.model.speeds, np.arange(len(self.model.speeds))
        high = low + len(low)
        self.rotations[:, low, low] = self.rotations[:, high, high] = np.cos(angles)
        self.rotations[:, low, high], self.rotations[:, high, low] = np.sin(angles), -np.sin(angles)
        is_later = np.arange(self.mask.shape[2]) > places[:, None]
        self.mask.reshape(-1, *is_later.shape)[:] = np.where(is_later, -1e30, 0)
        for target, cache in self.writes:
            target.set_data_handle(cache[:, start : start + len(tokens)])
        self.plan.run()
        return self.logits


def load(precision: Precision) -> tuple[Decoder, Tokenizer]:
    config = json.loads(Path(hf_hub_download(MODEL, "config.json")).read_bytes())
    model = Decoder(config, load_file(hf_hub_download(MODEL, "model.safetensors")), precision)
    return model, Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))


def prompt_for(question: str) -> str:
    return f"<|im_start|>user\n{question}<|im_end|>\n<|im_start|>assistant\n"


def main() -> None:
    parser = argparse.ArgumentParser(description="Answer a question.")
    parser.add_argument("question", nargs="?", default="Why is the sky blue?")
    parser.add_argument("--precision", choices=get_args(Precision), default="f32")
    parser.add_argument("--tokens", type=int, default=60, help="the most to generate")
    parser.add_argument("--profile", action="store_true", help="show where the time goes")
    options = parser.parse_args()
    model, tokenizer = load(options.precision)
    perplexity = model.perplexity(tokenizer.encode(TEXT.read_text(encoding="utf-8")).ids)

    answer: list[int] = []
    start = time.perf_counter()
    for token in model.generate(tokenizer.encode(prompt_for(options.question)).ids):
        answer.append(token)
        if token == model.config["eos_token_id"] or len(answer) >= options.tokens:
            break
    speed = len(answer) / (time.perf_counter() - start)
    print(tokenizer.decode(answer))
    print(f"{speed:.1f} tokens a second; perplexity {perplexity:.2f} on {TEXT.name}")
    if options.profile:
        print([*model.passes.values()][-1].plan.profile())


if __name__ == "__main__":
    main()

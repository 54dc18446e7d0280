"""Embed sentences with all-MiniLM-L6-v2, a small BERT, with one plan for each length.

    pip install huggingface_hub safetensors tokenizers
    python examples/sentence_embeddings.py [--int8] [--profile] [SENTENCE ...]

The weights (90 MB) come from Hugging Face. docs/transformers.md explains the method.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer
from transformer_steps import Array, Linear, Precision, Steps, zeros

import dnnl

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
LONGEST = 256
GELU = dnnl.algorithm.eltwise_gelu_erf, 0.0, 0.0
SENTENCES = ["A cat sleeps on the sofa.", "The kitten naps on a couch.", "Interest rates rose."]


class Encoder:
    def __init__(
        self, config: dict[str, Any], weights: dict[str, Array], precision: Precision
    ) -> None:
        self.weights, self.epsilon = weights, config["layer_norm_eps"]
        self.width, self.heads = config["hidden_size"], config["num_attention_heads"]
        self.layers = [self.load(n, precision) for n in range(config["num_hidden_layers"])]
        self.words, positions, types = (
            weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        self.positions = positions + types[0]
        # The plans of all lengths share these, and use as many rows as they need.
        self.x, self.context = zeros(LONGEST, self.width), zeros(LONGEST, self.width)
        self.qkv, self.wide = (
            zeros(LONGEST, 3 * self.width),
            zeros(LONGEST, config["intermediate_size"]),
        )
        self.scores = zeros(self.heads * LONGEST * LONGEST)
        self.plans: dict[int, dnnl.plan] = {}

    def load(self, layer: int, precision: Precision) -> list[Linear]:
        def pair(name: str, factor: float = 1) -> tuple[Array, Array]:
            path = f"encoder.layer.{layer}.{name}"
            return self.weights[f"{path}.weight"].T * factor, self.weights[f"{path}.bias"] * factor

        # One product gives the queries, keys and values, and the queries come already scaled.
        query = pair("attention.self.query", (self.width // self.heads) ** -0.5)
        matrices, biases = zip(
            query, pair("attention.self.key"), pair("attention.self.value"), strict=True
        )
        others = [pair(f"{name}.dense") for name in ("attention.output", "intermediate", "output")]
        return [
            Linear(*each, precision) for each in [(np.hstack(matrices), np.hstack(biases)), *others]
        ]

    def make_plan(self, length: int) -> dnnl.plan:
        x, qkv, context, wide = (
            each[:length] for each in (self.x, self.qkv, self.context, self.wide)
        )
        scores = self.scores[: self.heads * length * length].reshape(self.heads, length, length)
        # These are views: the products read each head where it lies.
        query, key, value = qkv.reshape(length, 3, self.heads, -1).transpose(1, 2, 0, 3)
        mixed = context.reshape(length, self.heads, -1).swapaxes(0, 1)
        steps = Steps()

        def normalize(name: str) -> None:
            gain, shift = (self.weights[f"{name}.LayerNorm.{each}"] for each in ("weight", "bias"))
            steps.normalize(x, x, self.epsilon, gain, shift)

        normalize("embeddings")
        for index, (to_qkv, out, up, down) in enumerate(self.layers):
            steps.linear(x, to_qkv, qkv)
            steps.matmul(query, key.swapaxes(1, 2), scores)
            steps.softmax(scores)
            steps.matmul(scores, value, mixed)
            steps.linear(context, out, x, "sum")
            normalize(f"encoder.layer.{index}.attention.output")
            steps.linear(x, up, wide, GELU)
            steps.linear(wide, down, x, "sum")
            normalize(f"encoder.layer.{index}.output")
        return steps.plan()

    def embed(self, tokens: Sequence[int]) -> Array:
        """A vector of length 1, for 1 to LONGEST tokens."""
        length = len(tokens)
        if length not in self.plans:
            self.plans[length] = self.make_plan(length)
        np.add(self.words[list(tokens)], self.positions[:length], out=self.x[:length])
        self.plans[length].run()
        total: Array = self.x[:length].sum(axis=0)
        total /= np.linalg.norm(total)
        return total


def load(precision: Precision) -> tuple[Encoder, Tokenizer]:
    config = json.loads(Path(hf_hub_download(MODEL, "config.json")).read_bytes())
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(LONGEST)
    return Encoder(
        config, load_file(hf_hub_download(MODEL, "model.safetensors")), precision
    ), tokenizer


def main() -> None:
    parser = argparse.ArgumentParser(description="Show how like the first sentence each one is.")
    parser.add_argument("sentences", nargs="*", default=SENTENCES)
    parser.add_argument("--int8", action="store_true")
    parser.add_argument("--profile", action="store_true", help="show where the time goes")
    options = parser.parse_args()
    encoder, tokenizer = load("int8" if options.int8 else "f32")
    vectors = [encoder.embed(tokenizer.encode(each).ids) for each in options.sentences]
    for sentence, vector in zip(options.sentences, vectors, strict=True):
        print(f"{vector @ vectors[0]:5.2f}  {sentence}")
    if options.profile:
        print(encoder.plans[max(encoder.plans)].profile())


if __name__ == "__main__":
    main()

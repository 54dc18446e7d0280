"""A stream of texts through examples/sentence_embeddings.py, ONNX Runtime and PyTorch."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import onnxruntime
import sentence_embeddings
import torch
import transformers
from huggingface_hub import hf_hub_download
from transformer_steps import Array, Precision

import dnnl
from benchmarks import ROOT, machine
from benchmarks.results import Findings, Row, Target
from benchmarks.timing import interleave
from bindweed.errors import BindweedError

TEXTS, SHORTEST, LONGEST = 40, 8, 256
FIRST_ROUNDS, WARM_ROUNDS = 3, 11
PAUSE = 0.1  # until the last contender's threads have stopped spinning
ORT, TORCH = "ONNX Runtime", "PyTorch eager f32"
ONNX_FILES = {"f32": "onnx/model.onnx", "int8": "onnx/model_quantized.onnx"}
PRECISIONS: list[Precision] = ["f32", "int8"]

Embed = Callable[[list[int]], Array]


def _stream() -> list[list[int]]:
    """Pieces of the sample text, with lengths spread evenly on a logarithmic scale, shuffled."""
    tokenizer = sentence_embeddings.load("f32")[1]
    tokenizer.no_truncation()
    text = (ROOT / "examples/sample_text.txt").read_text(encoding="utf-8")
    opening, *words, closing = tokenizer.encode(text).ids
    rng = np.random.default_rng(0)
    counts = rng.permutation(np.geomspace(SHORTEST, LONGEST, TEXTS).round().astype(int)) - 2
    starts = rng.integers(0, len(words) - counts + 1)
    return [[opening, *words[at : at + n], closing] for at, n in zip(starts, counts, strict=True)]


def _pooled(states: Array) -> Array:
    total = states[0].sum(axis=0)
    result: Array = total / np.linalg.norm(total)
    return result


def _dnnl(precision: Precision) -> Embed:
    capacity = dnnl.get_primitive_cache_capacity()
    dnnl.set_primitive_cache_capacity(0)  # which empties it, as in a new process
    dnnl.set_primitive_cache_capacity(capacity)
    return sentence_embeddings.load(precision)[0].embed


def _onnx_runtime(precision: Precision) -> Embed:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = machine.cores()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    file = hf_hub_download("Xenova/all-MiniLM-L6-v2", ONNX_FILES[precision])
    session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])

    def embed(tokens: list[int]) -> Array:
        ids = np.array([tokens])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return _pooled(session.run(None, inputs)[0])

    return embed


def _pytorch() -> Embed:
    model = transformers.AutoModel.from_pretrained(sentence_embeddings.MODEL)
    return torch.inference_mode()(lambda ids: _pooled(model(torch.tensor([ids]))[0].numpy()))


def _check(cosines: dict[str, float]) -> None:
    floors = {"dnnl f32": 0.9999, f"{ORT} f32": 0.9999, "dnnl int8": cosines[f"{ORT} int8"] - 0.005}
    for name, floor in floors.items():
        if not cosines[name] > floor:
            raise BindweedError(f"{name}: a cosine with PyTorch is {cosines[name]}, not {floor}")


def measure() -> Findings:
    dnnl.set_num_threads(machine.cores())
    torch.set_num_threads(machine.cores())
    stream = _stream()
    makers: dict[str, Callable[[], Embed]] = {TORCH: _pytorch}
    for each in PRECISIONS:
        makers |= {
            f"{ORT} {each}": partial(_onnx_runtime, each),
            f"dnnl {each}": partial(_dnnl, each),
        }
    models: dict[str, Embed] = {}
    vectors: dict[str, Array] = {}

    def one_pass(name: str, is_first: bool) -> float:
        if is_first:
            models[name] = makers[name]()
        time.sleep(PAUSE)
        start = time.perf_counter()
        vectors[name] = np.array([models[name](tokens) for tokens in stream])
        return (time.perf_counter() - start) / len(stream)

    first = interleave({name: partial(one_pass, name, True) for name in makers}, FIRST_ROUNDS)
    cosines = {
        name: float((each * vectors[TORCH]).sum(axis=1).min()) for name, each in vectors.items()
    }
    _check(cosines)
    warm = interleave({name: partial(one_pass, name, False) for name in makers}, WARM_ROUNDS)

    rows = []
    for each in PRECISIONS:
        columns = {TORCH: TORCH, ORT: f"{ORT} {each}", "dnnl": f"dnnl {each}"}
        for title, samples in (("warm", warm), ("first pass", first)):
            chosen = {column: samples[key] for column, key in columns.items()}
            targets = [Target(ORT, 1.15, speedup=True)] if samples is warm else []
            rows.append(Row(f"a text in {each}, {title}", chosen, targets))
    lowest = ", ".join(f"{name} {value:.5f}" for name, value in cosines.items() if name != TORCH)
    versions = machine.versions("onnxruntime", "torch", "transformers")
    return Findings(
        rows, [f"{machine.cores()} threads", *versions, f"lowest cosine with PyTorch: {lowest}"]
    )

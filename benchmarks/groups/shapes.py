"""Making the descriptors, primitives and memories of one attention step for another length."""

import itertools

import numpy as np

import dnnl
from benchmarks import machine
from benchmarks.agreement import check_agreement
from benchmarks.peers import build
from benchmarks.results import Findings, Row, Target
from benchmarks.timing import batched, interleave
from dnnl import DNNL_ARG_DST, DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, algorithm, memory

ROUNDS = 61
HEADS, WIDTH, LONGEST = 12, 64, 512
LENGTHS = list(range(8, 72))

Steps = list[tuple[dnnl.primitive, dict[int, memory]]]


class Attention:
    """One token's attention over a cache of keys and values. peers/native.cpp has its twin."""

    def __init__(self) -> None:
        self.engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
        sizes = [WIDTH, LONGEST * WIDTH, LONGEST * WIDTH, LONGEST, WIDTH]
        rng = np.random.default_rng(0)
        self.data = [rng.standard_normal(HEADS * size, np.float32) for size in sizes]

    def make(self, length: int) -> Steps:
        engine, f32, abc = self.engine, memory.data_type.f32, memory.format_tag.abc
        vector = memory.desc([HEADS, 1, WIDTH], f32, abc)
        keys = memory.desc([HEADS, WIDTH, length], f32, [LONGEST * WIDTH, 1, WIDTH])
        values = memory.desc([HEADS, length, WIDTH], f32, [LONGEST * WIDTH, WIDTH, 1])
        scores = memory.desc([HEADS, 1, length], f32, abc)
        ops = dnnl.post_ops()
        ops.append_eltwise(algorithm.eltwise_linear, 0.125, 0.0)
        attr = dnnl.primitive_attr()
        attr.set_post_ops(ops)
        compare = dnnl.matmul(dnnl.matmul.primitive_desc(engine, vector, keys, scores, attr=attr))
        softmax = dnnl.softmax_forward.primitive_desc(
            engine, dnnl.prop_kind.forward_inference, algorithm.softmax_accurate, scores, scores, 2
        )
        normalize = dnnl.softmax_forward(softmax)
        mix = dnnl.matmul(dnnl.matmul.primitive_desc(engine, scores, values, vector))
        data = self.data
        q, k = memory(vector, engine, data[0]), memory(keys, engine, data[1])
        v, s = memory(values, engine, data[2]), memory(scores, engine, data[3])
        y = memory(vector, engine, data[4])
        return [
            (compare, {DNNL_ARG_SRC: q, DNNL_ARG_WEIGHTS: k, DNNL_ARG_DST: s}),
            (normalize, {DNNL_ARG_SRC: s, DNNL_ARG_DST: s}),
            (mix, {DNNL_ARG_SRC: s, DNNL_ARG_WEIGHTS: v, DNNL_ARG_DST: y}),
        ]

    def make_each(self, lengths: list[int], count: int) -> None:
        for _ in range(count):
            for length in lengths:
                self.make(length)

    def run(self, length: int) -> None:
        dnnl.plan(dnnl.stream(self.engine), self.make(length)).run()

    def expected(self, length: int) -> np.ndarray:
        query = self.data[0].reshape(HEADS, 1, WIDTH)
        keys, values = (each.reshape(HEADS, LONGEST, WIDTH)[:, :length] for each in self.data[1:3])
        weights = np.exp(query @ keys.swapaxes(1, 2) / 8)
        result: np.ndarray = weights / weights.sum(2, keepdims=True) @ values
        return result.ravel()


def measure() -> Findings:
    dnnl.set_num_threads(machine.cores())
    own = Attention()
    cpp = build.with_nanobind("native").Attention([each.ctypes.data for each in own.data])
    contenders = {"C++": cpp, "dnnl": own}
    for name, each in contenders.items():
        own.data[4][:] = np.nan
        each.run(LENGTHS[-1])
        check_agreement("attention", own.expected(LENGTHS[-1]), {name: own.data[4]}, 1e-4)

    seen = {
        name: batched(lambda count, each=each: each.make_each(LENGTHS, count), len(LENGTHS))  # type: ignore[misc]
        for name, each in contenders.items()
    }
    rows = [
        Row(
            "remaking attention, length seen before", interleave(seen, ROUNDS), [Target("C++", 1.5)]
        )
    ]

    dnnl.set_primitive_cache_capacity(0)  # so that every length is new
    lengths = {name: itertools.cycle(LENGTHS) for name in contenders}
    new = {
        name: batched(lambda count, n=name: contenders[n].make_each([next(lengths[n])], count))  # type: ignore[misc]
        for name in contenders
    }
    rows.append(Row("remaking attention, new length", interleave(new, ROUNDS)))
    return Findings(rows, [f"{machine.cores()} threads"])

"""Compiles a case's graph, gives it buffers, runs it, and checks each tensor that it wrote."""

import numpy as np

from ...buffers import Buffer, Bytes, draw_shift
from ...estimates import Mismatch
from ...number_types import random_values, rounded
from . import reference
from .apis import APIS, Port
from .drafts import Draft, row_major


def _values(rng, type_name, dims, data):
    """`data` is a range, a list of all values, or one of the names below."""
    if data == "even":  # int8 weights that neither saturate nor lose a bit when halved
        return 2.0 * rng.integers(-12, 13, dims) + (128 if type_name == "u8" else 0)
    if data == "mask":
        return np.where(rng.random(dims) < 0.3, -1000.0, random_values(rng, dims, type_name))
    if data == "sign":  # far from 0
        return rounded(rng.uniform(0.5, 2, dims) * rng.choice([-1, 1], dims), type_name)
    if isinstance(data, list):
        return np.reshape(data, dims).astype(float)
    usual = {"s8": (-128, 127), "u8": (0, 255), "s4": (-8, 7), "u4": (0, 15), "boolean": (0, 1)}
    low, high = data or usual.get(type_name, (-20, 20) if type_name == "s32" else (-2, 2))
    return rounded(rng.uniform(low, high, dims), type_name)


class Trial:
    def __init__(self, case, api_name):
        self._case, self._api = case, APIS[api_name]()
        self._rng = np.random.default_rng(case.get("seed", 0))
        ops, count = case["ops"], len(case["tensors"])
        produced = {tid for _, _, outputs, _ in ops for tid in outputs}
        self._inputs = {
            tid: np.asarray(_values(self._rng, type_name, dims, options.get("data")))
            for tid, (type_name, dims, options) in enumerate(case["tensors"])
            if tid not in produced
        }
        self._described = [self._api.describe(self._port(tid)) for tid in range(count)]
        self._buffers, self._bytes, self._written, self._calls = {}, {}, [], []
        parts = list(self._api.partition(ops, self._described, case.get("fpmath")))
        self.kernel = " ".join("+".join(ops[i][0] for i in sorted(p.op_ids)) for p in parts)
        for part in parts:
            self._prepare(part, may_share=case.get("in_place") and len(parts) == 1)

    def _port(self, tid):
        type_name, dims, options = self._case["tensors"][tid]
        dims = list(dims)
        if "repeat" in options:
            dims[options["repeat"]] *= self._case["times"]
        layout, kind = options.get("layout"), options.get("property", "undef")
        if layout == "open":
            return Port(tid, type_name, None)
        if layout == "any":
            return Port(tid, type_name, dims, layout="any")
        return Port(tid, type_name, dims, options.get("strides") or row_major(dims), property=kind)

    def _allocate(self, tid, compiled):
        type_name, dims, options = self._case["tensors"][tid]
        found, found_dims, strides, size = self._api.query(compiled, tid)
        port = self._port(tid)
        if found_dims != (dims if port.dims is None else port.dims):
            raise Mismatch(f"tensor {tid} has the dimensions {found_dims}")
        if port.strides is None:
            self._described[tid] = found
        if strides is None:
            self._bytes[tid] = Bytes(size, 0).array
            return
        shift = options.get("shift", draw_shift(self._rng, type_name))
        repeat = (options["repeat"], self._case["times"]) if "repeat" in options else None
        buffer = Buffer(type_name, found_dims, port.strides or strides, shift, repeat=repeat)
        if tid in self._inputs:
            buffer.write(self._inputs[tid])
        self._buffers[tid], self._bytes[tid] = buffer, buffer.bytes

    def _share(self, compiled):
        for source, target in self._api.in_place_pairs(compiled)[:1]:
            one, other = self._port(source), self._port(target)
            if (one.type_name, one.dims, one.strides) == (
                other.type_name,
                other.dims,
                other.strides,
            ):
                self._buffers[target], self._bytes[target] = (
                    self._buffers[source],
                    self._bytes[source],
                )

    def _prepare(self, part, may_share):
        sides = part.input_ids, part.output_ids
        compiled = self._api.compile(part, *([self._described[t] for t in side] for side in sides))
        for tid in part.input_ids + part.output_ids:
            if tid not in self._bytes:
                self._allocate(tid, compiled)
        if may_share:
            self._share(compiled)
        self._written += part.output_ids
        tensors = ([self._api.tensor(self._described[t], self._bytes[t]) for t in s] for s in sides)
        self._calls.append(self._api.bind(compiled, *tensors))

    def run(self):
        for call in self._calls:
            call()
        self._api.wait()

    def check(self):
        estimates = reference.evaluate(self._case, self._inputs)
        for tid in self._written:
            if tid in self._buffers:
                self._buffers[tid].check(estimates[tid], f"tensor {tid}")
        results = [self._buffers.get(tid) for tid in self._written]
        for tid in self._inputs.keys() & self._buffers.keys():
            if self._buffers[tid] not in results:
                self._buffers[tid].check(estimates[tid], f"input {tid}")


class Family:
    """`build(draft)` adds the ops of one case."""

    prepare = Trial

    def __init__(self, build):
        self._build = build

    def draw(self, random):
        return self.draw_large(random, "small")

    def draw_large(self, random, size):
        while True:
            draft = Draft(random, size)
            self._build(draft)
            if case := draft.finish():
                return case

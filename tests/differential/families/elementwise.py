"""Eltwise, binary, PReLU and sum."""

import numpy as np
import torch

from .. import drawing, formulas
from ..drawing import FLOATS, Layouts, broadcast, chance, dims_of, types_of
from ..number_types import random_values
from ..trials import Family

_FROM_RESULT = "_use_dst_for_bwd"
_HAVE_GRADIENT_FROM_RESULT = ("relu", "tanh", "elu", "sqrt", "logistic", "exp")


def _formula_name(options):
    return options["alg_kind"].removeprefix("eltwise_").removesuffix(_FROM_RESULT)


class Eltwise(Family):
    name = "eltwise"

    def draw(self, random):
        dims, layouts = dims_of(random, random.randint(1, 5)), Layouts(random)
        name, alpha, beta = drawing.eltwise_of(random)
        is_backward = chance(random, 0.4) and name != "round"
        if name in (*_HAVE_GRADIENT_FROM_RESULT, "clip_v2") and chance(random, 0.3):
            name += _FROM_RESULT
        src, dst = types_of(random, 2, FLOATS[:7] if is_backward else drawing.DATA_TYPES)
        if name == f"clip_v2{_FROM_RESULT}":
            alpha, beta = -0.75, 1.25  # which the result must hold exactly
        case = {
            "pass": "backward" if is_backward else "forward_training",
            "tensors": {"src": (src, dims, layouts()), "dst": (dst, dims, layouts(True))},
            "options": {"alg_kind": f"eltwise_{name}", "alpha": alpha, "beta": beta},
        }
        if is_backward:
            drawing.add_gradients(random, case, layouts, "dst", "src")
        else:
            drawing.add_post_ops(random, case, layouts, ["binary"] * 4 + ["eltwise"])
        drawing.maybe_in_place(random, case)
        return case

    def values(self, case, name, tensor, rng):
        if name != "src":
            return super().values(case, name, tensor, rng)
        if _formula_name(case["options"]) in ("log", "sqrt", "pow"):
            return random_values(rng, tensor.dims, tensor.type, 0.25, 3)
        values = random_values(rng, tensor.dims, tensor.type)
        has_no_gradient = np.isin(values, [0, -0.75, 1.25]) & ("diff_src" in case["tensors"])
        return np.where(has_no_gradient, 1.0, values)

    def saved(self, case):
        return ["dst" if case["options"]["alg_kind"].endswith(_FROM_RESULT) else "src"]

    def parameters(self, case, descs):
        return super().parameters(case, descs) | {"data_desc": descs[self.saved(case)[0]]}

    def compute(self, options, src):
        return formulas.ELTWISE[_formula_name(options)](src, options["alpha"], options["beta"])


class Binary(Family):
    name = "binary"

    def draw(self, random):
        dims, layouts = dims_of(random, random.choice([1, 2, 3, 3, 4, 4, 4, 5])), Layouts(random)
        name = random.choice([*formulas.BINARY, "select", *["add", "mul"] * 4])
        first, second, dst = types_of(random, 3)
        first_dims = broadcast(random, dims) if chance(random, 0.1) else dims
        second_dims = [
            size if size != other else each
            for size, other, each in zip(dims, first_dims, broadcast(random, dims), strict=True)
        ]
        tensors = {
            "src": (first, first_dims, layouts()),
            "src_1": (second, second_dims, random.choice([layouts(True), "plain"])),
            "dst": (dst, dims, layouts(True)),
        }
        if name == "select":
            tensors["src_2"] = "s8", random.choice([dims, broadcast(random, dims)]), layouts()
        case = {"tensors": tensors, "options": {"alg_kind": f"binary_{name}"}}
        if name in ("add", "sub", "mul", "div", "max", "min"):
            drawing.add_tables(random, case, "scales", 0.2, src=[0], src_1=[0])
        drawing.add_post_ops(random, case, layouts)
        drawing.maybe_in_place(random, case)
        return case

    def values(self, case, name, tensor, rng):
        if name == "src_1" and case["options"]["alg_kind"] == "binary_div":
            return random_values(rng, tensor.dims, tensor.type, 0.25, 3)
        return super().values(case, name, tensor, rng)

    def compute(self, options, src, src_1, src_2=None):
        name = options["alg_kind"].removeprefix("binary_")
        return (
            torch.where(src_2 != 0, src, src_1)
            if name == "select"
            else formulas.BINARY[name](src, src_1)
        )


class Prelu(Family):
    name = "prelu"

    def draw(self, random):
        dims, layouts = dims_of(random, random.randint(1, 5)), Layouts(random)
        is_backward = chance(random, 0.5)
        src, weights, dst = types_of(random, 3)
        case = {
            "pass": "backward" if is_backward else "forward_training",
            "tensors": {
                "src": (src, dims, layouts()),
                "weights": (weights, broadcast(random, dims), layouts(True)),
                "dst": (dst, dims, layouts(True)),
            },
        }
        if is_backward:
            drawing.add_gradients(random, case, layouts, "dst", "src", "weights")
        return case

    def saved(self, case):
        return ["src", "weights"]

    def compute(self, options, src, weights):
        return torch.where(src > 0, src, src * weights)


class Sum(Family):
    name = "sum"
    prefers_fast_kernels = False

    def draw(self, random):
        dims, layouts = dims_of(random, random.randint(1, 5)), Layouts(random)
        *sources, dst = types_of(random, random.choice([2, 3, 3, 4, 6, 10]))
        if chance(random, 0.3):
            dst = random.choice(drawing.DATA_TYPES)
        tensors = {f"source_{n}": (each, dims, layouts()) for n, each in enumerate(sources)}
        tensors["dst"] = dst, dims, layouts(True)
        scales = [random.choice([1.0, 0.75, -1.5, round(random.random(), 3)]) for _ in sources]
        case = {"tensors": tensors, "options": {"scales": scales}}
        drawing.maybe_in_place(random, case, "source_0")
        return case

    def compute(self, options, **sources):
        return sum(k * each for k, each in zip(options["scales"], sources.values(), strict=True))


ELTWISE, BINARY, PRELU, SUM = Eltwise(), Binary(), Prelu(), Sum()

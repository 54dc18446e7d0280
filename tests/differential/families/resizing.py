"""Pooling, resampling and reduction."""

import math

import torch

from .. import drawing
from ..drawing import FEW, FLOATS, SIZES, Layouts, dims_of, types_of
from ..number_types import random_values
from ..trials import Family
from .convolutions import OfImages, draw_window, padded

_PASSES = ["forward_inference", "forward_inference", "forward_training", "backward", "backward"]


def _images(random, before, after, options):
    """A case that turns images of one size into another."""
    prop_kind, layouts = random.choice(_PASSES), Layouts(random)
    src, dst = types_of(random, 2, FLOATS if prop_kind == "backward" else drawing.DATA_TYPES)
    head = [random.choice(FEW[:5]), random.choice(SIZES)]
    if math.prod(head) * max(math.prod(before), math.prod(after)) > 30_000:
        head = [1, random.choice(FEW)]
    tensors = {"src": (src, head + before, layouts()), "dst": (dst, head + after, layouts(True))}
    case = {"pass": prop_kind, "tensors": tensors, "options": options}
    if prop_kind == "backward":
        drawing.add_gradients(random, case, layouts, "dst", "src")
    else:
        drawing.add_post_ops(random, case, layouts)
    return case


def _windows(x, options, fill):
    """With the elements of each window along the last axis."""
    x, kernel = padded(x, options, fill), options["kernel"]
    for dim, (size, stride, gap) in enumerate(
        zip(kernel, options["strides"], options["dilation"], strict=True), 2
    ):
        x = x.unfold(dim, (size - 1) * (gap + 1) + 1, stride)[..., :: gap + 1]
    return x.flatten(-len(kernel))


class Pooling(OfImages):
    name = "pooling"

    def draw(self, random):
        while True:  # until no window has only padding, for which there is no answer
            before, after, *lists = draw_window(random, random.choice([1, 2, 2, 2, 3]))
            names = ["kernel", "strides", "dilation", "padding_l", "padding_r"]
            options = dict(zip(names, lists, strict=True))
            if all(gap < size for gap, size in zip(options["dilation"], before, strict=True)):
                break
        how = random.choice(["max", "max", "avg_include_padding", "avg_exclude_padding"])
        return _images(random, before, after, options | {"alg_kind": f"pooling_{how}"})

    def compute(self, options, src):
        if options["alg_kind"] == "pooling_max":
            return _windows(src, options, -math.inf).max(-1).values  # the first, among equals
        counts_padding = options["alg_kind"].endswith("include_padding")
        counts = _windows(torch.ones_like(src[:1, :1]), options, float(counts_padding))
        return _windows(src, options, 0.0).sum(-1) / counts.sum(-1)


class Resampling(OfImages):
    name = "resampling"

    def draw(self, random):
        rank, how = random.choice([1, 2, 2, 2, 3]), random.choice(["nearest", "linear"])
        sizes = [1, 1, 2, 3, 4, 5, 8] + [9, 16, 35] * (rank < 3)
        while True:  # until no pixel lies between two nearest ones, where rounding decides
            before, after = ([random.choice(sizes) for _ in range(rank)] for _ in range(2))
            if how == "linear" or not any(
                (2 * place + 1) * old % (2 * new) == 0 and new & (new - 1)
                for old, new in zip(before, after, strict=True)
                for place in range(new)
            ):
                return _images(random, before, after, {"alg_kind": f"resampling_{how}"})

    def compute(self, options, src):
        for dim, new in enumerate(options["dims"][2:], 2):
            old = src.shape[dim]
            places = (torch.arange(new, dtype=torch.float64) + 0.5) * old / new - 0.5
            if options["alg_kind"] == "resampling_nearest":
                places = (places + 0.5).floor()
            left, right = (
                src.index_select(dim, each.clamp(0, old - 1).long())
                for each in (places.floor(), places.ceil())
            )
            share = (places - places.floor()).reshape(-1, *[1] * (src.ndim - dim - 1))
            src = left + (right - left) * share
        return src


class Reduction(Family):
    name = "reduction"

    def draw(self, random):
        dims, layouts = dims_of(random, random.randint(1, 5)), Layouts(random)
        first = random.randrange(len(dims))
        kept = random.choice(
            [dims[:first] + [1] * (len(dims) - first), drawing.broadcast(random, dims)]
        )
        norms = [f"norm_lp_{power}{how}" for power in ("", "power_p_") for how in ("max", "sum")]
        how = random.choice(["max", "min", "sum", "sum", "mean", "mean", "mul", *norms])
        src, dst = types_of(random, 2)
        case = {
            "tensors": {"src": (src, dims, layouts()), "dst": (dst, kept, layouts(True))},
            "options": {
                "alg_kind": f"reduction_{how}",
                "p": random.choice([1.0, 2.0, 2.5]),
                "eps": random.choice([0.0, 0.75]),
            },
        }
        drawing.add_post_ops(random, case, layouts)
        return case

    def sums_repeats(self, case):
        return case["options"]["alg_kind"] in ("reduction_sum", "reduction_norm_lp_power_p_sum")

    def values(self, case, name, tensor, rng):
        if name != "src" or case["options"]["alg_kind"] != "reduction_mul":
            return super().values(case, name, tensor, rng)
        # Most factors are 1, so that the product stays in range.
        terms = math.prod(tensor.dims) / math.prod(case["tensors"]["dst"][1])
        values = random_values(rng, tensor.dims, tensor.type, 0.25, 2)
        values[rng.random(tensor.dims) > 2 / terms] = 1
        return values

    def compute(self, options, src):
        how = options["alg_kind"].removeprefix("reduction_")
        axes = [dim for dim, size in enumerate(options["dims"]) if size == 1]
        rows = src.movedim(axes, list(range(-len(axes), 0))).reshape(*options["dims"], -1)
        if not how.startswith("norm"):
            return getattr(rows, {"max": "amax", "min": "amin", "mul": "prod"}.get(how, how))(-1)
        total = (rows.abs() ** options["p"]).sum(-1)
        total = total.clamp(min=options["eps"]) if how.endswith("max") else total + options["eps"]
        return total if "power_p" in how else total ** (1 / options["p"])


POOLING, RESAMPLING, REDUCTION = Pooling(), Resampling(), Reduction()

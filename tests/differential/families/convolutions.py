"""Convolution and deconvolution, and a convolution with a depthwise one fused to it."""

import math

import numpy as np
import torch
from torch.nn import functional

from .. import drawing
from ..drawing import FEW, Layouts, chance
from ..estimates import Estimate
from ..number_types import rounded
from ..tensors import Tensor
from ..trials import Family
from .products import PASSES, Product, product_types

# Of the source, the weights, the result between two fused convolutions, and the destination.
_FUSED_TYPES = [("f32",) * 4] * 3 + [("bf16",) * 4, ("bf16", "bf16", "bf16", "f32")]
_FUSED_TYPES += [("u8", "s8", "u8", dst) for dst in ("u8", "s8", "f32", "s32")]
_CHANNELS = [1, 1, 2, 3, 4, 7, 8, 16, 16, 17, 20, 32, 33, 64]


def draw_window(random, rank):
    """The sizes of the source and the destination, the kernel, and oneDNN's four lists."""
    columns = []
    is_pointwise = chance(random, 0.2)
    for dim in range(rank):
        kernel = 1 if is_pointwise else random.choice([1, 2, 3, 3, 3, 5])
        stride, gap = random.choice([1, 1, 1, 2, 2, 3]), random.choice([0, 0, 0, 0, 1, 2])
        span = (kernel - 1) * (gap + 1) + 1
        left, right = (random.choice([0, span // 2, random.randrange(span)]) for _ in range(2))
        size = random.choice([1, 2, 3, 4, 5, 7, 8] + [13, 16, 30, 67] * (dim == rank - 1 < 2))
        size = max(size, span - left - right)
        columns.append((size, (size + left + right - span) // stride + 1, kernel))
        columns[-1] += stride, gap, left, right
    return [list(row) for row in zip(*columns, strict=True)]


def padded(x, options, fill=0.0):
    pairs = zip(options["padding_l"][::-1], options["padding_r"][::-1], strict=True)
    return functional.pad(x, [size for pair in pairs for size in pair], value=fill)


def as_one_wide_image(case):
    """Gives a 2D case a single image of long rows, each of which is computed by itself."""
    tensors, options = case["tensors"], case["options"]
    ratio = 2 if "strides" not in options else 1
    for name, (type_name, dims, layout) in tensors.items():
        stem = name.removeprefix("diff_")
        if stem in ("src", "dst"):
            dims = [1, dims[1], 3, 512 * (ratio if stem == "dst" else 1)]
        elif stem == "weights":
            dims = [*dims[:-2], 1, 3]
        elif stem != "bias":
            dims = [1, dims[1], 1, 1]
        tensors[name] = type_name, dims, layout
    window = {"strides": [1, 1], "padding_l": [0, 1], "padding_r": [0, 1], "kernel": [1, 3]}
    window |= dict.fromkeys(["dilates", "dilation"], (0, 0))
    options |= {key: list(value) for key, value in window.items() if key in options}
    return case


class OfImages(Family):
    """Large cases have a large batch, or one large image."""

    def draw_to_enlarge(self, random):
        case = self.draw(random)
        is_flat = len(case["tensors"]["src"][1]) == 4
        return as_one_wide_image(case) if is_flat and chance(random, 0.15) else case

    def free_axes(self, case):
        axes = super().free_axes(case)
        axis = 2 if case["tensors"]["src"][1][2:] == [3, 512] else 0
        return {axis: axes[0]} if axes else {}


class Convolution(OfImages, Product):
    name = "convolution"

    def draw(self, random):
        prop_kind = random.choice(PASSES)
        src, weights, bias, dst = product_types(random, prop_kind.startswith("backward"))
        before, after, kernel, *lists = draw_window(random, random.choice([1, 2, 2, 2, 3]))
        if self.name == "deconvolution":
            before, after = after, before
        batch, groups = random.choice(FEW[:5]), random.choice([1] * 6 + [2, 3, 4, 16, 17])
        inputs, outputs = random.choice(_CHANNELS), random.choice(_CHANNELS)
        if groups > 4 or (groups > 1 and chance(random, 0.3)):
            inputs, outputs = 1, random.choice([1, 1, 1, 2])
        if math.prod([*before, *kernel, groups, inputs, outputs]) > 1_000_000:
            batch, inputs = 1, random.choice(FEW)
        group_dims = [groups] * (groups > 1 or chance(random, 0.05))
        layouts = Layouts(random, ["plain", "last", "last", "last", "any", "any", "8", "16"])
        weights_layout = "any" if chance(random, 0.7) else random.choice(["plain", layouts()])
        tensors = {
            "src": (src, [batch, groups * inputs, *before], layouts()),
            "weights": (weights, [*group_dims, outputs, inputs, *kernel], weights_layout),
            "dst": (dst, [batch, groups * outputs, *after], layouts()),
        }
        if chance(random, 0.5):
            tensors["bias"] = bias, [groups * outputs], random.choice([layouts(), "plain", "plain"])
        options = dict(zip(["strides", "dilates", "padding_l", "padding_r"], lists, strict=True))
        options["alg_kind"] = f"{self.name}_direct"
        case = {"pass": prop_kind, "tensors": tensors, "options": options}
        self.add_pass(random, case, layouts, weights_mask=3 if group_dims else 1)
        return case

    def compute(self, options, src, weights, bias=None):
        groups = len(weights) if weights.ndim > src.ndim else 1
        weights = weights.flatten(0, weights.ndim - src.ndim)
        convolve = getattr(functional, f"conv{src.ndim - 2}d")
        dilations = [gap + 1 for gap in options["dilates"]]
        return convolve(
            padded(src, options), weights, bias, options["strides"], 0, dilations, groups
        )


class Deconvolution(Convolution):
    name = "deconvolution"

    def compute(self, options, src, weights, bias=None):
        weights = weights if weights.ndim > src.ndim else weights[None]
        convolve = getattr(functional, f"conv_transpose{src.ndim - 2}d")
        dilations = [gap + 1 for gap in options["dilates"]]
        swapped = weights.transpose(1, 2).flatten(0, 1)
        whole = convolve(src, swapped, None, options["strides"], 0, 0, len(weights), dilations)
        room = [size for stride in options["strides"][::-1] for size in (0, stride)]
        kept = zip(options["padding_l"], options["dims"][2:], strict=True)
        dst = functional.pad(whole, room)[..., *(slice(left, left + size) for left, size in kept)]
        return dst if bias is None else dst + bias.reshape(-1, *[1] * (src.ndim - 2))


class DepthwiseFusion(Convolution):
    """A 1x1 convolution, whose result goes through a depthwise one that is its post-op."""

    draw_large = simpler = None
    prefers_fast_kernels = False

    def draw(self, random):
        src, weights, between, dst = random.choice(_FUSED_TYPES)
        batch, inputs, outputs = random.choice(FEW), *random.choices(_CHANNELS[4:], k=2)
        before = [random.choice([3, 4, 7, 12]) for _ in range(2)]
        kernel, stride = random.choice([3, 3, 3, 5]), random.choice([1, 2])
        layout = random.choice(["any", "any", "last", "16", "8"])
        tensors = {
            "src": (src, [batch, inputs, *before], layout),
            "weights": (weights, [outputs, inputs, 1, 1], "any"),
            "dw_weights": (weights, [outputs, 1, 1, kernel, kernel], "any"),
            "dst": (dst, [batch, outputs, *(-(-size // stride) for size in before)], "any"),
        }
        for name in ("bias", "dw_bias"):
            if chance(random, 0.6):
                tensors[name] = "f32", [outputs], "plain"
        options = {"alg_kind": "convolution_direct", "strides": [1, 1]}
        options |= {key: [0, 0] for key in ("dilates", "padding_l", "padding_r")}
        options["between"] = between, [batch, outputs, *before], layout
        bias = "f32" if "dw_bias" in tensors else "undef"
        post_ops = [("eltwise", "relu", 0.0, 0.0)] * chance(random, 0.5)
        post_ops.append(("dw", weights, bias, dst, kernel, stride, kernel // 2))
        if chance(random, 0.4):
            post_ops.append(("eltwise", *drawing.eltwise_of(random)))
        if chance(random, 0.3):
            dims = drawing.broadcast(random, tensors["dst"][1])
            tensors[f"operand_{len(post_ops)}"] = "f32", dims, random.choice(["plain", "last"])
            post_ops.append(("binary", "add"))
        return {"tensors": tensors, "options": options, "post_ops": post_ops}

    def values(self, case, name, tensor, rng):
        values = super().values(case, name.removeprefix("dw_"), tensor, rng)
        # Whole numbers, so that the result between the two is rounded alike by all.
        return np.sign(values) * 2 if name == "weights" else np.rint(values % 3)

    def parameters(self, case, descs):
        between = Tensor(*case["options"]["between"]).desc()
        return super().parameters(case, descs) | {"dst_desc": between}

    def finish(self, trial, estimate):
        case, values, after = trial.case, trial.values, trial.attributes.after_post_ops
        place = [kind for kind, *_ in case["post_ops"]].index("dw")
        stride, padding = case["post_ops"][place][-2:]
        between = after(estimate, values, 0, range(place)).value
        between = torch.from_numpy(rounded(between, case["options"]["between"][0]))
        weights = torch.from_numpy(values["dw_weights"][:, 0])
        bias = torch.from_numpy(values["dw_bias"]) if "dw_bias" in values else None
        dst = functional.conv2d(between, weights, bias, stride, padding, groups=len(weights))
        estimate = Estimate.of(dst.numpy(), trial.precision)
        return after(estimate, values, trial.precision, range(place + 1, len(case["post_ops"])))


CONVOLUTION, DECONVOLUTION, DEPTHWISE_FUSION = Convolution(), Deconvolution(), DepthwiseFusion()

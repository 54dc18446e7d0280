"""Convolution and deconvolution, and a convolution with a depthwise one fused to it."""

import math

from torch.nn import functional

from ..drawing import FEW, Layouts, chance
from .products import PASSES, Product, product_types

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


class Convolution(Product):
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


CONVOLUTION, DECONVOLUTION = Convolution(), Deconvolution()

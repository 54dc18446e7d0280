"""Matmul and inner product, and the types and values of all operations with weights."""

import math

from .. import drawing
from ..drawing import BYTES, DATA_TYPES, FEW, FLOATS, FOUR_BITS, SIZES, Layouts, chance
from ..number_types import INTEGERS, PACKED, random_values
from ..trials import Family

_OPERANDS = "src", "weights", "dst"
_MOST_PRODUCTS = 50  # for each element of a large tensor

PASSES = ["forward_inference"] * 3 + ["forward_training", "backward_data", "backward_weights"]


def product_types(random, is_backward=False):
    """Of the source, the weights, the bias and the destination."""
    form = random.choice(["float"] * 4 + ["int8"] * 4 * (not is_backward) + ["any"])
    if form == "float":
        src = weights = random.choice(FLOATS)
        bias, dst = (random.choice([src, src, "f32", random.choice(DATA_TYPES)]) for _ in range(2))
        return src, weights, bias, dst
    src, weights = random.choice(BYTES), random.choice(["s8"] * 7 + ["u8"])
    if form == "any":
        src, weights = random.choice(DATA_TYPES), random.choice(DATA_TYPES + FOUR_BITS)
    return src, weights, random.choice(DATA_TYPES), random.choice(DATA_TYPES)


class Product(Family):
    def add_pass(self, random, case, layouts, weights_mask):
        """Attributes for a forward pass, or gradients for a backward one."""
        tensors = case["tensors"]
        if case["pass"] == "backward_data":
            tensors.pop("bias", None)
            return drawing.add_gradients(random, case, layouts, "dst", "src")
        if case["pass"] == "backward_weights":
            return drawing.add_gradients(
                random, case, layouts, "dst", "weights", *tensors.keys() & {"bias"}
            )
        is_quantized = tensors["src"][0] in (*BYTES, "f8_e5m2", "f8_e4m3")
        masks = {"src": [0], "weights": [0, weights_mask], "dst": [0]}
        drawing.add_tables(random, case, "scales", 0.5 if is_quantized else 0.02, **masks)
        if is_quantized and self.name != "inner_product":
            drawing.add_tables(random, case, "zero_points", 0.25, src=[0, 2], dst=[0, 2])
            drawing.add_tables(random, case, "zero_points", 0.03, weights=[0])
        return drawing.add_post_ops(random, case, layouts)

    def values(self, case, name, tensor, rng):
        if name == "weights" and tensor.type in BYTES:
            # Without VNNI, kernels halve the weights and add pairs of products in 16 bits.
            return random_values(rng, tensor.dims, tensor.type, -1, 1) * 2
        has_room = case["tensors"]["dst"][0] not in BYTES or "dst" in case.get("scales", {})
        if name == "src" and tensor.type in BYTES and has_room and rng.integers(2):
            return random_values(
                rng, tensor.dims, tensor.type, -12, 32 if tensor.type == "u8" else 12
            )
        return super().values(case, name, tensor, rng)

    def free_axes(self, case):
        src, weights, dst = (math.prod(case["tensors"][name][1]) for name in _OPERANDS)
        products = dst * weights / case["tensors"]["dst"][1][1]
        return {0: ["weights", "bias"]} if products < _MOST_PRODUCTS * max(src, dst) else {}

    def saved(self, case):
        return ["weights" if case["pass"] == "backward_data" else "src"]


class Matmul(Product):
    name = "matmul"

    def draw(self, random):
        src, weights, bias, dst = product_types(random)
        case = {}
        if chance(random, 0.25):  # weights that are stored small, and widened as they are used
            src, weights = random.choice(FLOATS[:7]), random.choice(BYTES + FOUR_BITS + FLOATS[-2:])
            dst, case["fpmath"] = random.choice([src, "f32"]), random.choice(["strict", "bf16"])
        elif chance(random, 0.04):
            src = weights = random.choice(FOUR_BITS)
            dst = random.choice(DATA_TYPES + FOUR_BITS)
        m, k, n = random.choice(SIZES), random.choice([*SIZES, 64, 96, 256]), random.choice(SIZES)
        batch = [random.choice(FEW) for _ in range(random.choice([0, 0, 0, 1, 1, 2, 2, 3]))]
        m = m if math.prod(batch) * m * k * n < 500_000 else random.choice(FEW)
        if weights in PACKED and chance(random, 0.9):
            k, n = k + k % 2, n + n % 2
        src_batch = [random.choice([size] * 5 + [1]) for size in batch]
        weights_batch = [
            random.choice([size, size, 1]) if size == other else size
            for size, other in zip(batch, src_batch, strict=True)
        ]
        layouts = Layouts(random, ["plain"] * 5 + ["transposed", "swapped", "part"])
        weights_layout = random.choice([layouts(), "plain", "transposed", "any"])
        case["tensors"] = tensors = {
            "src": (src, [*src_batch, m, k], layouts(True)),
            "weights": (weights, [*weights_batch, k, n], weights_layout),
            "dst": (dst, [*batch, m, n], random.choice([layouts(True), "plain", "plain"])),
        }
        for name, (type_name, dims, _) in tensors.items():
            if chance(random, 0.2):
                tensors[name] = type_name, dims, drawing.any_strides(random, dims)
        if chance(random, 0.4):
            dims = random.choice(
                [[1] * len(batch) + [1, n], drawing.broadcast(random, [*batch, m, n])]
            )
            tensors["bias"] = bias, dims, random.choice([layouts(True), "plain"])
        if "fpmath" in case and chance(random, 0.5):
            self._add_groups(random, case)
        else:
            self._add_tables(random, case, len(batch))
        drawing.add_post_ops(random, case, layouts)
        if chance(random, 0.12):
            self._add_late_dims(random, case)
        return case

    def _add_groups(self, random, case):
        """As language models have them: along K, for each column."""
        dims = case["tensors"]["weights"][1]
        k = dims[-2]
        groups = [random.choice([each for each in (16, 32, 48, 64, k) if k % each == 0]), 1]
        mask = random.choice([3 << len(dims) - 2, (1 << len(dims)) - 1])
        of = random.choice(["f32", case["tensors"]["src"][0]])
        case["scales"] = {"weights": (of, mask, groups)}
        if case["tensors"]["weights"][0] in INTEGERS and chance(random, 0.5):
            case["zero_points"] = {"weights": (random.choice(["s8", "u8", "u4"]), mask, groups)}

    def _add_tables(self, random, case, batch_rank):
        row, column, every = 1 << batch_rank, 2 << batch_rank, (4 << batch_rank) - 1
        src, weights = (case["tensors"][name][0] for name in ("src", "weights"))
        masks = {
            "src": [0, 0, 0, row, column, row | column, every],
            "weights": [0, column, column, column, row, row | column, row | column, every],
            "dst": [0, 0, 0, 0, row, column, row | column, every],
        }
        drawing.add_tables(random, case, "scales", 0.15 if weights in FLOATS else 0.4, **masks)
        if src in INTEGERS:
            drawing.add_tables(random, case, "zero_points", 0.2, src=masks["src"], dst=[0, 2])
        if weights in INTEGERS:
            drawing.add_tables(random, case, "zero_points", 0.25, weights=masks["weights"])

    def _add_late_dims(self, random, case):
        tensors = case["tensors"]
        if any(
            tensors[name][2] not in ("plain", "transposed", "swapped", "gaps")
            for name in ("src", "weights", "dst")
        ):
            return
        row = len(tensors["dst"][1]) - 2
        batch = [dim for dim in range(row) if chance(random, 0.4)]
        m, k, n = chance(random, 0.8), chance(random, 0.3), chance(random, 0.3)
        pairs = {"src": (m, k), "weights": (k, n), "dst": (m, n)}
        late = {
            name: [dim for dim in batch if tensors[name][1][dim] == tensors["dst"][1][dim]]
            + [row] * rows
            + [row + 1] * columns
            for name, (rows, columns) in pairs.items()
        }
        case["late"] = {name: dims for name, dims in late.items() if dims}

    def free_axes(self, case):
        *batch, m, k = case["tensors"]["src"][1]
        n, row = case["tensors"]["dst"][1][-1], len(batch)
        axes = dict.fromkeys(range(row), ()) if min(m, k, n) < _MOST_PRODUCTS else {}
        axes |= {row: ["weights"]} if min(k, n) < _MOST_PRODUCTS else {}
        return axes | ({row + 1: ["src"]} if min(m, k) < _MOST_PRODUCTS else {})

    def compute(self, options, src, weights, bias=0):
        return src @ weights + bias


class SparseMatmul(Matmul):
    draw_large = None

    def draw(self, random):
        m, k, n = (random.choice(SIZES) for _ in range(3))
        name, encoding = random.choice(["src", "weights"]), random.choice(["csr", "coo"])
        types = [random.choice(["f32", "f32", "f32", "f16", "bf16"])] * 3
        if chance(random, 0.1):
            name, encoding, types = "weights", "packed", [random.choice(BYTES), "s8", "f32"]
        layouts = Layouts(random, ["plain"] * 4 + ["transposed"])
        tensors = {
            each: (type_name, dims, encoding if each == name else layouts())
            for each, type_name, dims in zip(
                ["src", "weights", "dst"], types, [[m, k], [k, n], [m, n]], strict=True
            )
        }
        case = {"tensors": tensors}
        if chance(random, 0.15):
            tensors["bias"] = types[2], [1, n], "plain"
        if chance(random, 0.15):
            drawing.add_post_ops(random, case, layouts)
            drawing.add_tables(random, case, "scales", 0.2, src=[0], weights=[0, 2], dst=[0])
        return case

    def finish(self, trial, estimate):
        if trial.tensors["dst"].type == "f16":  # the kernel adds each product to the result
            terms = abs(trial.values["src"]) @ abs(trial.values["weights"])
            estimate = estimate.summed_in("f16", terms)
        return super().finish(trial, estimate)


class InnerProduct(Product):
    name = "inner_product"

    def draw(self, random):
        prop_kind, layouts = random.choice(PASSES), Layouts(random)
        src, weights, bias, dst = product_types(random, prop_kind.startswith("backward"))
        batch, channels, features = (random.choice(SIZES) for _ in range(3))
        pixels = [random.choice(FEW[:5]) for _ in range(random.choice([0, 0, 1, 2, 3]))]
        weights_layout = random.choice([layouts(), "any", "any", "reversed"])
        tensors = {
            "src": (src, [batch, channels, *pixels], layouts(True)),
            "weights": (weights, [features, channels, *pixels], weights_layout),
            "dst": (dst, [batch, features], random.choice([layouts(True), "plain"])),
        }
        if chance(random, 0.5):
            tensors["bias"] = bias, [features], random.choice([layouts(True), "plain"])
        case = {"pass": prop_kind, "tensors": tensors}
        self.add_pass(random, case, layouts, weights_mask=1)
        return case

    def compute(self, options, src, weights, bias=0):
        return src.flatten(1) @ weights.flatten(1).T + bias


MATMUL, SPARSE_MATMUL, INNER_PRODUCT = Matmul(), SparseMatmul(), InnerProduct()

"""Random sizes, types, layouts and attributes that the families share."""

import math

from .formulas import BINARY, ELTWISE
from .number_types import INTEGERS

FLOATS = ["f32"] * 4 + ["bf16"] * 2 + ["f16", "f8_e5m2", "f8_e4m3"]
BYTES = ["s8", "u8"]
DATA_TYPES = [*FLOATS, *BYTES * 2, "s32"]
FOUR_BITS = ["s4", "u4", "s4", "u4", "f4_e2m1", "f4_e3m0"]

# Around the widths of vectors and of the blocks that kernels work in.
SIZES = [1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 15, 16, 16, 17, 24, 32, 33, 48, 64, 65, 100, 130]
FEW = [1, 1, 2, 2, 3, 5]

_USUAL_LAYOUTS = ["plain", "plain", "plain", "last", "last", "8", "16"]
_ODD_LAYOUTS = ["reversed", "swapped", "transposed", "gaps", "part", "idle 1", "idle 1000", "4"]
_ODD_LAYOUTS += ["plain rows", "last rows", "16 rows"]
_ODD_LAYOUTS += [f"shuffled {number}" for number in range(6)]


def chance(random, probability):
    return random.random() < probability


def dims_of(random, rank, most=6000):
    dims = [random.choice(SIZES) for _ in range(rank)]
    while math.prod(dims) > most:
        dims[random.randrange(rank)] = random.choice(FEW)
    return dims


def broadcast(random, dims):
    """With any of the dimensions left at 1; one value, one axis and all are the most usual."""
    axis = random.choice([1, len(dims) - 1, random.randrange(len(dims))])
    mask = random.choice([0, 1 << axis, 1 << axis, -1, *[random.getrandbits(len(dims))] * 3])
    return [size if mask >> dim & 1 else 1 for dim, size in enumerate(dims)]


def types_of(random, count, pool=DATA_TYPES):
    """The same type for all, as most programs have it, or any for each."""
    if chance(random, 0.7):
        return [random.choice(pool)] * count
    return [random.choice(pool) for _ in range(count)]


class Layouts:
    """Gives most tensors of a case one layout."""

    def __init__(self, random, usual=_USUAL_LAYOUTS):
        self._random, self._usual = random, usual
        self._common = self._any()

    def _any(self):
        return self._random.choice(self._usual if chance(self._random, 0.8) else _ODD_LAYOUTS)

    def __call__(self, may_be_chosen=False):
        if may_be_chosen and chance(self._random, 0.15):
            return "any"
        return self._common if chance(self._random, 0.85) else self._any()


def any_strides(random, dims):
    """In any order, and perhaps a slice of a larger tensor."""
    order = random.sample(range(len(dims) - 1), len(dims) - 1)
    order.insert(random.choice([0, 0, 0, 1]), len(dims) - 1)
    strides, step = [0] * len(dims), 1
    for dim in random.choice([order, sorted(order, reverse=True)]):
        strides[dim] = step
        step *= dims[dim] + random.choice([0, 0, 0, 2])
    return strides


def eltwise_of(random):
    """A name, alpha and beta. No value of any type lies on a kink that they make."""
    name = random.choice([*ELTWISE, "relu", "relu", "linear"])
    alpha, beta = (round(random.randrange(20, 140) / 100 + 0.003, 3) for _ in range(2))
    if name == "pow":
        beta = random.choice([-1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0, beta])
    if name.startswith("clip") or (name in ("relu", "linear", "swish") and chance(random, 0.2)):
        alpha = -alpha
    return name, 0.0 if name == "relu" and chance(random, 0.5) else alpha, beta


def add_post_ops(random, case, layouts, kinds=("eltwise", "binary", "binary", "sum", "prelu")):
    tensors, post_ops = case["tensors"], []
    type_name, dims, _ = tensors["dst"]
    for index in range(random.choice([0, 0, 1, 1, 1, 2, 3])):
        kind = random.choice(kinds)
        if kind == "eltwise":
            post_ops.append((kind, *eltwise_of(random)))
        elif kind == "sum":
            is_byte = type_name in BYTES
            zero_point = random.choice([0, 0, 3]) * (type_name in INTEGERS)
            read_as = random.choice(["undef", "undef", *BYTES * is_byte])
            post_ops.append((kind, random.choice([1.0, 0.625, -1.5]), zero_point, read_as))
        elif kind == "prelu":
            post_ops.append((kind, random.choice([0, 2, random.getrandbits(len(dims))])))
        else:
            name = random.choice([*BINARY, "select", *["add", "mul"] * 6])
            post_ops.append((kind, name))
            operand = random.choice(["f32", "f32", type_name, random.choice(DATA_TYPES)])
            operand = operand if operand in DATA_TYPES else "f32"
            layout = random.choice([layouts(may_be_chosen=True), "plain"])
            tensors[f"operand_{index}"] = operand, broadcast(random, dims), layout
            if name == "select":
                shape = random.choice([dims, broadcast(random, dims)])
                tensors[f"condition_{index}"] = "s8", shape, layouts()
    if post_ops:
        case["post_ops"] = post_ops


def _table(random, kind, dims, masks):
    rank = len(dims)
    mask = random.choice([*masks * 3, random.getrandbits(rank)])
    usual, others = "f32", ["bf16", "bf16", "f16", "f16", "e8m0", "f8_e4m3"]
    if kind == "zero_points":
        usual, others = "s32", ["s8", "u8", "s4", "u4"]
    type_name = usual if chance(random, 0.8) else random.choice(others)
    if rank > 1 and mask >> (rank - 2) and len(masks) > 2 and chance(random, 0.4):
        groups = [
            random.choice([each for each in (1, 1, 2, 16, 32, 48, size) if size % each == 0])
            for size in dims[-2:]
        ]
        groups = [each if mask >> dim & 1 else 1 for dim, each in enumerate(groups, rank - 2)]
        return type_name, mask, groups
    return (type_name, 0, [], True) if chance(random, 0.04) else (type_name, mask)


def add_tables(random, case, kind, probability, **usual_masks):
    """Scales or zero points for some of the named tensors, now and then with any mask."""
    for name, masks in usual_masks.items():
        if chance(random, probability):
            table = _table(random, kind, case["tensors"][name][1], masks)
            case.setdefault(kind, {})[name] = table


def add_gradients(random, case, layouts, *names):
    for name in names:
        type_name, dims, layout = case["tensors"][name]
        if chance(random, 0.15):
            type_name = random.choice(FLOATS)
        if chance(random, 0.2) and len(dims) > 1:
            layout = layouts(may_be_chosen=True)
        case["tensors"][f"diff_{name}"] = type_name, dims, layout


def maybe_in_place(random, case, source="src"):
    tensors = case["tensors"]
    pair = ("diff_dst", "diff_src") if "diff_dst" in tensors else (source, "dst")
    if (
        tensors[pair[0]] == tensors[pair[1]]
        and tensors[pair[0]][2] != "any"
        and chance(random, 0.2)
    ):
        case["in_place"] = True

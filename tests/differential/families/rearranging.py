"""Reorder, concat and shuffle."""

import torch

from .. import drawing
from ..drawing import DATA_TYPES, FOUR_BITS, Layouts, chance, dims_of, types_of
from ..number_types import INTEGERS, PACKED, random_values
from ..trials import Family, without_axis

# For each rank, blocks in two dimensions, as kernels choose them for weights.
_WEIGHTS_LAYOUTS = {
    2: ["AB16b16a", "BA16a64b", "BA16a64b4a", "AB8a2b"],
    3: ["ABc16b16a", "ABc4b16a4b", "aCB16b64c", "Abc16a"],
    4: ["ABcd16b16a", "ABcd8b8a", "ABcd4b16a4b", "ABcd8b16a2b", "Acdb16a", "cdba"],
    5: ["aBCde16c16b", "Abcde16a", "decab"],
}


class Reorder(Family):
    name = "reorder"

    def draw(self, random):
        dims = dims_of(random, random.choice([1, 2, 2, 3, 4, 4, 5]))
        pool = [*DATA_TYPES, *FOUR_BITS, "e8m0"]
        types = [random.choice(pool) for _ in range(2)]
        if any(name in PACKED for name in types) and chance(random, 0.8):
            dims = [size + size % 2 for size in dims]
        case = {"tensors": {}}
        for name, type_name in zip(["src", "dst"], types, strict=True):
            layout = random.choice(
                [Layouts(random)()] * 4 + _WEIGHTS_LAYOUTS.get(len(dims), [])[:2]
            )
            if chance(random, 0.05):
                layout = random.choice(_WEIGHTS_LAYOUTS.get(len(dims), ["plain"]))
            case["tensors"][name] = type_name, dims, layout
        if types[1] == "e8m0":
            return case  # oneDNN does not say how it rounds to a power of 2
        masks = [0, 0, 1, 2 % 2 ** len(dims), 2 ** len(dims) - 1]
        drawing.add_tables(random, case, "scales", 0.3, src=masks, dst=masks)
        for name, type_name in zip(["src", "dst"], types, strict=True):
            if type_name in INTEGERS:
                drawing.add_tables(random, case, "zero_points", 0.35, **{name: masks})
        if chance(random, 0.2):
            case["post_ops"] = [("sum", random.choice([1.0, 0.625]))]
        if chance(random, 0.05) and all(
            t[2] in ("plain", "last") for t in case["tensors"].values()
        ):
            late = [random.randrange(len(dims))]
            case["late"] = {"src": late, "dst": late}
        return case

    def values(self, case, name, tensor, rng):
        if any(each[0] == "e8m0" for each in case["tensors"].values()):
            return 2.0 ** rng.integers(0, 3, tensor.dims)  # as it has no zero and no sign
        is_wide = tensor.type in INTEGERS and rng.integers(2)
        return random_values(rng, tensor.dims, tensor.type, *((-40, 40) if is_wide else (-9, 9)))

    def compute(self, options, src):
        return src


class Concat(Family):
    name = "concat"
    prefers_fast_kernels = False

    def draw(self, random):
        dims, layouts = dims_of(random, random.randint(1, 5), 1500), Layouts(random)
        axis, count = random.randrange(len(dims)), random.randint(1, 4)
        types = types_of(random, 2)
        sizes = [random.choice([1, 2, 3, 8, 16, 17, 32]) for _ in range(count)]
        names = [*(f"source_{index}" for index in range(count)), "dst"]
        tensors = {
            name: (types[name == "dst"], [*dims[:axis], size, *dims[axis + 1 :]], layouts(False))
            for name, size in zip(names, [*sizes, sum(sizes)], strict=True)
        }
        tensors["dst"] = *tensors["dst"][:2], layouts(may_be_chosen=True)
        case = {"tensors": tensors, "options": {"concat_dimension": axis}}
        drawing.add_tables(random, case, "scales", 0.15, **{name: [0] for name in names[:-1]})
        return case

    def free_axes(self, case):
        return without_axis(super().free_axes(case), case["options"]["concat_dimension"])

    def compute(self, options, **sources):
        return torch.cat(list(sources.values()), options["concat_dimension"])


class Shuffle(Family):
    name = "shuffle"

    def draw(self, random):
        dims, layouts = dims_of(random, random.randint(1, 5)), Layouts(random)
        axis = random.choice([1, random.randrange(len(dims))]) % len(dims)
        group = random.choice([size for size in range(1, 131) if dims[axis] % size == 0])
        type_name = random.choice(DATA_TYPES)
        case = {
            "pass": random.choice(["forward_training", "backward"]),
            "tensors": {
                "src": (type_name, dims, layouts()),
                "dst": (type_name, dims, layouts(True)),
            },
            "options": {"axis": axis, "group_size": group},
        }
        if case["pass"] == "backward":
            drawing.add_gradients(random, case, layouts, "dst", "src")
        return case

    def free_axes(self, case):
        return without_axis(super().free_axes(case), case["options"]["axis"])

    def compute(self, options, src):
        axis = options["axis"]
        groups = src.unflatten(axis, (-1, options["group_size"]))
        return groups.transpose(axis, axis + 1).flatten(axis, axis + 1)


REORDER, CONCAT, SHUFFLE = Reorder(), Concat(), Shuffle()

"""The RNNs: every cell, forward and backward."""

from ..apis import APIS
from ..drawing import FEW, SIZES, chance
from ..recurrent_trials import MATRICES, RecurrentTrial
from ..runner import Declined

LEFT_TO_RIGHT = "unidirectional_left2right"

_GATES = {"vanilla_rnn": 1, "lstm": 4, "gru": 3, "lbr_gru": 3, "augru": 3, "lbr_augru": 3}
_DIRECTIONS = [LEFT_TO_RIGHT] * 3
_DIRECTIONS += ["unidirectional_right2left", "bidirectional_concat", "bidirectional_sum"]
_BYTES_OF_SIZE = {"large": 120e6, "huge": 4.6e9}


def plain_case(
    cell,
    prop_kind,
    sizes,
    optional=("src_iter", "dst_iter"),
    type_name="f32",
    direction=LEFT_TO_RIGHT,
    layers=1,
    projected=None,
):
    """With row-major data, and weights that oneDNN lays out.

    `sizes` are the steps, the batch, and the channels of the source and of the gates.
    """
    steps, batch, inputs, hidden = sizes
    width, gates = projected or hidden, _GATES[cell]
    stack = [layers, 1 + direction.startswith("bi")]
    shapes = {
        "src_layer": [steps, batch, inputs],
        "weights_layer": [*stack, inputs, gates, hidden],
        "weights_iter": [*stack, width, gates, hidden],
        "bias": [*stack, gates + cell.startswith("lbr"), hidden],
        "dst_layer": [steps, batch, width * (1 + direction.endswith("concat"))],
    }
    for state in ("src_iter", "dst_iter"):
        if state in optional:
            shapes[state] = [*stack, batch, width]
            if cell == "lstm":
                shapes[f"{state}_c"] = [*stack, batch, hidden]
    if "weights_peephole" in optional:
        shapes["weights_peephole"] = [*stack, 3, hidden]
    if projected:
        shapes["weights_projection"] = [*stack, hidden, width]
    if "augru" in cell:
        shapes["augru_attention"] = [steps, batch, 1]

    tensors = {}
    for name, dims in shapes.items():
        is_wide = name in ("bias", "weights_peephole") or name.endswith("_c")
        own_type = "s8" if name in MATRICES and type_name == "u8" else type_name
        layout = "any" if name in MATRICES else "plain"
        tensors[name] = "f32" if is_wide else own_type, dims, layout
        if prop_kind == "backward":
            tensors[f"diff_{name}"] = "f32", dims, layout
    case = {
        "cell": cell,
        "pass": prop_kind,
        "options": {"direction": direction},
        "tensors": tensors,
    }
    if cell == "vanilla_rnn":
        case["options"] |= {"activation": "eltwise_tanh", "alpha": 0.0}
    if prop_kind == "backward":
        case["backward_weights"] = {name: "any" for name in MATRICES if name in tensors}
    if type_name in ("u8", "s8"):
        masks = {name: 0 for name in ("weights_layer", "weights_projection") if name in tensors}
        shift = 128.0 * (type_name == "u8")
        case["qparams"] = {
            "scale": 100.0,
            "shift": shift,
            "masks": masks,
            "source": ("f32", "plain"),
        }
    return case


def changed(case, type_name=None, layout=None, *, of):
    """The case with another type or layout for those tensors of the list that it has."""
    tensors = {
        name: (type_name or own_type, dims, layout or own) if name in of else (own_type, dims, own)
        for name, (own_type, dims, own) in case["tensors"].items()
    }
    return case | {"tensors": tensors}


def _padded_strides(dims, order, padded, padding):
    """`order` is outermost first, and `padding` elements follow each run of dimension `padded`."""
    strides, step = [0] * len(dims), 1
    for dim in reversed(order):
        strides[dim] = step
        step = step * dims[dim] + padding * (dim == padded)
    return strides


def _weights_layout(random, dims, is_transposed):
    """oneDNN takes gaps only between the rows of a matrix."""
    if chance(random, 0.4):
        return "any"
    if len(dims) == 4:
        order = [0, 1, 3, 2] if is_transposed else [0, 1, 2, 3]
    else:
        order = [0, 1, 3, 4, 2] if is_transposed else [0, 1, 2, 3, 4]
    if not is_transposed and chance(random, 0.1):
        return "plain rows"
    padding = random.choice([0, 0, 3]) * (len(dims) == 5)
    return _padded_strides(dims, order, 2 if is_transposed else 3, padding)


def _data_layout(random, dims, usual):
    if chance(random, 0.7):
        return usual
    order = list(range(len(dims)))
    if chance(random, 0.3):
        order = [*random.sample(order[:-1], len(dims) - 1), order[-1]]
    strides = _padded_strides(dims, order, random.choice(order), random.choice([0, 1, 3, 16]))
    named = ["plain", "swapped", "any", "gaps", "part", "plain rows", "idle 1", "idle 1000"]
    return random.choice([*named, strides, strides, strides])


def _vary_layouts(random, case):
    tensors, is_int8 = case["tensors"], "qparams" in case
    usual = random.choice(["plain", "plain", "plain" if is_int8 else "swapped"])
    is_chosen = is_int8 or chance(random, 0.35)  # as only then do the brgemm kernels run
    for name, (type_name, dims, layout) in tensors.items():
        stem = name.removeprefix("diff_")
        if stem in MATRICES:
            layout = "any" if is_chosen else _weights_layout(random, dims, is_transposed=False)
        elif stem in ("bias", "weights_peephole"):
            layout = random.choice(["plain"] * 8 + ["any", "plain rows"])
        else:
            layout = _data_layout(random, dims, usual if stem.endswith("layer") else "plain")
        tensors[name] = type_name, dims, layout
    for name in case.get("backward_weights", {}):
        case["backward_weights"][name] = _weights_layout(random, tensors[name][1], True)


def _vary_types(random, case):
    type_name = case["tensors"]["src_layer"][0]
    if "qparams" not in case:
        groups = ["bias"], ["src_iter_c", "dst_iter_c"]
    else:
        groups, type_name = (["dst_layer"], ["src_iter", "dst_iter"]), "f32"
        qparams = case["qparams"]
        qparams["scale"] = random.choice([63.5, 100.0, 120.0])
        qparams["shift"] *= random.choice([1.0, 1.0, 0.5, 0.0])
        layout = random.choice(["ldigo", "ldigo", "ldgoi", "plain rows"])
        qparams["source"] = random.choice(["f32", "s8"]), layout
        for name in qparams["masks"]:
            qparams["masks"][name] = random.choice([0, 0b11000 if "layer" in name else 0b1000])
    for names in groups:
        if chance(random, 0.4):
            case = changed(case, type_name, of=names)
    return case


def _resize_first_state(case, width):
    """Gives it other channels than the last state, and says whether the case allows that."""
    tensors = case["tensors"]
    if "gru" in case["cell"] or tensors["src_layer"][1][0] > 1:
        return False
    for name, axis in ("weights_iter", 2), ("src_iter", 3):
        if name in tensors:
            tensors[name][1][axis] = width  # its gradient has the same list
    return True


def _maybe_in_place(random, case):
    tensors, prefix = case["tensors"], "diff_" * (case["pass"] == "backward")
    if "src_iter" in tensors and "dst_iter" in tensors and chance(random, 0.4):
        case["in_place"] = random.choice([True, True, True, "shifted"])
        for state in ("iter", "iter_c")[: 1 + (case["cell"] == "lstm")]:
            tensors[f"{prefix}dst_{state}"] = tensors[f"{prefix}src_{state}"]


class Rnn:
    def prepare(self, case, api):
        try:
            return RecurrentTrial(case, APIS[api])
        except ValueError as error:
            if "without AMX" in str(error):  # where oneDNN's manual, too, rules out s8 data
                raise Declined(str(error)) from None
            raise

    def draw(self, random):
        hidden = random.choice([*SIZES[:-4] * 2, *SIZES])
        batch = random.choice([*FEW * 3, 8, 17, 33, 130 if hidden < 9 else 16])
        inputs = random.choice([hidden, *SIZES, 300])
        case = self._draw_plain(random, [random.choice([1, 1, 2, 3, 4]), batch, inputs, hidden])
        is_uneven = chance(random, 0.1) and _resize_first_state(case, random.choice(SIZES))
        _vary_layouts(random, case)
        if not is_uneven:
            _maybe_in_place(random, case)
        return case | {"scratchpad": chance(random, 0.4)}

    def draw_large(self, random, size):
        """Each state of each step takes 64 bytes or more in the workspace or the scratchpad."""
        sizes = [random.choice([1, 2, 4]), 3, random.choice([3, 16]), random.choice([4, 16])]
        case = self._draw_plain(random, sizes)
        if "qparams" not in case and chance(random, 0.3):
            case = changed(case, layout="swapped", of=["src_layer", "dst_layer"])
        layers, sides = case["tensors"]["bias"][1][:2]
        copies = 2 if case["pass"] == "forward_inference" else 4
        sample_bytes = 64 * copies * (layers + 1) * sides * (sizes[0] + 1)
        axes = {
            name: len(dims) - 2
            for name, (_, dims, _) in case["tensors"].items()
            if "weights" not in name and "bias" not in name
        }
        times = int(_BYTES_OF_SIZE[size] / (sample_bytes * sizes[1])) + 1
        return case | {"repeat": {"times": times, "axes": axes}}

    def simpler(self, case):
        tensors = case["tensors"]
        if "in_place" in case:
            yield {key: value for key, value in case.items() if key != "in_place"}
            return
        if "shift" not in case:
            yield case | {"shift": 0}
        for name, (_, _, layout) in tensors.items():
            usual = "any" if name.removeprefix("diff_") in MATRICES else "plain"
            if layout != usual:
                yield changed(case, layout=usual, of=[name])
        for part in ("src_iter", "dst_iter", "peephole"):
            if any(part in name for name in tensors):
                yield case | {"tensors": {k: each for k, each in tensors.items() if part not in k}}

    def _draw_plain(self, random, sizes):
        cell = random.choice([*_GATES, "lstm", "lstm", "gru"])
        prop_kind = random.choice(
            ["forward_inference"] * 3 + ["forward_training", *["backward"] * 3]
        )
        types = ["f32"] * 6 + ["bf16"] * 3 + ["f16"]
        if prop_kind == "forward_inference" and cell in ("lstm", "gru"):
            types += ["u8"] * 9 + ["s8"]
        type_name = random.choice(types)
        optional = [name for name in ("src_iter", "dst_iter") if chance(random, 0.65)]
        if cell == "lstm" and type_name not in ("u8", "s8") and chance(random, 0.4):
            optional.append("weights_peephole")
        projected = None
        if cell == "lstm" and chance(random, 0.35):
            projected = random.choice([size for size in SIZES if size <= 2 * sizes[3]])
        direction, layers = random.choice(_DIRECTIONS), random.choice([1, 1, 2, 3])
        if "augru" in cell:  # oneDNN has no others
            direction, layers = LEFT_TO_RIGHT, 1
        if layers > 1:
            sizes[2] = projected or sizes[3]
        case = plain_case(cell, prop_kind, sizes, optional, type_name, direction, layers, projected)
        if cell == "vanilla_rnn":
            case["options"]["activation"] = f"eltwise_{random.choice(['relu', 'tanh', 'logistic'])}"
            case["options"]["alpha"] = random.choice([0.0, 0.0, 0.25, -0.25])
        return _vary_types(random, case)


RNN = Rnn()

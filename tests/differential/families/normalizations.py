"""Softmax, LRN, and the batch, layer and group normalizations."""

import functools
import operator

import torch
from torch.nn import functional

import dnnl

from .. import drawing
from ..drawing import DATA_TYPES, FLOATS, Layouts, chance, dims_of, types_of
from ..number_types import random_values
from ..trials import Family, without_axis

_PASSES = ["forward_inference", "forward_training", "backward"]


def _same_shape(random, dims, passes=_PASSES, backward_types=FLOATS):
    """A case whose result has the shape of its source, and the layouts for further tensors."""
    prop_kind, layouts = random.choice(passes), Layouts(random)
    is_backward = prop_kind.startswith("backward")
    src, dst = types_of(random, 2, backward_types if is_backward else DATA_TYPES)
    tensors = {"src": (src, dims, layouts()), "dst": (dst, dims, layouts(True))}
    case = {"pass": prop_kind, "tensors": tensors}
    if is_backward:
        drawing.add_gradients(random, case, layouts, "dst", "src")
    return case, layouts


def _add_attributes(random, case, layouts):
    if case["pass"].startswith("forward"):
        drawing.add_tables(random, case, "scales", 0.25, src=[0], dst=[0])
        drawing.add_post_ops(random, case, layouts)


class Softmax(Family):
    name = "softmax"
    scales_result = True

    def draw(self, random):
        dims = dims_of(random, random.randint(1, 5))
        # The gradient comes from the result, of which 8 bits keep too little.
        case, layouts = _same_shape(random, dims, ["forward_inference", *_PASSES], FLOATS[:7])
        axis = random.choice([1, -1, random.randrange(len(dims))]) % len(dims)
        how = random.choice(["softmax_accurate", "softmax_log"])
        case["options"] = {"alg_kind": how, "softmax_axis": axis}
        _add_attributes(random, case, layouts)
        drawing.maybe_in_place(random, case)
        return case

    def free_axes(self, case):
        return without_axis(super().free_axes(case), case["options"]["softmax_axis"])

    def saved(self, case):
        return ["dst"]

    def compute(self, options, src):
        function = src.log_softmax if options["alg_kind"] == "softmax_log" else src.softmax
        return function(options["softmax_axis"])


class Lrn(Family):
    name = "lrn"

    def draw(self, random):
        case, _ = _same_shape(random, dims_of(random, random.choice([2, 3, 4, 4, 4, 4, 5])))
        case["options"] = {
            "alg_kind": random.choice(["lrn_across_channels"] * 2 + ["lrn_within_channel"]),
            "local_size": random.choice([1, 2, 3, 3, 4, 5, 5, 5, 7]),
            "alpha": round(random.uniform(0.2, 1.5), 2),
            "beta": random.choice([0.75, 0.75, 0.75, 1.0, 0.6]),
            "k": random.choice([1.0, 1.0, 1.7]),
        }
        return case

    def free_axes(self, case):
        return {0: ()}

    def saved(self, case):
        return ["src"]

    def compute(self, options, src):
        size, sums = options["local_size"], src * src
        axes = [1] if options["alg_kind"] == "lrn_across_channels" else range(2, src.ndim)
        half = (size - 1) // 2
        for axis in axes:
            rows = functional.pad(sums.movedim(axis, -1), (half, half))
            sums = rows.unfold(-1, 2 * half + 1, 1).sum(-1).movedim(-1, axis)
        return (
            src * (options["k"] + options["alpha"] * sums / size ** len(axes)) ** -options["beta"]
        )


class Normalization(Family):
    """A subclass says how the elements share statistics, and which axis has the scales."""

    scales_result = True
    ranks = (2, 3, 4, 4, 5)
    extra_flags = ()
    scale_axis = 1

    def draw(self, random):
        dims = dims_of(random, random.choice(self.ranks))
        case, layouts = _same_shape(random, dims, [*_PASSES, *_PASSES, "backward_data"])
        odds = {"use_global_stats": 0.3, "use_scale": 0.6, "use_shift": 0.6}
        flags = [name for name, each in odds.items() if chance(random, each)]
        if self.extra_flags and chance(random, 0.35):
            flags.append(random.choice(self.extra_flags))
        case["options"] = {"epsilon": random.choice([0.3, 0.05]), "flags": flags}
        tensors = case["tensors"]
        statistics = self.draw_statistics(random, case, layouts)
        if "use_global_stats" in flags or case["pass"] != "forward_inference":
            tensors |= dict.fromkeys(["mean", "variance"]["rms_norm" in flags :], statistics)
        for name in ("scale", "shift"):
            if f"use_{name}" in flags:
                type_name = case["options"].get("scale_shift_data_type", "f32")
                tensors[name] = type_name, [dims[self.scale_axis]], "plain"
                if case["pass"] == "backward":
                    tensors[f"diff_{name}"] = tensors[name]
        self.draw_more(random, case, layouts)
        drawing.maybe_in_place(random, case)
        return case

    def draw_more(self, random, case, layouts):
        _add_attributes(random, case, layouts)

    def values(self, case, name, tensor, rng):
        if name == "variance":
            return random_values(rng, tensor.dims, tensor.type, 0.2, 2)
        return super().values(case, name, tensor, rng)

    def free_axes(self, case):
        return {0: ["scale", "shift"]}

    def results(self, case):
        statistics = [] if "use_global_stats" in case["options"]["flags"] else ["mean", "variance"]
        return ["dst", *(name for name in statistics if name in case["tensors"])]

    def saved(self, case):
        return [name for name in ("src", "mean", "variance", "scale") if name in case["tensors"]]

    def parameters(self, case, descs):
        found = super().parameters(case, descs)
        flags = (dnnl.normalization_flags[name] for name in found["flags"])
        found["flags"] = functools.reduce(operator.or_, flags, dnnl.normalization_flags.none)
        return found

    def compute(self, options, src, mean=None, variance=None, scale=None, shift=None, src_1=0):
        rows, restore = self.as_rows(options, src)
        if mean is None:
            mean = rows.mean(-1) * ("rms_norm" not in options["flags"])
        centred = rows - mean[..., None]
        variance = (centred**2).mean(-1) if variance is None else variance
        dst = restore(centred / (variance[..., None] + options["epsilon"]).sqrt())
        dst = dst.movedim(self.scale_axis, -1)
        dst = dst * (1 if scale is None else scale) + (0 if shift is None else shift)
        dst = dst.movedim(-1, self.scale_axis) + src_1
        has_relu = any(flag.endswith("relu") for flag in options["flags"])
        return {"dst": torch.relu(dst) if has_relu else dst, "mean": mean, "variance": variance}


class BatchNormalization(Normalization):
    name = "batch_normalization"
    mixes_batch = True
    extra_flags = ("fuse_norm_relu", "fuse_norm_relu", "fuse_norm_add_relu")

    def draw_statistics(self, random, case, layouts):
        return "f32", [case["tensors"]["src"][1][1]], "plain"

    def draw_more(self, random, case, layouts):
        tensors = case["tensors"]
        if "fuse_norm_add_relu" in case["options"]["flags"]:
            tensors |= {
                f"{name}_1": tensors[name] for name in ("src", "diff_src") if name in tensors
            }
        elif case["pass"].startswith("forward") and chance(random, 0.25):
            case["post_ops"] = [("eltwise", "relu", random.choice([0.0, 0.25]), 0.0)]

    def free_axes(self, case):
        return {0: ["scale", "shift", "mean", "variance"]}

    def as_rows(self, options, src):
        swapped = src.transpose(0, 1)
        return swapped.flatten(1), lambda rows: rows.reshape(swapped.shape).transpose(0, 1)


class LayerNormalization(Normalization):
    name = "layer_normalization"
    ranks = (2, 2, 3, 3, 4, 5)
    extra_flags = ("rms_norm",)
    scale_axis = -1

    def draw_statistics(self, random, case, layouts):
        if chance(random, 0.2):
            case["options"]["scale_shift_data_type"] = random.choice(["bf16", "f16"])
        layout = random.choice(["plain", "plain", "any", "reversed", layouts()])
        return "f32", case["tensors"]["src"][1][:-1], layout

    def parameters(self, case, descs):
        found = super().parameters(case, descs)
        data_type = dnnl.memory.data_type[found.get("scale_shift_data_type", "f32")]
        found["scale_shift_data_type"] = found["diff_scale_shift_data_type"] = data_type
        return found | ({"stat_desc": descs["variance"]} if "variance" in descs else {})

    def as_rows(self, options, src):
        return src, lambda rows: rows


class GroupNormalization(Normalization):
    name = "group_normalization"

    def draw_statistics(self, random, case, layouts):
        batch, channels = case["tensors"]["src"][1][:2]
        groups = random.choice([count for count in range(1, 131) if channels % count == 0])
        case["options"]["groups"] = groups
        return "f32", [batch, groups], "plain"

    def as_rows(self, options, src):
        return src.reshape(len(src), options["groups"], -1), lambda rows: rows.reshape(src.shape)


SOFTMAX, LRN = Softmax(), Lrn()
BATCH_NORMALIZATION, LAYER_NORMALIZATION = BatchNormalization(), LayerNormalization()
GROUP_NORMALIZATION = GroupNormalization()

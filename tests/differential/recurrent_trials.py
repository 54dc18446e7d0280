"""Runs a case of an RNN, and works out what it should give.

Besides `pass`, `tensors`, `options`, `repeat` and `shift` as in trials.py, a case has a `cell`, and
perhaps these:

- `backward_weights`: the layout of each of the weights in the backward pass.
- `qparams`: for int8, the data's `scale` and `shift`, and the mask for each of the weights. A
  reorder makes those from a plain tensor, whose type and layout are `source`.
- `in_place`: each last state shares the memory of the first, or in a backward pass their gradients
  do. With "shifted", the output starts one row further on.
- `scratchpad`: the caller passes it, so that an overrun shows.
"""

import itertools
import math

import numpy as np
import torch

import dnnl
from dnnl import memory

from .apis import ENGINE
from .buffers import Bytes, draw_shift, item_bytes
from .estimates import Estimate, precision_of
from .number_types import limits, rounded
from .recurrence import Recurrence
from .tensors import Stored, Tensor, key_of

MATRICES = ("weights_layer", "weights_iter", "weights_projection")

_OPTIONAL = ["src_iter", "src_iter_c", "dst_iter", "dst_iter_c"]
_OPTIONAL += ["weights_peephole", "weights_projection"]
_BYTES = ("u8", "s8")
_LONG_SUM_PRECISION = 0.02  # of millions of terms in f32
_FREE_ATTEMPTS = 2  # at data with no argument of a ReLU near its kink
_QUANTIZATION_STEPS = 3  # each state is rounded, and later steps take up its error


class RecurrentTrial:
    def __init__(self, case, api):
        self._case, self._rng = case, np.random.default_rng(case.get("seed", 0))
        self._api = api
        self._repeat = case.get("repeat", {"axes": {}, "times": 1})
        self._qparams = case.get("qparams")
        self._is_backward = case["pass"] == "backward"
        self.tensors = {name: Tensor(*each) for name, each in case["tensors"].items()}
        self._precision = precision_of(each.type for each in self.tensors.values())
        self._weight_scales = self._draw_weight_scales()

        forward_tensors = {k: each for k, each in self.tensors.items() if not k.startswith("diff_")}
        prop_kind = "forward_training" if self._is_backward else case["pass"]
        primitive = forward = self._describe(prop_kind, forward_tensors)
        if self._is_backward:
            own = {k: each for k, each in self.tensors.items() if k.startswith("diff_")}
            for name, layout in case["backward_weights"].items():
                own[name] = self.tensors[name]._replace(layout=layout)
            primitive = self._describe("backward", self.tensors | own, forward.pd)
        self.kernel = primitive.pd.impl_info_str()

        for attempt in itertools.count():
            self._values = {name: self._draw(name, attempt) for name in self.tensors}
            self._expected = self._compute()
            if self._expected:
                break
        self._stored, self._arguments, self._opaque = {}, {}, []
        self._add_bytes("workspace", forward.pd.workspace_desc())
        self.run = self._bind(forward, forward_tensors, None if self._is_backward else "dst")
        if self._is_backward:
            self.run()
            self.run = self._bind(primitive, own, "diff_src")

    def check(self):
        for name, estimate in self._expected.items():
            buffer = self._stored[name].buffer
            if name in self._shifted:  # which has left its own buffer
                estimate.check(buffer.read(), self.tensors[name].type, name)
            else:
                buffer.check(estimate, name)
        for name, each in self._opaque:
            each.check_margins(name)

    def _desc(self, name, tensor):
        dims = list(tensor.dims)
        if name in self._repeat["axes"]:
            dims[self._repeat["axes"][name]] *= self._repeat["times"]
        return tensor._replace(dims=dims).desc()

    def _describe(self, prop_kind, tensors, hint=None):
        descs = {f"{prefix}{name}": memory.desc() for name in _OPTIONAL for prefix in ("", "diff_")}
        descs |= {name: self._desc(name, each) for name, each in tensors.items()}
        found = {f"{name.replace('augru_', '')}_desc": each for name, each in descs.items()}
        options = self._case["options"]
        found |= options | {"direction": dnnl.rnn_direction[options["direction"]]}
        if "activation" in options:
            found["activation"] = dnnl.algorithm[options["activation"]]
        found |= {"prop_kind": dnnl.prop_kind[prop_kind], "attr": self._attribute()}
        if self._case.get("scratchpad"):
            found["attr"].set_scratchpad_mode(dnnl.scratchpad_mode.user)
        if hint:
            found["hint_fwd_pd"] = hint
        return self._api(f"{self._case['cell']}_{prop_kind.split('_')[0]}", found)

    def _draw_weight_scales(self):
        """The weights of the layer and of the iteration share theirs."""
        scales = {}
        for name, mask in (self._qparams or {}).get("masks", {}).items():
            dims = self.tensors[name].dims
            rows = max(dims[2], self.tensors["weights_iter"].dims[2])
            factors = self._rng.uniform(45, 90, dims[3:] if mask else [1]) * math.sqrt(rows)
            scales[name] = rounded(factors, "f32")
        return scales and scales | {"weights_iter": scales["weights_layer"]}

    def _attribute(self):
        attr = dnnl.primitive_attr()
        if self._qparams:
            attr.set_rnn_data_qparams(self._qparams["scale"], self._qparams["shift"])
            for name, mask in self._qparams["masks"].items():
                setter = f"set_rnn_{name.removesuffix('_layer')}_qparams"
                getattr(attr, setter)(mask, self._weight_scales[name].ravel().tolist())
        return attr

    def _draw(self, name, attempt):
        """What a tensor holds before the call. The weights keep the gates from saturating."""
        (type_name, dims, _), rng = self.tensors[name], self._rng
        if name in self._weight_scales:  # small and even, as sums saturate without VNNI
            return 2.0 * rng.integers(-30, 31, dims)
        values = rng.uniform(-1, 1, dims)
        avoids_kink = attempt >= _FREE_ATTEMPTS  # by a bias that outweighs the rest ever more
        if name in MATRICES:
            values *= (1 / attempt if avoids_kink else 1.3) / math.sqrt(dims[2])
        elif name == "bias" and avoids_kink:
            values = values / 2 + 2 * np.sign(values)
        elif name == "augru_attention":
            values = np.abs(values)
        elif type_name in _BYTES:
            values = values * self._qparams["scale"] + self._qparams["shift"]
        return rounded(values, type_name)

    def _real(self, name):
        values = self._values[name]
        if name in self._weight_scales:
            return values / self._weight_scales[name]
        if self.tensors[name].type in _BYTES:
            return (values - self._qparams["shift"]) / self._qparams["scale"]
        return values

    def _compute(self):
        """The estimates of the outputs, or None if rounding decides the side of a kink."""
        inputs = {
            name: torch.tensor(self._real(name), requires_grad=self._is_backward)
            for name in self.tensors
            if not name.startswith(("diff_", "dst_"))
        }
        ends = self._qparams and [
            (end - self._qparams["shift"]) / self._qparams["scale"]
            for end in limits(self.tensors["src_layer"].type)
        ]
        recurrence = Recurrence(self._case["cell"], self._case["options"], inputs, ends)
        outputs = {k: each for k, each in recurrence.outputs().items() if k in self.tensors}
        if not self._is_backward:
            return {name: self._result(name, each.numpy()) for name, each in outputs.items()}
        if recurrence.nearest_kink < 4 * self._precision:
            return None
        seeds = [torch.from_numpy(self._values[f"diff_{name}"]) for name in outputs]
        torch.autograd.backward(list(outputs.values()), seeds)
        return {f"diff_{k}": self._gradient(k, each.grad.numpy()) for k, each in inputs.items()}

    def _result(self, name, exact):
        if not self._qparams:
            return Estimate.of(exact, self._precision)
        scale, shift = self._qparams["scale"], self._qparams["shift"]
        is_sum = name == "dst_layer" and self._case["options"]["direction"].endswith("sum")
        steps = _QUANTIZATION_STEPS * (1 + is_sum)
        if self.tensors[name].type in _BYTES:
            return Estimate(exact * scale + shift, steps)
        return Estimate.of(exact, steps / scale)

    def _gradient(self, name, exact):
        if not name.startswith(("weights", "bias")):
            return Estimate.of(exact, self._precision)
        times = self._repeat["times"]
        precision = self._precision if times == 1 else _LONG_SUM_PRECISION
        return Estimate.of(self._values[f"diff_{name}"] + exact * times, precision)

    def _add_bytes(self, name, desc):
        self._arguments.pop(key_of(name), None)
        if not desc.is_zero():
            made = Bytes(desc.get_size(), self._case.get("shift", draw_shift(self._rng, "u8")))
            self._opaque.append((name, made))
            self._arguments[key_of(name)] = memory(desc, ENGINE, made.array.data)

    def _bind(self, primitive, tensors, output_stem):
        """Adds the tensors to those of the pass before. `output_stem` may work in place."""
        for name, tensor in tensors.items():
            desc = self._desc(name, tensor)
            if tensor.layout == "any":
                desc = primitive.pd.query_md(dnnl.query.exec_arg_md, key_of(name))
            self._arguments[key_of(name)] = self._store(name, desc)
        if self._case.get("scratchpad"):
            self._add_bytes("scratchpad", primitive.pd.scratchpad_desc())
        self._shifted = set()
        if output_stem and self._case.get("in_place"):
            input_stem = "src" if output_stem == "dst" else "diff_dst"
            for state in ("iter", "iter_c"):
                if f"{output_stem}_{state}" in tensors:
                    self._share(f"{input_stem}_{state}", f"{output_stem}_{state}")
        return primitive.bind(dict(self._arguments))

    def _store(self, name, desc):
        if name in self._weight_scales:
            return self._quantized_weights(name, desc)
        axis = self._repeat["axes"].get(name)
        repeat = None if axis is None else (axis, self._repeat["times"])
        shift = self._case.get("shift", "random")
        self._stored[name] = Stored(desc, self._values[name], self._rng, repeat, shift)
        return self._stored[name].memory

    def _quantized_weights(self, name, desc):
        type_name, layout = self._qparams["source"]
        values = self._values[name] if type_name == "s8" else self._real(name)
        plain = Tensor(type_name, values.shape, layout if values.ndim == 5 else "plain")
        source, made = Stored(plain.desc(), values, self._rng).memory, memory(desc, ENGINE)
        descs = {"src_desc": source.get_desc(), "dst_desc": desc, "attr": self._attribute()}
        self._api("reorder", descs).bind({key_of("src"): source, key_of("dst"): made})()
        return made

    def _share(self, source, target):
        if self._case["in_place"] != "shifted":
            self._stored[target] = self._stored[source]
            self._arguments[key_of(target)] = self._arguments[key_of(source)]
            return
        tensor, before = self.tensors[source], self._stored[source].buffer.bytes
        row = tensor.dims[-1] * item_bytes(tensor.type)
        both = np.concatenate([before, before[:row]])
        self._stored[target].buffer.bytes = both[row:]
        self._shifted.add(target)
        for name, part in (source, both[:-row]), (target, both[row:]):
            desc = self._arguments[key_of(name)].get_desc()
            self._arguments[key_of(name)] = memory(desc, ENGINE, part.data)

"""Runs a case of any primitive, and works out what it should give.

A case has a `pass` (a prop_kind), `tensors` by the names of their arguments, `options` by their
names in the C API, and perhaps these:

- `scales`, `zero_points`, `post_ops` and `fpmath`: see attributes.py.
- `in_place`: the result shares the memory of the first input.
- `late`: for each tensor, the dimensions that arrive only with the call.
- `repeat`: `times`, and for each tensor in `axes` the axis along which it is repeated so often.
- `precision`: of sums over the repeats, if it is better than usual.
- `needs_fast_kernel`: the case counts as declined if only a reference kernel takes it.
- `scratchpad`: the caller passes it, so that an overrun shows.
- `shift`: the bytes from a 64-byte boundary to each tensor, in place of a random number.
"""

import numpy as np
import torch

import dnnl
from dnnl import memory

from .apis import APIS, ENGINE
from .attributes import Attributes, primitive_attr
from .buffers import Bytes
from .enlarging import enlarged
from .estimates import Estimate, precision_of
from .number_types import random_values, rounded
from .runner import Declined
from .shrinking import simpler_primitives
from .tensors import SPARSE, Stored, Tensor, key_of, sparse_memory

_DESC_NAMES = {"src": "src0_desc", "src_1": "src1_desc", "src_2": "src2_desc", "mean": "stat_desc"}
_REFERENCE_REORDER = "reorder", "simple:any"


class Family:
    """One primitive. A subclass adds `name`, `draw(random)` and `compute(options, **inputs)`.

    `compute` takes float64 tensors of PyTorch, and gives the destination or a dict of outputs.
    Its options also have the destination's `dims`.
    """

    name = None
    scales_result = False  # the source's scale applies after the operation, and not before

    prefers_fast_kernels = True  # False where the usual kernel has "ref" in its name
    mixes_batch = False  # every result depends on sums over the batch
    simpler = staticmethod(simpler_primitives)

    def prepare(self, case, api):
        return Trial(self, case, APIS[api])

    def draw_large(self, random, size):
        while True:
            case = self.draw_to_enlarge(random)
            axes = self.free_axes(case)
            if axes:
                axis = random.choice(list(axes))
                if found := enlarged(case, size, axis, axes[axis]):
                    return found | {"needs_fast_kernel": True}

    def draw_to_enlarge(self, random):
        return self.draw(random)

    def free_axes(self, case):
        """The axes along which slices are independent, each with the tensors that lack it."""
        return dict.fromkeys(range(len(case["tensors"]["dst"][1])), ())

    def values(self, case, name, tensor, rng):
        """What a tensor holds before the call."""
        if name.startswith("condition") or name == "src_2":
            return rng.choice([0.0, 0.0, 1.0, 2.0, -1.0][: rng.integers(3, 6)], tensor.dims)
        return random_values(rng, tensor.dims, tensor.type)

    def sums_repeats(self, case):
        """Whether a forward result that is not repeated grows with the repeats."""
        return False

    def results(self, case):
        """The outputs of the forward pass."""
        return ["dst"]

    def saved(self, case):
        """The tensors of the forward pass that the backward pass reads."""
        return []

    def parameters(self, case, descs):
        """For making the descriptor, by their names in the C API."""
        found = dict(case.get("options", {}))
        if "alg_kind" in found:
            found["alg_kind"] = dnnl.algorithm[found["alg_kind"]]
        found |= {f"{name}_desc": desc for name, desc in descs.items()}
        found |= {_DESC_NAMES[name]: descs[name] for name in _DESC_NAMES if name in descs}
        sources = [desc for name, desc in descs.items() if name.startswith("source_")]
        return found | {"src_descs": sources, "n": len(sources)}

    def finish(self, trial, estimate):
        """Takes the estimate of the operation itself through the attributes."""
        estimate = trial.attributes.after_post_ops(estimate, trial.values, trial.precision)
        return trial.attributes.quantized("dst", estimate)


def without_axis(axes, axis):
    return {each: fixed for each, fixed in axes.items() if each != axis}


class Trial:
    def __init__(self, family, case, api):
        self._family, self.case = family, case
        self._rng = np.random.default_rng(case.get("seed", 0))
        self._repeat = case.get("repeat", {"axes": {}})
        self.tensors = {name: Tensor(*each) for name, each in case["tensors"].items()}
        self._descs = {name: self._whole(name).desc() for name in self.tensors}
        self.precision = precision_of(
            [*(t.type for t in self.tensors.values()), case.get("fpmath")]
        )
        self.attributes = Attributes(case, self.tensors, self._rng)

        prop_kind = case.get("pass", "forward_inference")
        is_backward = prop_kind.startswith("backward")
        primitive = self._describe(api, "forward_training" if is_backward else prop_kind)
        if is_backward:
            forward, primitive = primitive, self._describe(api, prop_kind, primitive.pd)
        self.kernel = primitive.pd.impl_info_str()
        is_reference = "ref" in self.kernel or (family.name, self.kernel) == _REFERENCE_REORDER
        if case.get("needs_fast_kernel") and is_reference:
            raise Declined("only a reference kernel takes it")

        self.values = {name: self._draw(name) for name in self.tensors}
        self._expected = self._compute(is_backward)
        self._stored, self._workspace, self._scratchpad = {}, {}, None
        forward_names = [name for name in self.tensors if not name.startswith("diff_")]
        if not is_backward:
            self.run = self._bind(primitive, forward_names)
            return
        if not forward.pd.workspace_desc().is_zero():
            self._bind(forward, forward_names)()
        names = [name for name in self.tensors if name.startswith("diff_")]
        self.run = self._bind(primitive, names + family.saved(case))

    def check(self):
        for name, estimate in self._expected.items():
            self._stored[name].buffer.check(estimate, name)
        if self._scratchpad:
            self._scratchpad.check_margins("scratchpad")

    def _whole(self, name):
        tensor = self.tensors[name]
        dims = list(tensor.dims)
        if name in self._repeat["axes"]:
            dims[self._repeat["axes"][name]] *= self._repeat["times"]
        return tensor._replace(dims=dims)

    def _describe(self, api, prop_kind, hint=None):
        descs = dict(self._descs)
        for name, late in self.case.get("late", {}).items():
            descs[name] = _with_late_dims(descs[name], late)
        parameters = self._family.parameters(self.case, descs)
        parameters["prop_kind"] = dnnl.prop_kind[prop_kind]
        try:
            parameters["attr"] = primitive_attr(self.case, descs)
        except dnnl.error as error:
            raise error if isinstance(error, ValueError) else Declined(str(error)) from None
        if self.case.get("scratchpad"):
            parameters["attr"].set_scratchpad_mode(dnnl.scratchpad_mode.user)
        if hint:
            parameters["hint_fwd_pd"] = hint
        stem = self._family.name
        names = f"{stem}_{prop_kind}", f"{stem}_{prop_kind.split('_')[0]}", stem
        return api(next(name for name in names if hasattr(dnnl, name)), parameters)

    def _draw(self, name):
        tensor = self.tensors[name]
        values = self._family.values(self.case, name, tensor, self._rng)
        return values * tensor.nonzeros() if tensor.layout in SPARSE else values

    def _compute(self, is_backward):
        """The estimates of the outputs."""
        family, case, values = self._family, self.case, self.values
        results = family.results(case)
        if case.get("in_place") and not is_backward:
            values["dst"] = next(iter(values.values()))
        inputs = {
            name: each if family.scales_result else self.attributes.dequantized(name, each)
            for name, each in values.items()
            if name not in results and not name.startswith(("diff_", "operand", "condition", "dw_"))
        }
        inputs = {name: torch.tensor(x, requires_grad=is_backward) for name, x in inputs.items()}
        options = case.get("options", {}) | {"dims": self.tensors[results[0]].dims}
        outputs = family.compute(options, **inputs)
        outputs = outputs if isinstance(outputs, dict) else {"dst": outputs}
        exact = {name: outputs[name].detach().double().numpy() for name in results}
        if is_backward:
            values |= {name: rounded(x, self.tensors[name].type) for name, x in exact.items()}
            return self._gradients(inputs, {name: outputs[name] for name in results})
        expected = {name: self._estimate(name, each) for name, each in exact.items()}
        if family.scales_result:
            scale = self.attributes.scale("src", 1)
            expected["dst"] = expected["dst"].through(lambda x: x * scale)
        return expected | {"dst": family.finish(self, expected["dst"])}

    def _gradients(self, inputs, outputs):
        sum(
            (each * torch.from_numpy(self.values[f"diff_{name}"])).sum()
            for name, each in outputs.items()
            if f"diff_{name}" in self.values
        ).backward()
        return {
            f"diff_{name}": self._estimate(f"diff_{name}", each.grad.numpy(), is_sum=True)
            for name, each in inputs.items()
            if f"diff_{name}" in self.tensors
        }

    def _estimate(self, name, exact, is_sum=False):
        axes = self._repeat["axes"]
        of_long_sum = max(self.precision, self._precision_of_repeats())
        if axes and name not in axes and (is_sum or self._family.sums_repeats(self.case)):
            return Estimate.of(exact * self._repeat["times"], of_long_sum)
        estimate = Estimate.of(exact, of_long_sum if self._family.mixes_batch else self.precision)
        if is_sum:  # its terms may cancel, as they do in the gradient of a bias
            return estimate.summed_in("f32", np.abs(self.values["diff_dst"]).sum() / exact.size)
        return estimate

    def _precision_of_repeats(self):
        """Repeated terms are rounded alike, so in f32 their errors do not cancel.

        Past 2^22 terms, `dnnl` sums in parts or in double precision.
        """
        if not self._repeat["axes"]:
            return 0
        return self.case.get("precision", 0.02)

    def _bind(self, primitive, names):
        pd, arguments = primitive.pd, dict(self.attributes.arguments)
        for name in names:
            arguments[key_of(name)] = self._store(pd, name)
        if self.case.get("in_place"):
            self._share(arguments, names)
        if not pd.workspace_desc().is_zero():
            key = dnnl.DNNL_ARG_WORKSPACE
            self._workspace = self._workspace or {key: memory(pd.workspace_desc(), ENGINE)}
        if size := pd.scratchpad_desc().get_size():
            self._scratchpad = Bytes(size, 0)
            given = memory(pd.scratchpad_desc(), ENGINE, self._scratchpad.array.data)
            arguments[dnnl.DNNL_ARG_SCRATCHPAD] = given
        self._arguments = arguments | self._workspace
        return primitive.bind(self._arguments)

    def _share(self, arguments, names):
        is_backward = "diff_dst" in names
        if not is_backward and "diff_dst" in self.tensors:
            return  # the forward pass that only fills the workspace
        source, target = ("diff_dst", "diff_src") if is_backward else (names[0], "dst")
        self._stored[target] = self._stored[source]
        arguments[key_of(target)] = arguments[key_of(source)]

    def _store(self, pd, name):
        tensor, desc, values = self.tensors[name], self._descs[name], self.values[name]
        if tensor.layout in ("csr", "coo"):
            return sparse_memory(tensor, values, self._rng)
        if tensor.layout in ("any", "packed"):
            desc = pd.query_md(dnnl.query.exec_arg_md, key_of(name))
            if desc.get_format_kind() == memory.format_kind.any:
                raise Declined(f"the primitive chooses no layout for {name}")
        axis = self._repeat["axes"].get(name)
        repeat = None if axis is None else (axis, self._repeat["times"])
        shift = self.case.get("shift", "random")
        self._stored[name] = Stored(desc, values, self._rng, repeat, shift)
        return self._stored[name].memory


def _with_late_dims(desc, late):
    """Every stride but the innermost arrives with the call too."""
    unknown = dnnl.DNNL_RUNTIME_DIM_VAL
    dims = [unknown if dim in late else size for dim, size in enumerate(desc.get_dims())]
    strides = desc.get_strides()
    if desc.get_dims()[-1] == 1:
        strides[-1] = 1  # as programs declare it, whatever stride the vector then has
    inner = max(range(len(dims)), key=lambda dim: (-strides[dim], dim))
    strides = [1 if dim == inner and step == 1 else unknown for dim, step in enumerate(strides)]
    return memory.desc(dims, desc.get_data_type(), strides)

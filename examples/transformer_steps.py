"""What sentence_embeddings.py and text_generation.py build their plans from."""

from typing import Any, Literal

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

import dnnl
from dnnl import DNNL_ARG_DST, DNNL_ARG_SRC, DNNL_ARG_SRC_1, DNNL_ARG_WEIGHTS, algorithm, memory

Array = NDArray[Any]
Precision = Literal["f32", "int8", "int4"]
PostOp = Literal["sum"] | tuple[algorithm, Array] | tuple[algorithm, float, float]

ENGINE = dnnl.engine(dnnl.engine.kind.cpu, 0)
INFERENCE = dnnl.prop_kind.forward_inference
SCALES = dnnl.DNNL_ARG_ATTR_SCALES
GROUP = 32  # so many int4 weights share a scale


def shared(array: Array) -> memory:
    return memory.from_array(array, ENGINE)


def zeros(*shape: int, dtype: Any = np.float32) -> Array:
    """In memory of oneDNN's, which is aligned as its kernels like it. NumPy's own is not."""
    return np.asarray(memory.copy_of(np.zeros(shape, dtype), ENGINE))


class Linear:
    """The weights of `x @ matrix + bias`, quantized and then packed as each kernel asks."""

    def __init__(self, matrix: Array, bias: Array | None, precision: Precision) -> None:
        self.precision, self.bias = precision, None if bias is None else bias[None]
        if precision == "int8":
            # Seven bits, as CPUs without VNNI add pairs of products in 16 bits.
            self.scales = np.abs(matrix).max(axis=0) / 63 + 1e-12
            matrix = np.round(matrix / self.scales).astype(np.int8)
        elif precision == "int4":
            groups = matrix.reshape(-1, GROUP, matrix.shape[1])
            largest = np.take_along_axis(groups, np.abs(groups).argmax(1)[:, None], axis=1)
            self.scales = largest[:, 0] / -8 + 1e-12
            steps = np.round(groups / self.scales[:, None]).clip(-8, 7)
            matrix = steps.reshape(matrix.shape).astype(ml_dtypes.int4)
        plain = memory.copy_of(matrix, ENGINE)  # which packs int4 two to a byte
        self.any = memory.desc(plain.shape, plain.get_desc().get_data_type(), memory.format_tag.any)
        self._layouts = {plain.get_desc(): plain}

    def packed(self, desc: memory.desc) -> memory:
        if desc not in self._layouts:
            self._layouts[desc] = next(iter(self._layouts.values())).to(desc)
        return self._layouts[desc]


class Steps:
    """Collects the steps of a plan. Each method takes arrays, whose bytes the plan then shares."""

    def __init__(self) -> None:
        self._steps: list[tuple[dnnl.primitive, dict[int, memory]]] = []
        self._scratch: dict[object, Array] = {}

    def plan(self) -> dnnl.plan:
        return dnnl.plan(dnnl.stream(ENGINE), self._steps)

    def copy(self, source: Array, target: Array) -> memory:
        """Gives the target's memory, so that `set_data_handle` can move it."""
        src, dst = shared(source), shared(target)
        self._steps.append((dnnl.reorder(src, dst), {DNNL_ARG_SRC: src, DNNL_ARG_DST: dst}))
        return dst

    def softmax(self, x: Array) -> None:
        data, how = shared(x), algorithm.softmax_accurate
        md = data.get_desc()
        pd = dnnl.softmax_forward.primitive_desc(ENGINE, INFERENCE, how, md, md, x.ndim - 1)
        self._steps.append((dnnl.softmax_forward(pd), {DNNL_ARG_SRC: data, DNNL_ARG_DST: data}))

    def normalize(
        self, x: Array, y: Array, epsilon: float, gain: Array, shift: Array | None
    ) -> None:
        """A layer norm, or with no shift an RMS norm."""
        args = {DNNL_ARG_SRC: shared(x), DNNL_ARG_DST: shared(y), dnnl.DNNL_ARG_SCALE: shared(gain)}
        flags = dnnl.normalization_flags
        if shift is not None:
            args[dnnl.DNNL_ARG_SHIFT] = shared(shift)
        kind = flags.use_scale | (flags.rms_norm if shift is None else flags.use_shift)
        md = args[DNNL_ARG_SRC].get_desc()
        pd = dnnl.layer_normalization_forward.primitive_desc(
            ENGINE, INFERENCE, md, md, epsilon, kind
        )
        self._steps.append((dnnl.layer_normalization_forward(pd), args))

    def matmul(self, a: Array, b: Array, y: Array, *then: PostOp) -> None:
        attr, args = _fused(then, a, y)
        args[DNNL_ARG_WEIGHTS] = shared(b)
        descs = (args[key].get_desc() for key in (DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST))
        self._steps.append(
            (dnnl.matmul(dnnl.matmul.primitive_desc(ENGINE, *descs, attr=attr)), args)
        )

    def linear(self, x: Array, layer: Linear, y: Array, *then: PostOp) -> None:
        attr, args = _fused(then, x, y)
        if layer.precision == "int8":
            data, row_scales = self._quantized(x)
            args |= {DNNL_ARG_SRC: shared(data), SCALES | DNNL_ARG_SRC: shared(row_scales)}
            args[dnnl.DNNL_ARG_ATTR_ZERO_POINTS | DNNL_ARG_SRC] = shared(np.array([128], np.int32))
            # A mask of 0b01 means the same as these groups, but falls to a reference kernel.
            attr.set_scales(DNNL_ARG_SRC, 0b11, [1, x.shape[1]])
            attr.set_zero_points_mask(DNNL_ARG_SRC, 0)
            attr.set_scales_mask(DNNL_ARG_WEIGHTS, 0b10)
        elif layer.precision == "int4":
            attr.set_scales(DNNL_ARG_WEIGHTS, 0b11, [GROUP, 1])
            attr.set_fpmath_mode(dnnl.fpmath_mode.strict, True)  # convert the weights to f32
        if layer.precision != "f32":
            args[SCALES | DNNL_ARG_WEIGHTS] = shared(layer.scales)
        bias_desc = memory.desc()
        if layer.bias is not None:
            args[dnnl.DNNL_ARG_BIAS] = shared(layer.bias)
            bias_desc = args[dnnl.DNNL_ARG_BIAS].get_desc()
        descs = args[DNNL_ARG_SRC].get_desc(), layer.any, bias_desc, args[DNNL_ARG_DST].get_desc()
        pd = dnnl.matmul.primitive_desc(ENGINE, *descs, attr)
        args[DNNL_ARG_WEIGHTS] = layer.packed(pd.weights_desc())
        self._steps.append((dnnl.matmul(pd), args))

    def _quantized(self, x: Array) -> tuple[Array, Array]:
        """Each row as u8 with a scale of its own, found anew at each run."""
        if x.shape not in self._scratch:
            self._scratch[x.shape] = zeros(*x.shape, dtype=np.uint8)
        top, scales, result = zeros(len(x), 1), zeros(len(x), 1), self._scratch[x.shape]
        negate, to_step = (
            (algorithm.eltwise_linear, -1, 0),
            (algorithm.eltwise_linear, 1 / 127, 1e-12),
        )
        self._reduce(x, algorithm.reduction_max, top)
        self._reduce(
            x, algorithm.reduction_min, scales, negate, (algorithm.binary_max, top), to_step
        )
        attr, args = _fused([(algorithm.eltwise_linear, 1, 128)], x, result)
        args[DNNL_ARG_SRC_1] = shared(scales)
        descs = (args[key].get_desc() for key in (DNNL_ARG_SRC, DNNL_ARG_SRC_1, DNNL_ARG_DST))
        pd = dnnl.binary.primitive_desc(ENGINE, algorithm.binary_div, *descs, attr)
        self._steps.append((dnnl.binary(pd), args))
        return result, scales

    def _reduce(self, x: Array, how: algorithm, y: Array, *then: PostOp) -> None:
        attr, args = _fused(then, x, y)
        descs = args[DNNL_ARG_SRC].get_desc(), args[DNNL_ARG_DST].get_desc()
        pd = dnnl.reduction.primitive_desc(ENGINE, how, *descs, 0.0, 0.0, attr)
        self._steps.append((dnnl.reduction(pd), args))


def _fused(then: Any, x: Array, y: Array) -> tuple[dnnl.primitive_attr, dict[int, memory]]:
    """An attribute with these post-ops, and the arguments of a step from `x` to `y`."""
    ops, args = dnnl.post_ops(), {DNNL_ARG_SRC: shared(x), DNNL_ARG_DST: shared(y)}
    for index, each in enumerate(then):
        if each == "sum":
            ops.append_sum()  # adds what `y` held before
        elif len(each) == 3:
            ops.append_eltwise(*each)
        else:
            operand = shared(each[1])
            ops.append_binary(each[0], operand.get_desc())
            args[dnnl.DNNL_ARG_ATTR_MULTIPLE_POST_OP(index) | DNNL_ARG_SRC_1] = operand
    attr = dnnl.primitive_attr()
    attr.set_post_ops(ops)
    return attr, args

"""What sentence_embeddings.py and text_generation.py build their plans from."""

import math
from typing import Any, Literal

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

import dnnl
from dnnl import DNNL_ARG_DST, DNNL_ARG_SRC, DNNL_ARG_SRC_1, DNNL_ARG_WEIGHTS, algorithm, memory

Array = NDArray[Any]
Precision = Literal["f32", "int8", "int8-weights", "int4-weights"]  # "int8" has int8 data too
PostOp = Literal["sum"] | tuple[algorithm, Array] | tuple[algorithm, float, float]

ENGINE = dnnl.engine(dnnl.engine.kind.cpu, 0)
INFERENCE = dnnl.prop_kind.forward_inference
WEIGHT_SCALES = dnnl.DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS
ZERO = 128  # the byte that stands for 0 in quantized data
GROUP = 32  # so many int4 weights share a scale
_POOLS: dict[object, Array] = {}


def shared(array: Array) -> memory:
    return memory.from_array(array, ENGINE)


def zeros(*shape: int, dtype: Any = np.float32) -> Array:
    """In memory of oneDNN's, which is aligned as its kernels like it. NumPy's own is not."""
    return np.asarray(memory.copy_of(np.zeros(shape, dtype), ENGINE))


class Linear:
    """The weights of `x @ matrix + bias`, quantized and then packed as each kernel asks."""

    def __init__(self, matrix: Array, bias: Array | None, precision: Precision) -> None:
        self.precision, self.bias = precision, bias
        if precision == "int4-weights":
            groups = matrix.reshape(-1, GROUP, matrix.shape[1])
            largest = np.take_along_axis(groups, np.abs(groups).argmax(1)[:, None], axis=1)
            self.scales = largest[:, 0] / -8 + 1e-12
            steps = np.round(groups / self.scales[:, None]).clip(-8, 7)
            matrix = steps.reshape(matrix.shape).astype(ml_dtypes.int4)
        elif precision != "f32":
            # With int8 data only seven bits, as CPUs without VNNI add pairs of products in 16 bits.
            self.scales = np.abs(matrix).max(axis=0) / (63 if precision == "int8" else 127) + 1e-12
            matrix = np.round(matrix / self.scales).astype(np.int8)
        if precision in ("f32", "int8"):
            matrix = matrix.T[..., None]  # the kernel of a convolution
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
        attr, args, src, dst = _fused(a, y, then)
        weights = args[DNNL_ARG_WEIGHTS] = shared(b)
        pd = dnnl.matmul.primitive_desc(ENGINE, src, weights.get_desc(), dst, attr=attr)
        self._steps.append((dnnl.matmul(pd), args))

    def linear(self, x: Array, layer: Linear, y: Array, *then: PostOp) -> None:
        bias = [] if layer.bias is None else [(algorithm.binary_add, layer.bias[None])]
        if layer.precision == "f32":
            self._convolve(x, layer, layer.bias, y, *then)
        elif layer.precision == "int8":
            # A scale for each row is a step of its own: fused, it can cost the fast kernel.
            (data, row_scales), sums = self._quantized(x), _temporary(y.shape, np.float32)
            self._convolve(data, layer, None, sums)
            self._binary(sums, algorithm.binary_mul, row_scales, y, *bias, *then)
        else:
            attr, args, src, dst = _fused(x, y, [*bias, *then])
            if layer.precision == "int4-weights":
                attr.set_scales(DNNL_ARG_WEIGHTS, 0b11, [GROUP, 1])
            else:
                attr.set_scales_mask(DNNL_ARG_WEIGHTS, 0b10)
            attr.set_fpmath_mode(dnnl.fpmath_mode.strict, True)  # convert the weights to f32
            pd = dnnl.matmul.primitive_desc(ENGINE, src, layer.any, dst, attr=attr)
            args[DNNL_ARG_WEIGHTS] = layer.packed(pd.weights_desc())
            self._steps.append((dnnl.matmul(pd), args | {WEIGHT_SCALES: shared(layer.scales)}))

    def _convolve(self, x: Array, layer: Linear, bias: Array | None, y: Array, *then: Any) -> None:
        """The product as a convolution of width 1, whose kernels are faster on many CPUs."""

        def as_pixels(rows: Array) -> Array:
            return rows[None].swapaxes(1, 2)

        then = tuple((each[0], as_pixels(each[1])) if len(each) == 2 else each for each in then)
        attr, args, src, dst = _fused(as_pixels(x), as_pixels(y), then)
        if layer.precision == "int8":
            attr.set_scales_mask(DNNL_ARG_WEIGHTS, 0b1)
            attr.set_zero_points_mask(DNNL_ARG_SRC, 0)
            args[WEIGHT_SCALES] = shared(layer.scales)
            args[dnnl.DNNL_ARG_ATTR_ZERO_POINTS | DNNL_ARG_SRC] = shared(np.array([ZERO], np.int32))
        if bias is not None:
            args[dnnl.DNNL_ARG_BIAS] = shared(bias)
        bias_desc = memory.desc() if bias is None else args[dnnl.DNNL_ARG_BIAS].get_desc()
        pd = dnnl.convolution_forward.primitive_desc(
            ENGINE, INFERENCE, algorithm.convolution_direct,
            src, layer.any, bias_desc, dst, [1], [0], [0], attr,
        )  # fmt: skip
        args[DNNL_ARG_WEIGHTS] = layer.packed(pd.weights_desc())
        self._steps.append((dnnl.convolution_forward(pd), args))

    def _quantized(self, x: Array) -> tuple[Array, Array]:
        """Each row as u8 with a scale of its own, found anew at each run."""
        top, scales, result = zeros(len(x), 1), zeros(len(x), 1), _temporary(x.shape, np.uint8)
        linear, larger = algorithm.eltwise_linear, (algorithm.binary_max, top)
        self._reduce(x, algorithm.reduction_max, top)
        self._reduce(
            x, algorithm.reduction_min, scales, (linear, -1, 0), larger, (linear, 1 / 127, 1e-12)
        )
        self._binary(x, algorithm.binary_div, scales, result, (linear, 1, ZERO))
        return result, scales

    def _reduce(self, x: Array, how: algorithm, y: Array, *then: PostOp) -> None:
        attr, args, src, dst = _fused(x, y, then)
        pd = dnnl.reduction.primitive_desc(ENGINE, how, src, dst, 0.0, 0.0, attr)
        self._steps.append((dnnl.reduction(pd), args))

    def _binary(self, a: Array, how: algorithm, b: Array, y: Array, *then: PostOp) -> None:
        attr, args, src, dst = _fused(a, y, then)
        second = args[DNNL_ARG_SRC_1] = shared(b)
        pd = dnnl.binary.primitive_desc(ENGINE, how, src, second.get_desc(), dst, attr)
        self._steps.append((dnnl.binary(pd), args))


def _temporary(shape: tuple[int, ...], dtype: Any) -> Array:
    """Steps run one after another, so all plans share these bytes, which then stay in the cache."""
    size = math.prod(shape)
    if len(_POOLS.get(dtype, ())) < size:
        _POOLS[dtype] = zeros(2 * size, dtype=dtype)
    return _POOLS[dtype][:size].reshape(shape)


def _fused(
    x: Array, y: Array, then: Any
) -> tuple[dnnl.primitive_attr, dict[int, memory], memory.desc, memory.desc]:
    """For a step from `x` to `y`: an attribute with these post-ops, arguments and descriptors."""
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
    return attr, args, args[DNNL_ARG_SRC].get_desc(), args[DNNL_ARG_DST].get_desc()

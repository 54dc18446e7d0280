"""A quantized matrix product: 8-bit inputs, with scales and a zero point, and an f32 result."""

import numpy as np

import dnnl

engine = dnnl.engine(dnnl.engine.kind.cpu, 0)

rng = np.random.default_rng(0)
x = rng.uniform(-1, 3, (8, 64))
w = rng.standard_normal((64, 16))

# Activations: x = scale * (q - zero_point), with one scale for the whole tensor.
x_scale = np.array([np.ptp(x) / 255], np.float32)
x_zero = np.round(-x.min() / x_scale).astype(np.int32)
x_q = np.clip(np.round(x / x_scale) + x_zero, 0, 255).astype(np.uint8)

# Weights: a scale for each column. Seven bits, as CPUs without VNNI add pairs in 16 bits.
w_scales = (np.abs(w).max(axis=0) / 63).astype(np.float32)
w_q = np.round(w / w_scales).astype(np.int8)

# A mask has a bit for each dimension along which the values differ. They come at run time.
attr = dnnl.primitive_attr()
attr.set_scales_mask(dnnl.DNNL_ARG_SRC, 0)
attr.set_zero_points_mask(dnnl.DNNL_ARG_SRC, 0)
attr.set_scales_mask(dnnl.DNNL_ARG_WEIGHTS, 1 << 1)

y = np.zeros((8, 16), np.float32)
arrays = {
    dnnl.DNNL_ARG_SRC: x_q,
    dnnl.DNNL_ARG_WEIGHTS: w_q,
    dnnl.DNNL_ARG_DST: y,
    dnnl.DNNL_ARG_ATTR_SCALES | dnnl.DNNL_ARG_SRC: x_scale,
    dnnl.DNNL_ARG_ATTR_ZERO_POINTS | dnnl.DNNL_ARG_SRC: x_zero,
    dnnl.DNNL_ARG_ATTR_SCALES | dnnl.DNNL_ARG_WEIGHTS: w_scales,
}
arguments = {index: dnnl.memory.from_array(array, engine) for index, array in arrays.items()}

pd = dnnl.matmul.primitive_desc(
    engine,
    arguments[dnnl.DNNL_ARG_SRC].get_desc(),
    arguments[dnnl.DNNL_ARG_WEIGHTS].get_desc(),
    arguments[dnnl.DNNL_ARG_DST].get_desc(),
    attr,
)
with dnnl.stream(engine) as stream:
    dnnl.matmul(pd).execute(stream, arguments)
    stream.wait()

np.testing.assert_allclose(y, (x_scale * (x_q - x_zero)) @ (w_q * w_scales), atol=1e-4)
error = np.linalg.norm(y - x @ w) / np.linalg.norm(x @ w)
assert error < 0.02
print(f"int8 by {pd.impl_info_str()} is within {error:.1%} of the unquantized product")

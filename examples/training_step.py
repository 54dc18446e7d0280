"""One step of gradient descent on a dense layer with tanh: forward, backward, update."""

import numpy as np
from numpy.typing import NDArray

import dnnl

engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
stream = dnnl.stream(engine)

rng = np.random.default_rng(0)
x = rng.standard_normal((32, 8), dtype=np.float32)
target = rng.uniform(-1, 1, (32, 4)).astype(np.float32)
weights = rng.uniform(-0.5, 0.5, (4, 8)).astype(np.float32)
bias = np.zeros(4, np.float32)
z, y, dz, dy = (np.zeros_like(target) for _ in range(4))
d_weights, d_bias = np.zeros_like(weights), np.zeros_like(bias)


def shared(array: NDArray[np.float32]) -> dnnl.memory:
    return dnnl.memory.from_array(array, engine)


x_md, w_md, b_md, y_md = (shared(array).get_desc() for array in (x, weights, bias, y))
training, tanh = dnnl.prop_kind.forward_training, dnnl.algorithm.eltwise_tanh

# A backward descriptor takes the forward one as a hint, so that the two agree.
dense = dnnl.inner_product_forward.primitive_desc(engine, training, x_md, w_md, b_md, y_md)
squash = dnnl.eltwise_forward.primitive_desc(engine, training, tanh, y_md, y_md)
d_squash = dnnl.eltwise_backward.primitive_desc(engine, tanh, y_md, y_md, y_md, squash)
d_dense = dnnl.inner_product_backward_weights.primitive_desc(engine, x_md, w_md, b_md, y_md, dense)

dense_arguments = {
    dnnl.DNNL_ARG_SRC: shared(x),
    dnnl.DNNL_ARG_WEIGHTS: shared(weights),
    dnnl.DNNL_ARG_BIAS: shared(bias),
    dnnl.DNNL_ARG_DST: shared(z),
}
squash_arguments = {dnnl.DNNL_ARG_SRC: shared(z), dnnl.DNNL_ARG_DST: shared(y)}
d_squash_arguments = {
    dnnl.DNNL_ARG_SRC: shared(z),
    dnnl.DNNL_ARG_DIFF_DST: shared(dy),
    dnnl.DNNL_ARG_DIFF_SRC: shared(dz),
}
d_dense_arguments = {
    dnnl.DNNL_ARG_SRC: shared(x),
    dnnl.DNNL_ARG_DIFF_DST: shared(dz),
    dnnl.DNNL_ARG_DIFF_WEIGHTS: shared(d_weights),
    dnnl.DNNL_ARG_DIFF_BIAS: shared(d_bias),
}

# A plan is checked once. Each run sees what the arrays hold by then.
forward = dnnl.plan(
    stream,
    [
        (dnnl.inner_product_forward(dense), dense_arguments),
        (dnnl.eltwise_forward(squash), squash_arguments),
    ],
)
backward = dnnl.plan(
    stream,
    [
        (dnnl.eltwise_backward(d_squash), d_squash_arguments),
        (dnnl.inner_product_backward_weights(d_dense), d_dense_arguments),
    ],
)


def loss() -> float:
    forward.run()
    return float(np.mean((y - target) ** 2))


before = loss()
dy[:] = 2 * (y - target) / y.size
backward.run()

expected_dz = dy * (1 - np.tanh(x @ weights.T + bias) ** 2)
np.testing.assert_allclose(d_weights, expected_dz.T @ x, atol=1e-5)
np.testing.assert_allclose(d_bias, expected_dz.sum(axis=0), atol=1e-5)

weights -= 0.5 * d_weights
bias -= 0.5 * d_bias
after = loss()
assert after < before
print(f"the gradients match NumPy, and the loss fell from {before:.3f} to {after:.3f}")

"""An LSTM layer over a whole sequence, in one primitive."""

import numpy as np

import dnnl

STEPS, BATCH, INPUTS, HIDDEN = 5, 3, 8, 16

engine = dnnl.engine(dnnl.engine.kind.cpu, 0)

# Weights are (layers, directions, inputs, gates, outputs), and the gates are i, f, c, o.
rng = np.random.default_rng(0)
x = rng.standard_normal((STEPS, BATCH, INPUTS), dtype=np.float32)
w_input = rng.uniform(-0.5, 0.5, (1, 1, INPUTS, 4, HIDDEN)).astype(np.float32)
w_state = rng.uniform(-0.5, 0.5, (1, 1, HIDDEN, 4, HIDDEN)).astype(np.float32)
bias = rng.uniform(-0.5, 0.5, (1, 1, 4, HIDDEN)).astype(np.float32)
y = np.zeros((STEPS, BATCH, HIDDEN), np.float32)

f32, tag = dnnl.memory.data_type.f32, dnnl.memory.format_tag
absent = dnnl.memory.desc()  # the state starts at zero, and its last value is not wanted
pd = dnnl.lstm_forward.primitive_desc(
    engine,
    dnnl.prop_kind.forward_inference,
    dnnl.rnn_direction.unidirectional_left2right,
    src_layer_desc=dnnl.memory.desc(x.shape, f32, tag.tnc),
    src_iter_desc=absent,
    src_iter_c_desc=absent,
    weights_layer_desc=dnnl.memory.desc(w_input.shape, f32, tag.any),
    weights_iter_desc=dnnl.memory.desc(w_state.shape, f32, tag.any),
    bias_desc=dnnl.memory.desc(bias.shape, f32, tag.ldgo),
    dst_layer_desc=dnnl.memory.desc(y.shape, f32, tag.tnc),
    dst_iter_desc=absent,
    dst_iter_c_desc=absent,
)

from_array = dnnl.memory.from_array
arguments = {
    dnnl.DNNL_ARG_SRC_LAYER: from_array(x, engine),
    dnnl.DNNL_ARG_WEIGHTS_LAYER: from_array(w_input, engine).to(pd.weights_layer_desc()),
    dnnl.DNNL_ARG_WEIGHTS_ITER: from_array(w_state, engine).to(pd.weights_iter_desc()),
    dnnl.DNNL_ARG_BIAS: from_array(bias, engine),
    dnnl.DNNL_ARG_DST_LAYER: from_array(y, engine),
}
with dnnl.stream(engine) as stream:
    dnnl.lstm_forward(pd).execute(stream, arguments)
    stream.wait()

h, c = np.zeros((BATCH, HIDDEN)), np.zeros((BATCH, HIDDEN))
for step in range(STEPS):
    gates = np.tensordot(x[step], w_input[0, 0], 1) + np.tensordot(h, w_state[0, 0], 1) + bias[0, 0]
    sigmoid = 1 / (1 + np.exp(-gates))
    c = sigmoid[:, 1] * c + sigmoid[:, 0] * np.tanh(gates[:, 2])
    h = sigmoid[:, 3] * np.tanh(c)
    np.testing.assert_allclose(y[step], h, atol=1e-5)
print(f"{STEPS} steps of an LSTM by {pd.impl_info_str()} match NumPy")

"""A convolution with a fused ReLU, in the layouts that oneDNN finds fastest."""

import numpy as np

import dnnl

engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
stream = dnnl.stream(engine)

rng = np.random.default_rng(0)
images = rng.standard_normal((2, 16, 14, 14), dtype=np.float32)
filters = rng.standard_normal((32, 16, 3, 3), dtype=np.float32)
bias = rng.standard_normal(32, dtype=np.float32)


def any_layout(*dims: int) -> dnnl.memory.desc:
    return dnnl.memory.desc(dims, dnnl.memory.data_type.f32, dnnl.memory.format_tag.any)


def reordered(memory: dnnl.memory, wanted: dnnl.memory.desc) -> dnnl.memory:
    """What `memory.to(wanted)` does, spelled out, and with no copy where none is needed."""
    if memory.get_desc() == wanted:
        return memory
    result = dnnl.memory(wanted, engine)
    dnnl.reorder(memory, result).execute(stream, memory, result)
    return result


post_ops = dnnl.post_ops()
post_ops.append_eltwise(dnnl.algorithm.eltwise_relu, alpha=0.0, beta=0.0)
attr = dnnl.primitive_attr()
attr.set_post_ops(post_ops)

pd = dnnl.convolution_forward.primitive_desc(
    engine,
    dnnl.prop_kind.forward_inference,
    dnnl.algorithm.convolution_direct,
    src_desc=any_layout(*images.shape),
    weights_desc=any_layout(*filters.shape),
    bias_desc=any_layout(*bias.shape),
    dst_desc=any_layout(2, 32, 14, 14),
    strides=[1, 1],
    padding_l=[1, 1],
    padding_r=[1, 1],
    attr=attr,
)

# The descriptor has now chosen the layouts. In a network, reorder the weights only once.
dst = dnnl.memory(pd.dst_desc(), engine)
arguments = {
    dnnl.DNNL_ARG_SRC: reordered(dnnl.memory.from_array(images, engine), pd.src_desc()),
    dnnl.DNNL_ARG_WEIGHTS: reordered(dnnl.memory.from_array(filters, engine), pd.weights_desc()),
    dnnl.DNNL_ARG_BIAS: reordered(dnnl.memory.from_array(bias, engine), pd.bias_desc()),
    dnnl.DNNL_ARG_DST: dst,
}
dnnl.convolution_forward(pd).execute(stream, arguments)
stream.wait()

padded = np.pad(images, [(0, 0), (0, 0), (1, 1), (1, 1)])
windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(2, 3))
expected = np.maximum(np.einsum("nchwyx,ocyx->nohw", windows, filters) + bias[:, None, None], 0)
np.testing.assert_allclose(np.asarray(dst), expected, atol=1e-3)
print(f"convolution and ReLU by {pd.impl_info_str()} match NumPy")

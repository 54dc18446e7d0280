"""Runs a PyTorch layer with oneDNN. Input, weights and result cross without a copy."""

import torch

import dnnl

torch.manual_seed(0)
layer = torch.nn.Linear(64, 32)
batch = torch.randn(8, 64)

engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
stream = dnnl.stream(engine)

# The descriptors come from the tensors, strides included, so a transpose costs nothing.
src = dnnl.memory.from_array(batch, engine)
weights = dnnl.memory.from_array(layer.weight.detach().T, engine)
bias = dnnl.memory.from_array(layer.bias.detach()[None], engine)
dst_desc = dnnl.memory.desc([8, 32], dnnl.memory.data_type.f32, dnnl.memory.format_tag.ab)
dst = dnnl.memory(dst_desc, engine)

matmul = dnnl.matmul(
    dnnl.matmul.primitive_desc(
        engine, src.get_desc(), weights.get_desc(), bias.get_desc(), dst_desc
    )
)
args = {
    dnnl.DNNL_ARG_SRC: src,
    dnnl.DNNL_ARG_WEIGHTS: weights,
    dnnl.DNNL_ARG_BIAS: bias,
    dnnl.DNNL_ARG_DST: dst,
}
result = torch.from_dlpack(dst)  # a view: each run below changes it

with torch.no_grad():
    for step in range(3):
        # oneDNN sees whatever PyTorch writes in place, as an optimizer does.
        batch.normal_()
        layer.weight.mul_(0.9)
        matmul.execute(stream, args)
        stream.wait()
        torch.testing.assert_close(result, layer(batch))
        print(f"step {step}: oneDNN matches PyTorch")

"""The five steps of every oneDNN program, on a ReLU."""

import numpy as np

import dnnl

# 1. An engine is a device, and a stream is a queue of work on it.
engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
stream = dnnl.stream(engine)

# 2. A memory is bytes with a descriptor. This one shares the array's bytes.
image = np.linspace(-1, 1, 24, dtype=np.float32).reshape(2, 3, 4)
src = dnnl.memory.from_array(image, engine)

# 3. A primitive descriptor picks an implementation for these shapes and this CPU.
pd = dnnl.eltwise_forward.primitive_desc(
    engine,
    dnnl.prop_kind.forward_inference,
    dnnl.algorithm.eltwise_relu,
    src.get_desc(),
    src.get_desc(),
)
dst = dnnl.memory(pd.dst_desc(), engine)

# 4. A primitive is compiled code: make it once and run it often.
relu = dnnl.eltwise_forward(pd)

# 5. Run it, and wait before reading.
relu.execute(stream, {dnnl.DNNL_ARG_SRC: src, dnnl.DNNL_ARG_DST: dst})
stream.wait()

np.testing.assert_array_equal(np.asarray(dst), np.maximum(image, 0))
print(f"ReLU by {pd.impl_info_str()} matches NumPy")

"""One tensor in three layouts: its dimensions stay, and its bytes move."""

import numpy as np

import dnnl

tag = dnnl.memory.format_tag
engine = dnnl.engine(dnnl.engine.kind.cpu, 0)

values = np.arange(24, dtype=np.float32).reshape(1, 2, 3, 4)  # batch, channels, height, width
plain = dnnl.memory.from_array(values, engine)


def layout(format_tag: dnnl.memory.format_tag) -> dnnl.memory.desc:
    return dnnl.memory.desc(values.shape, dnnl.memory.data_type.f32, format_tag)


# An array in C order is nchw, and the memory shares its bytes.
assert plain.get_desc() == layout(tag.nchw)
assert np.shares_memory(np.asarray(plain), values)

# In nhwc, the channels of one pixel are neighbours. NumPy shows that as strides.
storage = np.zeros(24, np.float32)
channels_last = dnnl.memory(layout(tag.nhwc), engine, storage)
with dnnl.stream(engine) as stream:
    dnnl.reorder(plain, channels_last).execute(stream, plain, channels_last)
    stream.wait()
assert storage[:4].tolist() == [0, 12, 1, 13]
assert channels_last.get_desc().get_strides() == [24, 1, 8, 2]
np.testing.assert_array_equal(np.asarray(channels_last), values)

# nChw8c stores channels in blocks of 8, one vector register each, so 2 are padded to 8.
# No strides describe that: NumPy gets a read-only copy in logical order.
blocked = plain.to(layout(tag.nChw8c))
assert blocked.get_desc().get_padded_dims() == [1, 8, 3, 4]
assert not np.asarray(blocked).flags.writeable
np.testing.assert_array_equal(np.asarray(blocked), values)

for name, memory in {"nchw": plain, "nhwc": channels_last, "nChw8c": blocked}.items():
    print(f"{name}: {memory.get_desc().get_size()} bytes")

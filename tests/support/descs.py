"""Short ways to make memory descriptors, and the constants that most tests need."""

import dnnl
from dnnl import memory

data_type, format_tag = memory.data_type, memory.format_tag
F32, S32 = data_type.f32, data_type.s32
LATE = dnnl.DNNL_RUNTIME_DIM_VAL
OPERAND = dnnl.DNNL_ARG_ATTR_MULTIPLE_POST_OP(0) | dnnl.DNNL_ARG_SRC_1  # of a first, binary post-op
TRAINING, INFERENCE = dnnl.prop_kind.forward_training, dnnl.prop_kind.forward_inference


def desc(dims, tag="any", of="f32"):
    """`tag` is a format tag's name, or strides."""
    return memory.desc(dims, data_type[of], format_tag[tag] if isinstance(tag, str) else tag)


def plain(dims, of=F32):
    """A row-major descriptor."""
    return memory.desc(dims, of, format_tag["abcdef"[: len(dims)]])


def chosen(dims, of=F32):
    """A descriptor that leaves the layout to the primitive."""
    return memory.desc(dims, of, format_tag.any)

"""The tensors of a case: each is a type, dimensions and a layout, and becomes a memory."""

import math
from typing import NamedTuple

import numpy as np
from support.layouts import make_desc

import dnnl
from dnnl import memory

from .apis import ENGINE
from .buffers import Buffer, draw_shift
from .runner import Declined

SPARSE = ("csr", "coo", "packed")


class Tensor(NamedTuple):
    type: str
    dims: list
    layout: str | list = "plain"

    def nonzeros(self):
        """Where a sparse tensor has entries. Some rows have none."""
        rng = np.random.default_rng(self.dims)
        return rng.random(self.dims) < rng.uniform(-0.1, 0.8, (*self.dims[:-1], 1))

    def desc(self):
        try:
            if self.layout not in SPARSE:
                return make_desc(self.dims, self.type, self.layout)
            head = self.dims, memory.data_type[self.type], int(self.nonzeros().sum())
            index_types = [memory.data_type.s32] * {"csr": 2, "coo": 1, "packed": 0}[self.layout]
            return getattr(memory.desc, self.layout)(*head, *index_types)
        except dnnl.error as error:
            raise Declined(str(error)) from None


def key_of(name):
    """Besides oneDNN's names, `source_N` is of a concat or sum, and the others of post-op N."""
    stem, _, index = name.rpartition("_")
    if stem == "source":
        return dnnl.DNNL_ARG_MULTIPLE_SRC + int(index)
    if inner := {"operand": "SRC_1", "condition": "SRC_2", "slopes": "WEIGHTS"}.get(stem):
        return dnnl.DNNL_ARG_ATTR_MULTIPLE_POST_OP(int(index)) | getattr(dnnl, f"DNNL_ARG_{inner}")
    if name.startswith("dw_"):
        return dnnl.DNNL_ARG_ATTR_POST_OP_DW | key_of(name.removeprefix("dw_"))
    return getattr(dnnl, f"DNNL_ARG_{name.upper()}")


def _is_opaque(desc):
    """Whether only a reorder can fill it, as with int8 weights that carry their sums."""
    if desc.get_format_kind() != memory.format_kind.blocked:
        return True
    if desc.get_data_type().name != "s8" or desc.get_submemory_offset():
        return False
    outer = desc.get_padded_dims()
    for dim, size in zip(desc.get_inner_idxs(), desc.get_inner_blks(), strict=True):
        outer[dim] //= size
    spans = [size * step for size, step in zip(outer, desc.get_strides(), strict=True)]
    return desc.get_size() > max(*spans, math.prod(desc.get_inner_blks()))


class Stored:
    """A memory with these values, at a random address unless `shift` says where."""

    def __init__(self, desc, values, rng, repeat=None, shift="random"):
        type_name = desc.get_data_type().name
        if _is_opaque(desc):
            plain = Stored(make_desc(desc.get_dims(), type_name, "plain"), values, rng)
            self.memory = plain.memory.to(desc)
            return
        self.buffer = Buffer(
            type_name,
            desc.get_dims(),
            desc.get_strides(),
            draw_shift(rng, type_name) if shift == "random" else shift,
            list(zip(desc.get_inner_idxs(), desc.get_inner_blks(), strict=True)),
            desc.get_submemory_offset(),
            repeat=repeat,
        )
        self.buffer.write(values)
        self.memory = memory(desc, ENGINE, self.buffer.bytes.data)


def flat(values, type_name, rng):
    """A table of values, as programs pass scales."""
    return Stored(make_desc([values.size], type_name, "plain"), values.ravel(), rng)


def sparse_memory(tensor, values, rng):
    rows, columns = np.nonzero(tensor.nonzeros())
    if tensor.layout == "csr":
        indices = columns, np.searchsorted(rows, np.arange(tensor.dims[0] + 1))
    else:
        indices = rows, columns
    parts = [(values[rows, columns], tensor.type), *((each, "s32") for each in indices)]
    handles = [flat(*part, rng).buffer.bytes.data if part[0].size else b"" for part in parts]
    return memory(tensor.desc(), ENGINE, handles)

"""Scales, zero points and post-ops: as oneDNN is told them, and as the reference applies them.

In a case, `scales` and `zero_points` map a tensor's name to a Table. `post_ops` lists
("eltwise", name, alpha, beta), ("sum", scale, zero point, type), ("binary", name) and
("prelu", mask). The operand of post-op N is the tensor `operand_N`.
"""

import functools
from typing import NamedTuple

import numpy as np

import dnnl
from dnnl import algorithm, memory

from .formulas import BINARY, ELTWISE, on_arrays
from .number_types import DTYPES, INTEGERS, decode, encode, limits, random_values, rounded
from .tensors import flat, key_of

TABLE_KEYS = {"scales": dnnl.DNNL_ARG_ATTR_SCALES, "zero_points": dnnl.DNNL_ARG_ATTR_ZERO_POINTS}


class Table(NamedTuple):
    type: str
    mask: int = 0
    groups: list | tuple = ()
    is_on_host: bool = False

    def _groups(self, dims):
        return [1] * (len(dims) - len(self.groups)) + list(self.groups)

    def shape(self, dims):
        pairs = enumerate(zip(dims, self._groups(dims), strict=True))
        return [-(-size // group) if self.mask >> dim & 1 else 1 for dim, (size, group) in pairs]

    def spread(self, values, dims):
        """The values, so that they broadcast to the tensor."""
        for dim, group in enumerate(self._groups(dims)):
            values = values.repeat(group, dim)[(slice(None),) * dim + (slice(dims[dim]),)]
            values = values if self.mask >> dim & 1 else values.take([0], dim)
        return values


def primitive_attr(case, descs):
    attr, ops = dnnl.primitive_attr(), dnnl.post_ops()
    for kind in TABLE_KEYS:
        for name, table in case.get(kind, {}).items():
            type_name, mask, groups, is_on_host = Table(*table)
            arg, data_type = key_of(name), memory.data_type[type_name]
            if is_on_host:
                getattr(attr, f"set_host_{kind[:-1]}")(arg, data_type)
            elif groups or type_name not in ("f32", "s32"):
                getattr(attr, f"set_{kind}")(arg, mask, list(groups), data_type)
            else:
                getattr(attr, f"set_{kind}_mask")(arg, mask)
    if "fpmath" in case:
        attr.set_fpmath_mode(dnnl.fpmath_mode[case["fpmath"]], True)
    for index, (kind, *parameters) in enumerate(case.get("post_ops", [])):
        if kind == "binary":
            names = f"operand_{index}", f"condition_{index}"
            parameters += [descs[name] for name in names if name in descs]
        if kind in ("eltwise", "binary"):
            parameters[0] = algorithm[f"{kind}_{parameters[0]}"]
        elif kind in ("sum", "dw"):
            parameters = [memory.data_type[p] if isinstance(p, str) else p for p in parameters]
        getattr(ops, f"append_{kind}")(*parameters)
    attr.set_post_ops(ops)
    return attr


class Attributes:
    """Draws the values of a case's attributes, and gathers the memories that pass them."""

    def __init__(self, case, tensors, rng):
        self._case, self._tensors, self._rng = case, tensors, rng
        self.arguments = {}

    def _draw(self, kind, name, low, high):
        """The table of a tensor, spread over it; or None."""
        if name not in self._case.get(kind, {}):
            return None
        table, dims = Table(*self._case[kind][name]), self._tensors[name].dims
        values = rounded(self._rng.uniform(low, high, table.shape(dims)), table.type)
        if table.is_on_host:
            desc = memory.desc.host_scalar(memory.data_type[table.type])
            mem = memory(desc, encode(values, table.type).ravel()[0])
        else:
            mem = flat(values, table.type, self._rng).memory
        self.arguments[TABLE_KEYS[kind] | key_of(name)] = mem
        return table.spread(values, dims)

    def scale(self, name, typical):
        typical = min(max(typical, 0.03), 200)  # within what every type of scale holds
        values = self._draw("scales", name, typical / 2, typical * 2)
        return 1 if values is None else values

    def zero_point(self, name):
        values = self._draw("zero_points", name, -7, 7)
        return 0 if values is None else values

    def dequantized(self, name, values):
        return (values - self.zero_point(name)) * self.scale(name, 2 / max(abs(values).max(), 1))

    def quantized(self, name, estimate):
        finite = np.abs(estimate.value[np.isfinite(estimate.value)])
        type_name = self._tensors[name].type
        room = min(limits(type_name)[1] / 3, 40 if type_name in INTEGERS else 2)
        scale, zero_point = self.scale(name, finite.max(initial=1) / room), self.zero_point(name)
        return estimate.through(lambda x: x / scale + zero_point)

    def after_post_ops(self, estimate, values, precision, indices=None):
        """`values` has the operands, and what the destination held before."""
        for index, (kind, *parameters) in enumerate(self._case.get("post_ops", [])):
            if indices is None or index in indices:
                function = getattr(self, f"_{kind}")(index, values, *parameters)
                spike = values[f"operand_{index}"] if parameters[:1] in (["eq"], ["ne"]) else None
                estimate = estimate.through(function, precision, spike)
        return estimate

    def _eltwise(self, index, values, name, alpha, beta):
        return functools.partial(on_arrays, ELTWISE[name], alpha=alpha, beta=beta)

    def _binary(self, index, values, name):
        operand = values[f"operand_{index}"]
        if name == "select":
            return lambda x: np.where(values[f"condition_{index}"] != 0, x, operand)
        return lambda x: on_arrays(BINARY[name], x, operand)

    def _sum(self, index, values, scale=1.0, zero_point=0, type_name="undef"):
        before = values["dst"]
        if type_name != "undef":
            items = encode(before, self._tensors["dst"].type)
            before = decode(items.view(DTYPES[type_name]), type_name)
        return lambda x: x + scale * (before - zero_point)

    def _prelu(self, index, values, mask):
        shape = Table("f32", mask).shape(self._tensors["dst"].dims)
        slopes = random_values(self._rng, shape, "f32")
        stored = np.moveaxis(slopes, 1, -1) if slopes.ndim > 2 else slopes  # channels last
        self.arguments[key_of(f"slopes_{index}")] = flat(stored, "f32", self._rng).memory
        return lambda x: np.where(x > 0, x, x * slopes)

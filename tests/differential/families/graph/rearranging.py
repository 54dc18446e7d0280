"""Ops that move elements or change their type."""

import math

from . import epilogues
from .elementwise import batch
from .trial import Family


def _quantization(draft):
    kind = draft.pick("Quantize", "Dequantize", "DynamicQuantize", "DynamicDequantize")
    of = draft.pick(
        "s8", "u8", "s8", "u8", *(["s4", "u4"] if "Dyn" in kind else ["f8_e5m2", "f8_e4m3"])
    )
    is_packed = of in ("s4", "u4")
    x = batch(
        draft, 2 if is_packed or not draft.is_small else 1, type_name=of if "Deq" in kind else "f32"
    )
    dims = draft.tensors[x][1]
    if is_packed:
        dims[-1] += dims[-1] % 2
        draft.tensors[x][2].pop("strides", None)
    axis = draft.axis(len(dims)) if draft.is_small else draft.random.randrange(1, len(dims))
    qtype = draft.pick("per_tensor", "per_channel")
    if kind == "Quantize":
        x = epilogues.cast(draft, x, draft.float_type)
        epilogues.quantize(draft, x, of, draft.pick(None, axis))
    elif kind == "Dequantize":
        epilogues.dequantize(draft, x, draft.pick(None, axis))
    elif kind == "DynamicQuantize":
        epilogues.quantize_dynamically(draft, x, of, qtype, axis)
    else:
        if len(dims) > 1 and draft.is_small and draft.chance(0.4):
            qtype, axis = "per_group", draft.pick(-1, -2)
        epilogues.dequantize_dynamically(draft, x, draft.float_type, qtype, axis)


def _reorder(draft):
    is_quantized = draft.chance(0.5)
    x = batch(draft, type_name=draft.pick("s8", "u8") if is_quantized else None)
    y = draft.op("Reorder", [epilogues.dequantize(draft, x) if is_quantized else x])
    if draft.chance(0.5):
        other = epilogues.dequantize(draft, draft.like(x)) if is_quantized else draft.like(x)
        y = draft.op("Add", draft.random.sample([y, other], 2), auto_broadcast="none")
    if is_quantized:
        epilogues.quantize(draft, y)


def _concat(draft):
    is_quantized = draft.chance(0.3)
    of = draft.pick("s8", "u8") if is_quantized else draft.float_type
    dims = draft.shape(1 if draft.is_small else 2, most_elements=500)
    axis = draft.axis(len(dims)) if draft.is_small else -1
    table = {"scales": [draft.number(0.1, 1)], "zps": [draft.pick(0, 5)]}
    parts, total = [], 0
    for _ in range(draft.random.randint(1, 4)):
        dims[axis] = draft.size()
        total += dims[axis]
        part = draft.tensor(of, dims, repeat=0)
        if is_quantized:
            part = draft.op("Dequantize", [part], [draft.like(part, "f32")], **table)
        parts.append(part)
    dims[axis] = total
    y = draft.op(
        "Concat", parts, [draft.tensor(draft.type_of(parts[0]), dims, repeat=0)], axis=axis
    )
    if is_quantized:
        draft.op("Quantize", [y], [draft.like(y, draft.pick(of, of, "s8", "u8"))], **table)


def transpose(draft, x, order):
    dims = draft.dims(x)
    result = draft.tensor(
        draft.type_of(x), [dims[axis] for axis in order], repeat=draft.repeat_of(x)
    )
    return draft.op("StaticTranspose", [x], [result], order=order)


def reshape(draft, x, dims):
    """The first axis stays, if the case is large."""
    shape, special_zero = list(dims), draft.chance(0.3) and dims[0] == draft.dims(x)[0]
    if special_zero:
        shape[0] = 0
    elif not draft.is_small or draft.chance(0.3):
        shape[draft.random.randrange(len(dims)) if draft.is_small else 0] = -1
    result = draft.tensor(draft.type_of(x), dims, repeat=draft.repeat_of(x))
    return draft.op("StaticReshape", [x], [result], shape=shape, special_zero=special_zero)


def _shuffle(draft):
    """Splits an axis and swaps two, which is a channel shuffle if those are the two halves."""
    dims = draft.shape(2, 4, 300)
    axis = draft.pick(1, len(dims) - 1, draft.random.randrange(1, len(dims)))
    groups = draft.pick(2, 3, 4)
    split = [*dims[:axis], groups, *dims[axis:]]
    dims[axis] *= groups
    order, first = (
        list(range(len(split))),
        draft.pick(axis, axis, draft.random.randrange(1, len(dims))),
    )
    order[first : first + 2] = first + 1, first
    x = draft.tensor(draft.float_type, dims, repeat=0)
    reshape(draft, transpose(draft, reshape(draft, x, split), order), dims)


def _other(draft):
    x = batch(draft, 1 if draft.is_small else 2)
    dims, fixed = draft.dims(x), 0 if draft.is_small else 1
    kind = draft.pick("TypeCast", "GenIndex", "StaticTranspose", "StaticReshape")
    if kind == "TypeCast":
        epilogues.cast(draft, x, draft.pick("bf16", "f16") if draft.float_type == "f32" else "f32")
    elif kind == "GenIndex":
        axis = draft.random.randrange(fixed, len(dims)) - draft.pick(0, len(dims))
        draft.op(kind, [x], [draft.like(x, "s32")], axis=axis)
    elif kind == "StaticTranspose":
        order = [*range(fixed), *draft.random.sample(range(fixed, len(dims)), len(dims) - fixed)]
        transpose(draft, x, [axis - draft.pick(0, len(dims)) for axis in order])
    else:
        rest = draft.random.sample(dims[fixed:], len(dims) - fixed)
        cut = draft.random.randint(0, len(rest))
        reshape(draft, x, [*dims[:fixed], math.prod(rest[:cut]), *rest[cut:]])


GRAPH_QUANTIZATION = Family(_quantization)
GRAPH_REARRANGING = Family(lambda draft: draft.pick(_reorder, _concat, _shuffle, _other)(draft))

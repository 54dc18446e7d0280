"""Unary and binary ops, PReLU, Select and the reductions."""

from . import epilogues
from .operations import BINARY, DIFFERENTIABLE, REDUCTIONS, SLOPES_BY_RESULT, UNARY
from .trial import Family

_RANGES = {"Log": (0.1, 4), "Sqrt": (0.1, 4), "Pow": (0.1, 4), "Reciprocal": "sign"}
_RESULT_RANGES = {"Elu": (-0.1, 2), "ReLU": (-1, 2), "Sigmoid": (0, 1), "Tanh": (-1, 1)}


def batch(draft, least_rank=1, most_rank=5, type_name=None, **options):
    """A tensor whose first axis a large case repeats."""
    dims = draft.shape(least_rank, most_rank)
    if not draft.is_small:
        dims[0] = max(dims[0], 2)
    return draft.tensor(type_name or draft.float_type, dims, repeat=0, **options)


def _unary(draft):
    if draft.chance(0.5):
        kind = draft.pick(*UNARY)
        attributes = {"beta": draft.number(-2, 2)} if kind == "Pow" else {}
        x = batch(draft, data=_RANGES.get(kind, (-4, 4)))
        y = draft.op(kind, [x], **attributes, **epilogues.unary_attributes(draft, kind))
        is_dropped = draft.is_small and draft.chance(0.1)
        (epilogues.dropout if is_dropped else epilogues.post_ops)(draft, y)
        return
    kind = draft.pick(*DIFFERENTIABLE)
    attributes, data = epilogues.unary_attributes(draft, kind), _RANGES.get(kind, (-4, 4))
    if kind in SLOPES_BY_RESULT:
        attributes |= draft.some(use_dst=draft.chance(0.3))
        data = _RESULT_RANGES.get(kind, data) if attributes.get("use_dst", True) else data
    x = batch(draft, data=data)
    draft.op(f"{kind}Backward", [x, draft.like(x)], **attributes)


def _operands(draft, result, type_name):
    """Two tensors that broadcast to the result, often each along its own axes."""
    dims = draft.dims(result)
    second = draft.broadcast(dims)
    padded = [1] * (len(dims) - len(second)) + second
    both_ways = draft.is_small and draft.chance(0.2)
    first = [
        1 if both_ways and n > 1 and draft.chance(0.5) else size
        for size, n in zip(dims, padded, strict=True)
    ]
    shapes = (second, first) if draft.chance(0.3) else (first, second)
    return [draft.operand(result, type_name, each, data="sign") for each in shapes]


def _binary(draft):
    kind = draft.pick(*BINARY, *BINARY, "SquaredDifference", "GreaterEqual", "Select", "BiasAdd")
    of = "s32" if kind in ("Add", "Subtract", "GreaterEqual") and draft.chance(0.1) else None
    of = of or draft.float_type
    result = batch(
        draft, 1 + (kind == "BiasAdd"), type_name="boolean" if kind == "GreaterEqual" else of
    )
    if kind == "BiasAdd":
        attributes = draft.some(data_format=draft.pick("NCX", "NXC"))
        channels = draft.dims(result)[1 if attributes.get("data_format") == "NCX" else -1]
        draft.op(kind, [draft.like(result), draft.tensor(of, [channels])], [result], **attributes)
    elif kind == "Select":
        draft.op(kind, [draft.operand(result, "boolean"), *_operands(draft, result, of)], [result])
    elif kind == "Add" and draft.chance(0.2):
        total = draft.like(result)
        for target in [*(draft.like(result) for _ in range(draft.pick(1, 2))), result]:
            total = draft.op(kind, [total, draft.like(result)], [target], auto_broadcast="none")
    else:
        inputs = _operands(draft, result, of)
        if kind == "Multiply" and draft.chance(0.2):
            side = draft.pick(0, 1)
            inputs[side] = draft.op("Reciprocal", [inputs[side]])
        draft.op(kind, inputs, [result])
    if draft.type_of(result) == draft.float_type:
        epilogues.post_ops(draft, result)


def _prelu(draft):
    x, attributes = batch(draft), draft.some(data_format=draft.pick("NCX", "NXC"))
    dims, is_forward = draft.dims(x), draft.chance(0.5) or not draft.is_small
    shape = draft.broadcast(dims)
    if len(shape) == 1 < len(dims):
        if is_forward and draft.chance(0.3):
            attributes["per_channel_broadcast"] = False
        elif attributes.get("data_format") == "NCX":
            shape = [draft.pick(1, dims[1], dims[1])]
    slope = (
        draft.tensor(draft.float_type, shape)
        if len(shape) == 1 < len(dims)
        else draft.operand(x, dims=shape)
    )
    if is_forward:
        draft.op("PReLU", [x, slope], **attributes)
    else:
        outputs = [draft.like(x), draft.like(slope)]
        draft.op("PReLUBackward", [x, slope, draft.like(x)], outputs, **attributes)


def _reduction(draft):
    kind = draft.pick(*REDUCTIONS)
    x = batch(draft, 1 if draft.is_small else 2, data=(0.8, 1.2) if kind == "ReduceProd" else None)
    dims, attributes = draft.dims(x), draft.some(keep_dims=draft.chance(0.6))
    choices = range(0 if draft.is_small else 1, len(dims))
    axes = draft.random.sample(choices, draft.random.randint(1, len(choices)))
    kept = [1 if axis in axes else size for axis, size in enumerate(dims)]
    if not attributes.get("keep_dims"):
        kept = [size for axis, size in enumerate(dims) if axis not in axes]
    axes = [axis - draft.pick(0, len(dims)) for axis in axes]
    result = draft.tensor(draft.float_type, kept, repeat=0)
    epilogues.post_ops(draft, draft.op(kind, [x], [result], axes=axes, **attributes))


GRAPH_UNARY = Family(_unary)
GRAPH_BINARY = Family(_binary)
GRAPH_PRELU = Family(_prelu)
GRAPH_REDUCTION = Family(_reduction)

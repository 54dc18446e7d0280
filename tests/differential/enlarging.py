"""Makes a large case from a small one, by repeating its data along one axis.

The period is never a power of 2, so an offset that wraps round at 2^31 or 2^32 shows.
"""

import math

from .buffers import item_bytes

_BYTES_OF_SIZE = {"large": 120e6, "huge": 4.6e9}
_MOST_LARGE_TENSORS = 4  # with the forward pass, of which a backward one needs only some
_TYPES = ("f32", "bf16", "s8", "u8", "s32")
_LAYOUTS = ("plain", "last", "16", "8", "any", "transposed")


def _bytes_of(tensor):
    type_name, dims, layout = tensor
    if layout in ("8", "16") and len(dims) > 1:
        dims = [dims[0], -(-dims[1] // int(layout)) * int(layout), *dims[2:]]
    return item_bytes(type_name) * math.prod(dims)


def repeated(case, size, axes):
    """The case, with the tensors in `axes` repeated until the largest has the named size."""
    tensors = case["tensors"]
    axes = axes | {f"diff_{name}": axis for name, axis in axes.items()}
    axes = {name: axis for name, axis in axes.items() if name in tensors}
    largest = max(_bytes_of(tensors[name]) for name in axes)
    return case | {"repeat": {"times": int(_BYTES_OF_SIZE[size] / largest) + 1, "axes": axes}}


def _can_repeat(case, name, axis):
    _, dims, layout = case["tensors"][name]
    is_blocked = layout in ("8", "16") and axis == 1
    is_chosen = layout == "any" and (axis == 1 or name == "weights")
    tables = (case.get(kind, {}).get(name) for kind in ("scales", "zero_points"))
    varies = any(table and table[1] for table in tables)
    return dims[axis] & (dims[axis] - 1) and not (is_blocked or is_chosen or varies)


def enlarged(case, size, axis, fixed):
    """Repeats all tensors along the axis, but those `fixed` or broadcast; or gives None."""
    tensors = case["tensors"]
    if any(t[0] not in _TYPES or t[2] not in _LAYOUTS for t in tensors.values()):
        return None
    if "late" in case or any(kind == "prelu" for kind, *_ in case.get("post_ops", [])):
        return None
    names = [
        name
        for name, (_, dims, _) in tensors.items()
        if name.removeprefix("diff_") not in fixed and len(dims) > axis and dims[axis] > 1
    ]
    if "dst" not in names or not all(_can_repeat(case, name, axis) for name in names):
        return None
    sizes = [_bytes_of(tensors[name]) for name in names]
    if sum(sizes) > _MOST_LARGE_TENSORS * max(sizes):
        return None
    return repeated(case, size, dict.fromkeys(names, axis))

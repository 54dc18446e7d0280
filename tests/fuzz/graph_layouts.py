"""A valid graph op with its tensors in any strides, which must give the row-major, unfused result.

oneDNN may be unable to compile a case. No guard may refuse one.
"""

import math

import numpy as np
from hypothesis import strategies as st
from support.graphs import EXAMPLES, lt, make_op, partitions_of, typed
from support.layouts import strides_for
from support.tensors import valid_use

from dnnl.graph import partition, tensor

from .fences import fenced
from .values import ENGINE, STREAM, pick

_LAYOUTS = ["plain", "last", "reversed", "gaps", "idle 1", "idle 1000"]
_FAMILIES = ("AvgPool", "BatchNorm", "Bias", "Conv", "GroupNorm", "Interpolate", "MaxPool", "PReLU")
_WITH_DATA_FORMAT = [kind for kind in EXAMPLES if kind.startswith(_FAMILIES)]
_OF_ANY_SHAPE = ["Add", "Multiply", "ReLU", "SoftMax", "LogSoftmax", "Reorder"]


@st.composite
def cases(draw):
    """The addend has a mask of the dimensions that it does not broadcast, and a layout."""
    kind = pick(draw, list(EXAMPLES))
    inputs, outputs, attributes = EXAMPLES[kind]
    is_windowed = "kernel" in attributes or "mode" in attributes
    batch, side = pick(draw, [2, 2, 1]), 6 if is_windowed else pick(draw, [6, 6, 1])
    channels_first = pick(draw, [False, True]) and kind in _WITH_DATA_FORMAT + _OF_ANY_SHAPE
    layouts = [pick(draw, _LAYOUTS) for _ in range(2)]
    addend = pick(draw, [None, (pick(draw, range(16)), pick(draw, layouts))])
    shaping = batch, side, channels_first
    return kind, shaping, [pick(draw, layouts) for _ in [*inputs, *outputs]], addend


def _reshaped(dims, batch, side, channels_first):
    """In the examples, an image is channels-last, with a batch of 2 and a side of 6."""
    has_batch, has_side = dims[0] == 2, dims[0] == 6
    dims = [side if size == 6 else size for size in dims]
    if has_batch:
        dims[0] = batch
    if channels_first and (has_side or (has_batch and len(dims) == 4)):
        dims.insert(has_batch, dims.pop())
    return dims


def _described(tid, dims, of, layout):
    return lt(tid, dims, of, strides_for(dims, layout))


def _ops(kind, shaping, layouts, addend):
    inputs, outputs, usual = EXAMPLES[kind]
    attributes = {
        k: _reshaped(v, *shaping) if k.endswith("_shape") else v for k, v in usual.items()
    }
    if shaping[-1] and kind in _WITH_DATA_FORMAT:
        attributes["data_format"] = "NCX"
    shapes = [(_reshaped(dims, *shaping), of) for dims, of in map(typed, [*inputs, *outputs])]
    ports = [_described(tid, *shape, layouts[tid]) for tid, shape in enumerate(shapes)]
    result = len(inputs)
    ops = [make_op(0, kind, ports[:result], ports[result:], **attributes)]
    dims, of = shapes[result]
    if addend and of == "f32":
        mask, layout = addend
        other = _described(20, [n if mask >> i & 1 else 1 for i, n in enumerate(dims)], of, layout)
        total = _described(21, dims, of, layouts[result])
        ops.append(make_op(1, "Add", [ports[result], other], [total]))
    return ops


def _filled(described):
    """Each tensor has values of its own, the same in any layout, and hardly two equal."""
    tid, dims = described.get_id(), described.get_dims()
    made = tensor(described, ENGINE, fenced(tid, described.get_mem_size()).data)
    order = np.random.default_rng(tid).permutation(math.prod(dims)).reshape(dims)
    np.asarray(made)[...] = 0.5 + 2 * order / order.size
    return made


def _results(policy, *case):
    """What each tensor holds in the end. A fusion leaves some out."""
    tensors = {}
    for part in partitions_of(*_ops(*case), policy=policy):
        if not part.is_supported():
            return {}
        sides = part.get_input_ports(), part.get_output_ports()
        compiled = part.compile(*sides, ENGINE)
        for port in (port for side in sides for port in side):
            if port.get_id() not in tensors:
                tensors[port.get_id()] = _filled(port)
        compiled.execute(STREAM, *([tensors[port.get_id()] for port in side] for side in sides))
    return {tid: np.array(each, np.float32) for tid, each in tensors.items()}


def play(kind, shaping, layouts, addend):
    row_major = ["plain"] * len(layouts), addend and (addend[0], "plain")
    with valid_use():
        results = _results(partition.policy.fusion, kind, shaping, layouts, addend)
        expected = _results(partition.policy.debug, kind, shaping, *row_major)
    for tid in results.keys() & expected.keys():
        np.testing.assert_allclose(results[tid], expected[tid], 1e-3, 1e-3, err_msg=f"tensor {tid}")
    return "ran" if results else "unsupported"

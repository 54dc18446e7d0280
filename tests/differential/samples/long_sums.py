"""The workarounds for sums of millions of terms."""

import math

from . import graph_cases as graph
from .cases import case, changed, convolution, normalization, t
from .sample import Sample


def _repeated(base, terms, *names, precision=1e-4):
    """Until `names`, and their gradients, have about so many elements for each channel."""
    dims = base["tensors"][names[0]][1]
    each = math.prod(dims) // dims[1]
    names = [*names, *(f"diff_{name}" for name in names)]
    axes = {name: 0 for name in names if name in base["tensors"]}
    return base | {"repeat": {"times": int(terms / each), "axes": axes}, "precision": precision}


def _batch(channels, terms, prop_kind="forward_training"):
    data = t([3, channels, 5, 7], layout="last")
    base = normalization("batch", data, prop_kind, ["use_scale"], [channels])
    if prop_kind == "backward":
        base = changed(base, diff_scale=t([channels]))
    return _repeated(base, terms, "src", "dst")


def _reduction(terms):
    options = {"alg_kind": "reduction_norm_lp_power_p_sum", "p": 2.0, "eps": 0.0}
    base = case("reduction", {"src": t([105, 2]), "dst": t([1, 2])}, options=options)
    return _repeated(base, terms, "src")


def _slopes(channels, terms):
    data = t([3, channels, 5, 7], layout="last")
    tensors = {"src": data, "weights": t([1, channels, 1, 1], layout="last"), "dst": data}
    return _repeated(case("prelu", tensors, "backward"), terms, "src", "dst")


def _weights(channels, terms):
    data, weights = t([3, channels, 5, 7], layout="last"), t([channels] * 2 + [1, 1], layout="any")
    base = convolution(data, weights, data, prop_kind="backward_weights")
    return _repeated(base, terms, "src", "dst", precision=0.01)  # as its parts sum in f32


def _graph_statistics(channels, terms):
    x, y = (graph.tensor([3, 5, 7, channels], repeat=0) for _ in range(2))
    vectors = [graph.tensor([channels]) for _ in range(6)]
    result = graph.op(
        "BatchNormForwardTraining", [x, *vectors[:2]], [y, *vectors[2:]], epsilon=0.25, momentum=0.5
    )
    return graph.case("batch_norm", result, times=int(terms / 105))


SAMPLES = {
    "long_statistics": Sample(_batch(2, 9e6), _batch(16, 5e6)),
    "long_normalization_gradients": Sample(_batch(2, 9e6, "backward"), _batch(16, 5e6, "backward")),
    "long_reduction": Sample(_reduction(5e6), _reduction(5e6)),
    "long_slope_gradient": Sample(_slopes(2, 9e6), _slopes(16, 5e6)),
    "long_weight_gradients": Sample(_weights(1, 2e8), _weights(16, 9e6), is_slow=True),
    "graph/long_sums": Sample(_graph_statistics(2, 9e6), _graph_statistics(16, 5e6)),
}

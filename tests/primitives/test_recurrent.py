"""Every recurrent cell, forward and backward."""

from functools import partial

import numpy as np
import pytest
from support.compute import run
from support.descs import INFERENCE, TRAINING, chosen, plain
from support.reference import assert_close, assert_gradients, sigmoid

import dnnl

STEPS, BATCH, WIDTH = 3, 2, 3
LEFT_TO_RIGHT = dnnl.rnn_direction.unidirectional_left2right

# A cell maps the gates' share of the input, (gate, batch, channel), and the state to a new state.


def vanilla(gates, h, u, bias, activation):
    return activation(gates[0] + h @ u[0] + bias[0])


def gru(gates, h, u, bias, attention=0, linear_before_reset=False):
    update, reset = sigmoid(gates[:2] + h @ u[:2] + bias[:2, None])
    carried = reset * (h @ u[2] + bias[3]) if linear_before_reset else (reset * h) @ u[2]
    update = update * (1 - attention)
    return update * h + (1 - update) * np.tanh(gates[2] + carried + bias[2])


def recur(cell, src_layer, src_iter, weights_layer, weights_iter, bias, augru_attention=None):
    """Layers of one direction. `cell` has no state but its output."""
    states = []
    for layer, h in enumerate(src_iter[:, 0]):
        w, u = weights_layer[layer, 0].swapaxes(0, 1), weights_iter[layer, 0].swapaxes(0, 1)
        outputs = []
        for step, x in enumerate(src_layer):
            more = {} if augru_attention is None else {"attention": augru_attention[step]}
            h = cell(x @ w, h, u, bias[layer, 0], **more)
            outputs.append(h)
        src_layer = np.array(outputs)
        states.append([h])
    return src_layer, np.array(states)


def lstm(src_layer, weights_peephole=None, weights_projection=None, **given):
    given = {name: array[0, 0] for name, array in given.items()}
    h, c = given["src_iter"], given["src_iter_c"]
    w, u = given["weights_layer"].swapaxes(0, 1), given["weights_iter"].swapaxes(0, 1)
    peephole = np.zeros(3) if weights_peephole is None else weights_peephole[0, 0]
    outputs = []
    for x in src_layer:
        enter, forget, candidate, leave = x @ w + h @ u + given["bias"][:, None]
        kept = sigmoid(forget + peephole[1] * c) * c
        c = kept + sigmoid(enter + peephole[0] * c) * np.tanh(candidate)
        h = sigmoid(leave + peephole[2] * c) * np.tanh(c)
        if weights_projection is not None:
            h = h @ weights_projection[0, 0]
        outputs.append(h)
    return np.array(outputs), h[None, None], c[None, None]


def shapes_of(gates, biases, layers=1, directions=1, after_state=None, after_weights=None):
    """In the order in which descriptors take them."""
    stack = layers, directions
    return {
        "src_layer": (STEPS, BATCH, WIDTH),
        "src_iter": (*stack, BATCH, WIDTH),
        **(after_state or {}),
        "weights_layer": (*stack, WIDTH, gates, WIDTH),
        "weights_iter": (*stack, WIDTH, gates, WIDTH),
        **(after_weights or {}),
        "bias": (*stack, biases, WIDTH),
    }


def descriptors(arrays):
    free = ("weights_layer", "weights_iter", "weights_projection")
    return [(chosen if name in free else plain)(array.shape) for name, array in arrays.items()]


def train(engine, random, name, reference, shapes, before=(), after=()):
    """Check the forward pass; return what `assert_gradients` needs."""
    forward, backward = getattr(dnnl, f"{name}_forward"), getattr(dnnl, f"{name}_backward")
    inputs = {key: random(*shape) for key, shape in shapes.items()}
    expected = dict(zip(["dst_layer", "dst_iter", "dst_iter_c"], reference(**inputs), strict=False))
    mds = descriptors(inputs | expected)

    hint = forward.primitive_desc(engine, TRAINING, *before, LEFT_TO_RIGHT, *mds, *after)
    saved = run(forward, hint, [*expected, "workspace"], **inputs)
    for key, array in expected.items():
        assert_close(saved[key], array)

    kind = dnnl.prop_kind.backward
    pd = backward.primitive_desc(engine, kind, *before, LEFT_TO_RIGHT, *mds, *mds, *after, hint)
    diffs = {f"diff_{key}": random(*array.shape) for key, array in expected.items()}
    found = run(backward, pd, [f"diff_{key}" for key in inputs], **inputs, **saved, **diffs)
    return reference, inputs, tuple(diffs.values()), found


@pytest.mark.parametrize(
    ("name", "activation", "alpha"),
    [
        ("tanh", np.tanh, []),
        ("logistic", sigmoid, []),
        ("relu", lambda x: np.where(x > 0, x, x / 4), [0.25]),
    ],
)
def test_vanilla_rnn(engine, random, name, activation, alpha):
    reference = partial(recur, partial(vanilla, activation=activation))
    algorithm, shapes = dnnl.algorithm[f"eltwise_{name}"], shapes_of(1, 1, layers=2)
    assert_gradients(*train(engine, random, "vanilla_rnn", reference, shapes, [algorithm], alpha))


@pytest.mark.parametrize("name", ["gru", "lbr_gru", "augru", "lbr_augru"])
def test_gru(engine, random, name):
    linear = name.startswith("lbr")
    attention = {"augru_attention": (STEPS, BATCH, 1)} if "augru" in name else {}
    reference = partial(recur, partial(gru, linear_before_reset=linear))
    shapes = shapes_of(3, 3 + linear, after_state=attention)
    assert_gradients(*train(engine, random, name, reference, shapes))


@pytest.mark.parametrize("count", [0, 1, 2], ids=["plain", "peephole", "projection"])
def test_lstm(engine, random, count):
    optional = [
        ("weights_peephole", (1, 1, 3, WIDTH)),
        ("weights_projection", (1, 1, WIDTH, WIDTH)),
    ]
    cell_state = {"src_iter_c": (1, 1, BATCH, WIDTH)}
    shapes = shapes_of(4, 4, after_state=cell_state, after_weights=dict(optional[:count]))
    assert_gradients(*train(engine, random, "lstm", lstm, shapes))


@pytest.mark.parametrize(("name", "join"), [("concat", np.dstack), ("sum", sum)])
def test_both_directions_without_a_state(engine, random, name, join):
    weights = {key: random(*shape) for key, shape in shapes_of(3, 3, directions=2).items()}
    src, state = weights.pop("src_layer"), np.zeros_like(weights.pop("src_iter"))
    halves = []
    for side, order in enumerate([slice(None), slice(None, None, -1)]):
        own = {key: array[:, side:] for key, array in weights.items()}
        halves.append(recur(gru, src[order], state, **own)[0][order])
    expected, absent = join(halves), dnnl.memory.desc()
    mds = plain(src.shape), absent, *descriptors(weights), plain(expected.shape), absent
    direction = dnnl.rnn_direction[f"bidirectional_{name}"]
    pd = dnnl.gru_forward.primitive_desc(engine, INFERENCE, direction, *mds)
    assert_close(run(dnnl.gru_forward, pd, "dst_layer", src_layer=src, **weights), expected)

"""NumPy references for oneDNN's primitives, and their gradients by central differences."""

import numpy as np


def assert_close(actual, expected, tolerance=1e-4):
    assert actual.shape == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


def assert_gradients(function, inputs, diff_outputs, actual, tolerance=1e-3):
    """Check `actual[f"diff_{name}"]` for each of the `inputs` of `function(**inputs)`.

    `function` gives an array or a tuple of them, and `diff_outputs` has the same form.
    """
    step = 1e-6
    point = {name: array.astype(np.float64) for name, array in inputs.items()}

    def loss():
        outputs = function(**point)
        if isinstance(outputs, tuple):
            return sum(np.vdot(*pair) for pair in zip(outputs, diff_outputs, strict=True))
        return np.vdot(outputs, diff_outputs)

    for name, array in point.items():
        expected = np.empty_like(array)
        for index, value in np.ndenumerate(array.copy()):
            array[index] = value + step
            above = loss()
            array[index] = value - step
            expected[index] = (above - loss()) / (2 * step)
            array[index] = value
        assert_close(actual[f"diff_{name}"], expected, tolerance)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def windows(src, kernel, strides, dilates, padding, fill=0.0):
    """Each kernel-sized window of an image batch: (batch, channel, *position, *kernel).

    As in oneDNN, a dilation counts the elements that are left out.
    """
    padded = np.pad(src, [(0, 0), (0, 0), *((p, p) for p in padding)], constant_values=fill)
    spans = [(size - 1) * (gap + 1) + 1 for size, gap in zip(kernel, dilates, strict=True)]
    view = np.lib.stride_tricks.sliding_window_view(padded, spans, axis=range(2, src.ndim))
    steps = (1, 1, *strides, *(gap + 1 for gap in dilates))
    return view[tuple(slice(None, None, step) for step in steps)]


def convolution(src, weights, bias, strides, dilates, padding):
    """Weights are (out, in, *kernel), or (group, out, in, *kernel)."""
    if weights.ndim == src.ndim:
        weights = weights[None]
    groups, _, channels, *kernel = weights.shape
    patches = windows(src, kernel, strides, dilates, padding)
    positions = patches.shape[2 : src.ndim]
    patches = patches.reshape(len(src), groups, channels, np.prod(positions), -1)
    dst = np.einsum("ngipk,goik->ngop", patches, weights.reshape(*weights.shape[:3], -1))
    dst = dst.reshape(len(src), -1, np.prod(positions)) + np.reshape(bias, (-1, 1))
    return dst.reshape(len(src), -1, *positions)

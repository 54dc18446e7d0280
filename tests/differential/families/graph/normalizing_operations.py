"""What the normalizations and softmaxes compute."""

import torch

from .operations import along, channel_axis


def _statistics(x, axes):
    return x.mean(axes, keepdim=True), x.var(axes, correction=0, keepdim=True)


def _other_axes(x, axis):
    return [each for each in range(x.ndim) if each != axis % x.ndim]


def _batch_norm(x, gamma, beta, mean, variance, epsilon, data_format="NXC"):
    gamma, beta, mean, variance = (
        along(each, channel_axis(data_format), x.ndim) for each in (gamma, beta, mean, variance)
    )
    return gamma * (x - mean) / (variance + epsilon).sqrt() + beta


def _batch_norm_training(x, old_mean, old_variance, *affine, momentum, **attributes):
    axes = _other_axes(x, channel_axis(attributes.get("data_format")))
    mean, variance = (each.flatten() for each in _statistics(x, axes))
    affine = affine or (torch.ones_like(mean), torch.zeros_like(mean))
    running = mean.lerp(old_mean, momentum), variance.lerp(old_variance, momentum)
    return _batch_norm(x, *affine, mean, variance, **attributes), *running, mean, variance


def _normalization_backward(x, slope, mean, variance, gamma, epsilon, axes, shared_axes):
    """The statistics are given, so autograd cannot find this. It holds if they are those of x."""
    inverse = (variance + epsilon).rsqrt()
    normal, scaled = (x - mean) * inverse, slope * gamma
    drift = scaled.mean(axes, keepdim=True) + normal * (scaled * normal).mean(axes, keepdim=True)
    return inverse * (scaled - drift), (slope * normal).sum(shared_axes), slope.sum(shared_axes)


def _batch_norm_backward(x, slope, mean, variance, gamma=None, *, epsilon, data_format="NXC"):
    axis = channel_axis(data_format)
    vectors = mean, variance, torch.ones_like(mean) if gamma is None else gamma
    vectors, axes = (along(each, axis, x.ndim) for each in vectors), _other_axes(x, axis)
    return _normalization_backward(x, slope, *vectors, epsilon, axes, axes)


def _layer_norm(x, gamma=1, beta=0, epsilon=1e-5, **_):
    mean, variance = _statistics(x, -1)
    return gamma * (x - mean) / (variance + epsilon).sqrt() + beta, mean[..., 0], variance[..., 0]


def _layer_norm_backward(x, slope, mean, variance, gamma=1, beta=0, epsilon=1e-5, **_):
    statistics = mean[..., None], variance[..., None]
    return _normalization_backward(x, slope, *statistics, gamma, epsilon, -1, _other_axes(x, -1))


def _group_norm(x, *affine, groups, epsilon=1e-5, data_format="NXC", **_):
    axis = channel_axis(data_format)
    channels_first = x.movedim(axis, 1)
    y, mean, variance = _layer_norm(channels_first.reshape(len(x), groups, -1), epsilon=epsilon)
    y = y.reshape(channels_first.shape).movedim(1, axis)
    if affine:
        y = along(affine[0], axis, x.ndim) * y + along(affine[1], axis, x.ndim)
    return y, mean, variance


def _softmax(x, axis=1, mode="none"):
    is_masked = (x == -torch.inf).all(axis, keepdim=True) & (mode == "inf_as_zero")
    return torch.where(is_masked, 0, x.softmax(axis)), x.logsumexp(axis, keepdim=True)


OPERATIONS = {
    "BatchNormForwardTraining": _batch_norm_training,
    "BatchNormInference": _batch_norm,
    "BatchNormTrainingBackward": _batch_norm_backward,
    "GroupNorm": _group_norm,
    "LayerNorm": _layer_norm,
    "LayerNormBackward": _layer_norm_backward,
    "LogSoftmax": lambda x, axis=-1: x.log_softmax(axis),
    "LogSoftmaxBackward": lambda slope, y, axis=-1: slope - y.exp() * slope.sum(axis, keepdim=True),
    "RMSNorm": lambda x, gamma=1, epsilon=1e-5, **_: (
        gamma * x / (x.square().mean(-1, keepdim=True) + epsilon).sqrt()
    ),
    "SoftMax": _softmax,
    "SoftMaxBackward": lambda slope, y, axis=1: y * (slope - (slope * y).sum(axis, keepdim=True)),
}

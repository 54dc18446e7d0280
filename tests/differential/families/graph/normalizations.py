"""The normalizations and softmaxes."""

from . import epilogues
from .elementwise import batch
from .trial import Family

_VARIANCE = (0.3, 2)


def _epsilon(draft):
    return draft.pick(2.0**-10, 0.25)


def batch_norm_inference(draft, x, **attributes):
    channels = [draft.dims(x)[1 if attributes.get("data_format") == "NCX" else -1]]
    vectors = [draft.tensor("f32", channels, data=data) for data in (None, None, None, _VARIANCE)]
    return draft.op("BatchNormInference", [x, *vectors], epsilon=_epsilon(draft), **attributes)


def _batch_norm(draft):
    kind = (
        draft.pick("inference", "int8", "training", "backward") if draft.is_small else "inference"
    )
    x = batch(draft, 4 if kind == "backward" else 2, type_name="s8" if kind == "int8" else None)
    attributes = draft.some(data_format=draft.pick("NCX", "NXC"))
    channels = [draft.dims(x)[1 if attributes.get("data_format") == "NCX" else -1]]

    def vectors(*ranges):
        return [draft.tensor("f32", channels, data=data) for data in ranges]

    if kind == "backward":
        slope = draft.like(x)
        if draft.chance(0.3):
            slope = draft.op("ReLUBackward", [draft.like(x, data="sign"), slope])
        has_gamma = draft.chance(0.7)
        inputs = [x, slope, *vectors(None, _VARIANCE, *[None] * has_gamma)]
        outputs = [draft.like(x), *vectors(*[None] * 2 * (has_gamma and draft.chance(0.7)))]
        draft.op(
            "BatchNormTrainingBackward", inputs, outputs, epsilon=_epsilon(draft), **attributes
        )
        return
    if kind == "training":
        inputs = [x, *vectors(None, _VARIANCE, *[None] * draft.pick(0, 2))]
        outputs = [draft.like(x), *vectors(*[None] * 4)]
        attributes |= {"epsilon": _epsilon(draft), "momentum": draft.number(0.05, 0.95)}
        y = draft.op("BatchNormForwardTraining", inputs, outputs, **attributes)
    else:
        if kind == "int8":
            x = draft.op(
                "Dequantize",
                [x],
                [draft.like(x, "f32")],
                scales=[draft.number(0.01, 0.03)],
                zps=[0],
            )
        y = batch_norm_inference(draft, x, **attributes)
    if draft.chance(0.4):
        y = draft.op("ReLU", [y])
    if kind == "int8":
        draft.op("Quantize", [y], [draft.like(y, "s8")], scales=[draft.number(0.03, 0.1)], zps=[0])


def _affine_and_statistics(draft, x, channels, statistics_dims):
    """The inputs, outputs and attributes of a LayerNorm or a GroupNorm."""
    attributes = draft.some(use_affine=draft.chance(0.5), keep_stats=draft.chance(0.3))
    inputs, outputs = [x], [draft.like(x)]
    if attributes.get("use_affine", True):
        inputs += [draft.tensor("f32", [channels]) for _ in range(2)]
    if attributes.get("keep_stats", True):
        outputs += [draft.tensor("f32", statistics_dims, repeat=0) for _ in range(2)]
    return inputs, outputs, attributes | {"epsilon": _epsilon(draft)}


def _layer_norm(draft):
    x = batch(draft, 2)
    dims = draft.dims(x)
    axis = draft.some(begin_norm_axis=draft.pick(-1, len(dims) - 1))
    kind = draft.pick("LayerNorm", "LayerNorm", "RMSNorm", *["LayerNormBackward"] * draft.is_small)
    if kind == "LayerNorm":
        inputs, outputs, attributes = _affine_and_statistics(draft, x, dims[-1], dims[:-1])
        epilogues.conclude(
            draft, draft.op(kind, inputs, outputs, **attributes, **axis), draft.chance(0.2)
        )
    elif kind == "RMSNorm":
        gamma = (
            [draft.tensor(draft.pick("f32", draft.float_type), dims[-1:])]
            if draft.chance(0.7)
            else []
        )
        epilogues.conclude(draft, draft.op(kind, [x, *gamma], epsilon=_epsilon(draft), **axis))
    else:
        statistics = [draft.tensor("f32", dims[:-1], data=data) for data in (None, _VARIANCE)]
        inputs, outputs, is_affine = (
            [x, draft.like(x), *statistics],
            [draft.like(x)],
            draft.chance(0.7),
        )
        if is_affine:
            inputs += [draft.tensor("f32", dims[-1:]) for _ in range(draft.pick(1, 2, 2))]
            outputs += [draft.tensor("f32", dims[-1:]) for _ in range(2)]
        draft.op(kind, inputs, outputs, use_affine=is_affine, epsilon=_epsilon(draft), **axis)


def _group_norm(draft):
    x, layout = batch(draft, 3), draft.some(data_format=draft.pick("NCX", "NXC"))
    dims = draft.dims(x)
    channels = dims[1 if layout.get("data_format") == "NCX" else -1]
    groups = draft.pick(*(n for n in range(1, channels + 1) if channels % n == 0))
    inputs, outputs, attributes = _affine_and_statistics(draft, x, channels, [dims[0], groups])
    y = draft.op("GroupNorm", inputs, outputs, groups=groups, **attributes, **layout)
    epilogues.conclude(draft, y, draft.chance(0.2))


def _softmax(draft):
    kind = draft.pick(
        "SoftMax", "SoftMax", "SoftMax", "LogSoftmax", "SoftMaxBackward", "LogSoftmaxBackward"
    )
    x = batch(draft, 1 if draft.is_small else 2, data=(-4, 4))
    dims = draft.dims(x)
    axis = draft.pick(-1, draft.axis(len(dims)) if draft.is_small else 1)
    attributes = {} if len(dims) > 1 and draft.chance(0.15) else {"axis": axis}
    if kind.endswith("Backward"):
        y = draft.like(x, data=(0, 1) if kind == "SoftMaxBackward" else (-4, 0))
        draft.op(kind, [x, y], **attributes)
    elif kind == "LogSoftmax":
        draft.op(kind, [x], **attributes)
    else:
        outputs = [
            draft.like(
                x, draft.pick(*[None] * 5, "f32", "bf16" if draft.float_type == "f32" else None)
            )
        ]
        if draft.chance(0.15):
            dims[attributes.get("axis", 1)] = 1
            outputs.append(draft.tensor("f32", dims, repeat=0))
        if draft.chance(0.15):
            attributes["mode"] = draft.pick("none", "inf_as_zero")
        epilogues.conclude(draft, draft.op(kind, [x], outputs, **attributes), draft.chance(0.2))


GRAPH_BATCH_NORM = Family(_batch_norm)
GRAPH_LAYER_NORM = Family(_layer_norm)
GRAPH_GROUP_NORM = Family(_group_norm)
GRAPH_SOFTMAX = Family(_softmax)

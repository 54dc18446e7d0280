"""Short ways to write a graph case by hand. Each function adds an op, and gives its result."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Tensor:
    dims: list
    type_name: str = "f32"
    options: dict = field(default_factory=dict)
    producer: tuple | None = None  # its kind, inputs, outputs and attributes


def tensor(dims, type_name="f32", **options):
    return Tensor(list(dims), type_name, options)


def op(kind, inputs, outputs=None, /, **attributes):
    outputs = outputs or [tensor(inputs[0].dims, inputs[0].type_name)]
    outputs[0].producer = kind, inputs, outputs, attributes
    return outputs[0]


def case(family, result, **settings):
    """The case of all that `result` depends on."""
    ids, ops = {}, []

    def visit(each):
        if each not in ids and each.producer:
            kind, inputs, outputs, attributes = each.producer
            input_ids = [visit(source) for source in inputs]
            output_ids = [ids.setdefault(output, len(ids)) for output in outputs]
            ops.append((kind, input_ids, output_ids, attributes))
        return ids.setdefault(each, len(ids))

    visit(result)
    tensors = [(each.type_name, each.dims, {"shift": 0} | each.options) for each in ids]
    return {"family": f"graph_{family}", "seed": 0, "ops": ops, "tensors": tensors, **settings}


def _table(dims, scale, zero_point, axis):
    """With an axis, the scales differ, and so do the zero points unless they are 0."""
    if axis is None:
        return {"scales": [scale], "zps": [zero_point]}
    steps = [index % 5 for index in range(dims[axis])]
    return {
        "qtype": "per_channel",
        "axis": axis,
        "scales": [scale * (1 + step / 4) for step in steps],
        "zps": [zero_point * (1 + step) for step in steps],
    }


def dequantized(dims, type_name="u8", zero_point=0, axis=None, data=None):
    source = tensor(dims, type_name, data=data)
    return op("Dequantize", [source], [tensor(dims)], **_table(dims, 1 / 64, zero_point, axis))


def int8_weights(dims, **how):
    return dequantized(dims, "s8", data="even", **how)


def quantize(x, type_name="s8", scale=1 / 8, axis=None):
    return op("Quantize", [x], [tensor(x.dims, type_name)], **_table(x.dims, scale, 0, axis))


def matmul(a, b, *bias):
    return op("MatMul", [a, b, *bias], [tensor([*a.dims[:-1], b.dims[-1]])])


def window(stride=1, padding=0, **more):
    """For two spatial dimensions."""
    return {"strides": [stride] * 2, "pads_begin": [padding] * 2, "pads_end": [padding] * 2, **more}


def conv_transpose(x, weights, stride):
    """Of channels-last data."""
    sizes = [(n - 1) * stride + k for n, k in zip(x.dims[1:3], weights.dims[:2], strict=True)]
    result = tensor([x.dims[0], *sizes, weights.dims[2]])
    return op("ConvTranspose", [x, weights], [result], **window(stride, dilations=[1, 1]))


def attention(heads, length, mask=lambda scores: scores, axis=-1):
    """`mask` adds the ops between the scaled scores and the softmax."""
    query, value = tensor([2, heads, length, 64]), tensor([2, heads, length, 64])
    scores = matmul(query, tensor([2, heads, 64, length]))
    scores = mask(op("Multiply", [scores, tensor([1], data=(0.1, 0.2))]))
    return matmul(op("SoftMax", [scores], axis=axis), value)

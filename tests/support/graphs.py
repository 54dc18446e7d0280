"""Short ways to build and run graphs, and one valid use of each kind of op."""

import numpy as np

import dnnl
from dnnl.graph import graph, logical_tensor, op, partition, tensor

CPU = dnnl.engine.kind.cpu
Layout = logical_tensor.layout_type


def lt(tid, dims=None, of="f32", strides=None, constant=False):
    """Row-major unless `strides` says otherwise. Without `dims`, the compile finds the shape."""
    data_type = logical_tensor.data_type[of]
    kind = logical_tensor.property_type["constant" if constant else "undef"]
    if dims is None:
        return logical_tensor(tid, data_type, -1, Layout.strided, kind)
    return logical_tensor(tid, data_type, list(dims), strides or Layout.strided, kind)


def make_op(op_id, kind, inputs, outputs, /, **attributes):
    made = op(op_id, op.kind[kind], inputs, outputs, kind)
    for name, value in attributes.items():
        made.set_attr(op.attr[name], value)
    return made


def partitions_of(*ops, policy=partition.policy.fusion):
    whole = graph(CPU)
    for each in ops:
        whole.add_op(each)
    whole.finalize()
    return whole.get_partitions(policy)


def compile_op(engine, kind, inputs, outputs, /, **attributes):
    alone = partition(make_op(0, kind, inputs, outputs, **attributes), CPU)
    return alone.compile(inputs, outputs, engine)


def run(compiled, stream, inputs, output_ids):
    """`inputs` has an array for each id, in the order of the compile. Gives f32 arrays."""
    engine = stream.get_engine()
    shapes = {tid: compiled.query_logical_tensor(tid).get_dims() for tid in output_ids}
    outputs = {tid: np.full(dims, np.nan, np.float32) for tid, dims in shapes.items()}
    tensors = [
        [tensor(compiled.query_logical_tensor(tid), engine, array) for tid, array in side.items()]
        for side in (inputs, outputs)
    ]
    compiled.execute(stream, *tensors)
    stream.wait()
    return list(outputs.values())


def typed(shape):
    """A shape is dims, or (dims, data type)."""
    return shape if isinstance(shape, tuple) else (shape, "f32")


def ports(shapes, first_id):
    return [lt(tid, *typed(shape)) for tid, shape in enumerate(shapes, first_id)]


def _examples():
    image, small, filters, channels, rows = [2, 6, 6, 4], [2, 3, 3, 4], [3, 3, 4, 4], [4], [2, 6, 6]
    window = {"strides": [1, 1], "dilations": [1, 1], "pads_begin": [1, 1], "pads_end": [1, 1]}
    pool = {"strides": [2, 2], "kernel": [2, 2], "pads_begin": [0, 0], "pads_end": [0, 0]}
    average = pool | {"exclude_pad": True}
    epsilon, resize = {"epsilon": 1e-5}, {"mode": "nearest", "scales": [0.5, 0.5]}
    quantized, by_channel = (image, "s8"), {"qtype": "per_channel", "axis": 3}
    table = by_channel | {"scales": [0.5] * 4, "zps": [0] * 4}
    found = {
        "AvgPool": ([image], [small], average),
        "AvgPoolBackward": ([small], [image], average | {"src_shape": image}),
        "BatchNormForwardTraining": ([image, *[channels] * 4], [image, *[channels] * 4], epsilon),
        "BatchNormInference": ([image, *[channels] * 4], [image], epsilon),
        "BatchNormTrainingBackward": (
            [image, image, *[channels] * 3],
            [image, channels, channels],
            epsilon,
        ),
        "BiasAdd": ([image, channels], [image], {}),
        "Concat": ([image, [2, 6, 6, 3]], [[2, 6, 6, 7]], {"axis": -1}),
        "Dequantize": ([quantized], [image], table),
        "DynamicDequantize": ([quantized, channels], [image], by_channel),
        "DynamicQuantize": ([image, channels], [quantized], by_channel),
        "GenIndex": ([image], [(image, "s32")], {"axis": 1}),
        "GreaterEqual": ([image, channels], [(image, "boolean")], {}),
        "GroupNorm": ([image, channels, channels], [image, [2, 2], [2, 2]], {"groups": 2}),
        "Interpolate": ([image], [small], resize),
        "InterpolateBackward": ([image, small], [image], resize),
        "LayerNorm": ([image, channels, channels], [image, rows, rows], {"begin_norm_axis": -1}),
        "LayerNormBackward": (
            [image, image, rows, rows, channels, channels],
            [image, channels, channels],
            {},
        ),
        "MatMul": ([[2, 5, 3], [4, 3], channels], [[2, 5, 4]], {"transpose_b": True}),
        "MaxPool": ([image], [small], pool | {"dilations": [1, 1]}),
        "MaxPoolBackward": ([image, small], [image], pool | {"dilations": [1, 1]}),
        "PReLU": ([image, channels], [image], {}),
        "PReLUBackward": ([image, channels, image], [image, channels], {}),
        "Quantize": ([image], [quantized], table),
        "RMSNorm": ([image, channels], [image], {}),
        "Select": ([(channels, "boolean"), image, image], [image], {}),
        "TypeCast": ([image], [(image, "bf16")], {}),
    }
    for name, data in [("Convolution", {"dst_shape": image}), ("ConvTranspose", {})]:
        found[name] = ([image, filters, channels], [image], window | {"groups": 1})
        found[f"{name}BackwardData"] = ([image, filters], [image], window | data)
        weights = window | {"weights_shape": filters}
        found[f"{name}BackwardWeights"] = ([image, image], [filters], weights)
    for name in ["Add", "Divide", "Maximum", "Minimum", "Multiply", "Subtract"]:
        found[name] = ([image, [6, 1, 4]], [image], {})
    for name in ["L1", "L2", "Max", "Mean", "Min", "Prod", "Sum"]:
        found[f"Reduce{name}"] = ([image], [[2, 4]], {"axes": [1, -2], "keep_dims": False})
    for name in ["Exp", "Log", "Reorder", "Round", "Square"]:
        found[name] = ([image], [image], {})
    plain = ["Abs", "GELU", "HardSwish", "Mish", "ReLU", "Sigmoid", "SoftPlus", "Sqrt", "Tanh"]
    with_gradient = {name: {} for name in plain} | {
        "Clamp": {"min": 0.0, "max": 1.0},
        "Elu": {"alpha": 1.0},
        "HardSigmoid": {"alpha": 0.2, "beta": 0.5},
        "LogSoftmax": {"axis": -1},
        "SoftMax": {"axis": 1},
    }
    for name, attributes in with_gradient.items():
        found[name] = ([image], [image], attributes)
        found[f"{name}Backward"] = ([image, image], [image], attributes)
    found["LeakyReLU"] = ([image], [image], {"alpha": 0.1})
    return {name: found[name] for name in sorted(found) if name in op.kind.__members__}


# For each kind that a CPU runs by itself: its input shapes, output shapes and attributes.
EXAMPLES = _examples()

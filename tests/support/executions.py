"""One small execution of every primitive, forward and backward, for tests that sweep them all.

Which arguments each takes is written down here from oneDNN's manual, not asked of the guards.
"""

from dataclasses import dataclass

import numpy as np

import dnnl
from dnnl import algorithm, memory, normalization_flags, prop_kind
from support.descs import TRAINING, chosen, desc, plain

IMAGE, HALVED, FILTERS = [2, 4, 6, 6], [2, 4, 3, 3], [4, 4, 3, 3]
WINDOW = ([1, 1], [1, 1], [1, 1])
POOL = ([2, 2], [2, 2], [0, 0], [0, 0], [0, 0])
AFFINE = normalization_flags.use_scale | normalization_flags.use_shift


def key_of(name):
    """The number of an argument such as "SRC" or "MULTIPLE_SRC + 1"."""
    name, _, index = name.partition(" + ")
    return getattr(dnnl, f"DNNL_ARG_{name}") + int(index or 0)


def forward_of(name):
    return name.partition("_backward")[0] + "_forward"


def is_rnn(name):
    return name.rpartition("_")[0] in _GATES


def bytes_of(mem):
    """The storage of a memory, whatever its layout."""
    data = mem.get_data_handle()  # None if there are no elements
    return np.frombuffer(data.view() if data else bytearray(), np.uint8)


@dataclass
class Execution:
    pd: object
    primitive: object
    inputs: dict  # by name
    outputs: dict
    forward: "Execution | None"  # of a backward pass

    @property
    def memories(self):
        return self.inputs | self.outputs

    @property
    def step(self):
        """As `dnnl.plan` takes it."""
        return self.primitive, {key_of(name): mem for name, mem in self.memories.items()}

    def run(self, stream, **changes):
        """Executes with some arguments replaced, or left out if None."""
        memories = self.memories | changes
        self.primitive.execute(
            stream, {key_of(name): mem for name, mem in memories.items() if mem is not None}
        )

    def results(self):
        return {n: bytes_of(mem).tobytes() for n, mem in self.outputs.items() if n != "WORKSPACE"}

    def clear(self):
        for name, mem in self.outputs.items():
            if name != "WORKSPACE":
                bytes_of(mem)[:] = 0


def _one_way(eng, md):
    image, halved = md(IMAGE), md(HALVED)
    sources = "MULTIPLE_SRC + 0,MULTIPLE_SRC + 1"
    return {
        "binary": ((eng, algorithm.binary_sub, image, image, image), "SRC_0,SRC_1"),
        "concat": ((eng, md([2, 8, 6, 6]), 1, [image, image]), sources),
        "matmul": ((eng, md([5, 3]), md([3, 4]), md([1, 4]), md([5, 4])), "SRC,WEIGHTS,BIAS"),
        "reduction": ((eng, algorithm.reduction_sum, halved, md([2, 4, 1, 1]), 0.0, 0.0), "SRC"),
        "reorder": ((eng, image, eng, desc(image.get_dims(), "acdb")), "SRC"),
        "sum": ((eng, image, [2.0, 3.0], [image, image]), sources),
    }


def _two_way(eng, md):
    image, halved, filters, bias = md(IMAGE), md(HALVED), md(FILTERS), md([4])
    rows, matrix, columns, slopes = md([5, 3]), md([4, 3]), md([5, 4]), md([1, 4, 1, 1])
    found = {}

    def pair(name, forward, backward, inputs, outputs, backward_inputs, backward_outputs):
        found[f"{name}_forward"] = ((eng, TRAINING, *forward), inputs, outputs)
        found[f"{name}_backward"] = ((eng, *backward), backward_inputs, backward_outputs)

    def weighted(name, first, src, weights, dst, last):
        with_bias = (*first, src, weights, bias, dst, *last)
        found[f"{name}_forward"] = ((eng, TRAINING, *with_bias), "SRC,WEIGHTS,BIAS", "DST")
        data = (eng, *first, src, weights, dst, *last)
        found[f"{name}_backward_data"] = (data, "DIFF_DST,WEIGHTS", "DIFF_SRC")
        gradients = "DIFF_WEIGHTS,DIFF_BIAS"
        found[f"{name}_backward_weights"] = ((eng, *with_bias), "DIFF_DST,SRC", gradients)

    weighted("convolution", [algorithm.convolution_direct], image, filters, image, WINDOW)
    weighted("deconvolution", [algorithm.deconvolution_direct], image, filters, image, WINDOW)
    weighted("inner_product", [], rows, matrix, columns, ())

    for name, last in [("batch", (1e-5,)), ("layer", (1e-5,)), ("group", (2, 1e-5))]:
        pair(
            f"{name}_normalization",
            (image, image, *last, AFFINE),
            (prop_kind.backward, image, image, image, *last, AFFINE),
            *("SRC,SCALE,SHIFT", "DST,MEAN,VARIANCE"),
            *("SRC,MEAN,VARIANCE,SCALE,DIFF_DST", "DIFF_SRC,DIFF_SCALE,DIFF_SHIFT"),
        )

    def simple(name, forward, backward, also_reads=""):
        pair(name, forward, backward, "SRC", "DST", "DIFF_DST" + also_reads, "DIFF_SRC")

    two, three = (image, image), (image, image, image)
    tanh, across = algorithm.eltwise_tanh, algorithm.lrn_across_channels
    softmax, nearest = algorithm.softmax_accurate, algorithm.resampling_nearest
    pooling = (algorithm.pooling_max, image, halved, *POOL)
    simple("eltwise", (tanh, *two, 0.0, 0.0), (tanh, *three, 0.0, 0.0), ",SRC")
    simple("lrn", (across, *two, 3, 0.1, 0.75, 1.0), (across, *three, 3, 0.1, 0.75, 1.0), ",SRC")
    simple("pooling", pooling, pooling)
    simple("resampling", (nearest, image, halved), (nearest, image, halved))
    simple("shuffle", (*two, 1, 2), (*two, 1, 2))
    simple("softmax", (softmax, *two, 1), (softmax, *three, 1), ",DST")
    pair(
        "prelu",
        (image, slopes, image),
        (image, slopes, image, slopes, image),
        *("SRC,WEIGHTS", "DST", "SRC,WEIGHTS,DIFF_DST", "DIFF_SRC,DIFF_WEIGHTS"),
    )

    for name, gates in _GATES.items():
        steps, batch, width = 3, 2, 4
        layer, state = md([steps, batch, width]), md([1, 1, batch, width])
        weights = chosen([1, 1, width, gates, width])
        states = ["ITER", "ITER_C"] if name == "lstm" else ["ITER"]
        reads = {"SRC_LAYER": layer} | {f"SRC_{each}": state for each in states}
        if "augru" in name:
            reads["AUGRU_ATTENTION"] = md([steps, batch, 1])
        reads |= {"WEIGHTS_LAYER": weights, "WEIGHTS_ITER": weights}
        reads["BIAS"] = md([1, 1, gates + ("lbr" in name), width])
        writes = {"DST_LAYER": layer} | {f"DST_{each}": state for each in states}
        first = (tanh,) * (name == "vanilla_rnn") + (dnnl.rnn_direction.unidirectional_left2right,)
        mds = [*reads.values(), *writes.values()]
        pair(
            name,
            (*first, *mds),
            (prop_kind.backward, *first, *mds, *mds),
            *(",".join(reads), ",".join(writes)),
            ",".join([*reads, *writes, *(f"DIFF_{each}" for each in writes)]),
            ",".join(f"DIFF_{each}" for each in reads),
        )
    return found


_GATES = {"vanilla_rnn": 1, "lstm": 4, "gru": 3, "lbr_gru": 3, "augru": 3, "lbr_augru": 3}


def cases(eng, md):
    """For each primitive, its constructor's arguments, its inputs and its outputs."""
    one_way = {name: (*case, "DST") for name, case in _one_way(eng, md).items()}
    return one_way | _two_way(eng, md)


NAMES = [name for name in cases(None, plain) if hasattr(dnnl, name)]


def random_memory(md, engine, seed=0):
    mem = memory(md, engine)
    values = bytes_of(mem).view(np.float32)
    values[:] = np.random.default_rng(seed).uniform(0.1, 1, values.size)
    return mem


def execution(name, engine, md=plain, **options):
    """Makes the named primitive and its arguments. `md` turns dims into a descriptor.

    A backward pass gets the workspace of a forward pass that has run.
    """
    arguments, inputs, outputs = cases(engine, md)[name]
    forward = None
    if "_backward" in name:
        forward = execution(forward_of(name), engine, md)
        forward.run(dnnl.stream(engine))
        arguments = (*arguments, forward.pd)
    cls = getattr(dnnl, name)
    pd = cls.primitive_desc(*arguments, **options)

    def expected(argument):
        return pd.query_md(dnnl.query.exec_arg_md, key_of(argument))

    made = Execution(
        pd,
        cls(pd),
        {n: random_memory(expected(n), engine, key_of(n)) for n in inputs.split(",")},
        {n: memory(expected(n), engine) for n in outputs.split(",")},
        forward,
    )
    if not pd.workspace_desc().is_zero():
        if forward:
            made.inputs["WORKSPACE"] = forward.outputs["WORKSPACE"]
        else:
            made.outputs["WORKSPACE"] = memory(pd.workspace_desc(), engine)
    return made

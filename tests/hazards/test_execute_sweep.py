"""Each kind of mistake in `execute`, made with each argument of each primitive."""

import itertools
import re

import numpy as np
import pytest
from support.descs import plain
from support.executions import NAMES, bytes_of, execution

import dnnl
from dnnl import memory

IN_PLACE = {
    "binary": {("DST", "SRC_0"), ("DST", "SRC_1")},
    "sum": {("DST", "MULTIPLE_SRC + 0")},
    "prelu_forward": {("DST", "SRC")},
    "eltwise_backward": {("DIFF_SRC", "DIFF_DST"), ("DIFF_SRC", "SRC")},
}
for kind in ["eltwise", "softmax", *(f"{k}_normalization" for k in ["batch", "layer", "group"])]:
    IN_PLACE[f"{kind}_forward"] = {("DST", "SRC")}
    IN_PLACE.setdefault(f"{kind}_backward", {("DIFF_SRC", "DIFF_DST")})
for kind in ["vanilla_rnn", "lstm", "gru", "lbr_gru", "augru", "lbr_augru"]:
    states = ["ITER", "ITER_C"] if kind == "lstm" else ["ITER"]
    IN_PLACE[f"{kind}_forward"] = {(f"DST_{s}", f"SRC_{s}") for s in states}
    IN_PLACE[f"{kind}_backward"] = {(f"DIFF_SRC_{s}", f"DIFF_DST_{s}") for s in states}


@pytest.fixture(params=NAMES)
def name(request):
    return request.param


@pytest.fixture
def case(name, engine, stream):
    """Afterwards, no refused call may have written anything, and the objects must still work."""
    case, untouched = execution(name, engine), execution(name, engine)
    yield case
    assert case.results() == untouched.results()
    case.run(stream)
    untouched.run(stream)
    assert case.results() == untouched.results()
    assert any(any(result) for result in case.results().values())


def refusal(case, stream, argument, mem):
    with pytest.raises(dnnl.error, match=re.escape(f"DNNL_ARG_{argument}") + r"\b") as caught:
        case.run(stream, **{argument: mem})
    assert isinstance(caught.value, ValueError)
    assert caught.value.status == dnnl.status.invalid_arguments
    return str(caught.value)


def test_the_sweep_covers_every_primitive():
    classes = (getattr(dnnl, name) for name in dir(dnnl))
    primitives = {
        c.__name__ for c in classes if isinstance(c, type) and issubclass(c, dnnl.primitive)
    }
    assert primitives - {"primitive"} == set(NAMES)


def test_an_argument_without_data(case, engine, stream):
    for argument, mem in case.memories.items():
        assert "is missing" in refusal(case, stream, argument, None)
        assert "is missing" in refusal(case, stream, argument, memory())
        assert "empty descriptor" in refusal(case, stream, argument, memory(memory.desc(), engine))
        assert "is null" in refusal(case, stream, argument, memory(mem.get_desc(), engine, None))


def test_another_shape_type_or_layout(case, engine, stream):
    for argument, mem in case.memories.items():
        md = mem.get_desc()
        dims, data_type = md.get_dims(), md.get_data_type()
        wrong = [plain([*dims[:-1], dims[-1] // 2], data_type)]
        if argument != "WORKSPACE":
            wrong.append(plain([dims[0] + 1, *dims[1:]]))
            wrong.append(memory.desc(dims, memory.data_type.s32, md.get_strides()))
            wrong.append(memory.desc(dims, data_type, [2 * s for s in md.get_strides()]))
        for other in wrong:
            message = refusal(case, stream, argument, memory(other, engine))
            assert f"but is {other.get_data_type()} {other.get_dims()}" in message
            assert argument == "WORKSPACE" or f"must be {data_type} {dims}" in message


def test_an_argument_that_would_be_ignored(name, case, engine, stream):
    extra = memory(plain([4]), engine)
    unused = {"BIAS", "SCALE", "MEAN", "DIFF_BIAS", "SCRATCHPAD", "MULTIPLE_SRC + 2"}
    for argument in unused - set(case.memories):
        assert "would be ignored" in refusal(case, stream, argument, extra)


def test_a_read_only_output(case, engine, stream):
    for argument, mem in case.outputs.items():
        frozen = memory(mem.get_desc(), engine, bytes_of(mem).tobytes())
        assert "read-only" in refusal(case, stream, argument, frozen)


def test_read_only_inputs_are_valid(name, engine, stream):
    case, reference = execution(name, engine), execution(name, engine)
    frozen = {
        argument: memory(mem.get_desc(), engine, bytes_of(mem).tobytes())
        for argument, mem in case.inputs.items()
        if argument != "WORKSPACE"
    }
    case.run(stream, **frozen)
    reference.run(stream)
    assert case.results() == reference.results()


def on_one_buffer(case, engine, arguments, shift=0):
    sizes = [case.memories[argument].get_desc().get_size() for argument in arguments]
    storage = np.zeros(max(sizes) + shift, np.uint8)
    return {
        argument: memory(case.memories[argument].get_desc(), engine, storage[index * shift :])
        for index, argument in enumerate(arguments)
    }


def test_an_output_over_another_argument(name, case, engine, stream):
    for pair in itertools.product(case.outputs, case.memories):
        is_in_place = pair in IN_PLACE.get(name, ())
        if pair[0] == pair[1] or (is_in_place and "ITER" in pair[0]):
            continue
        with pytest.raises(dnnl.error, match="shares bytes with") as caught:
            case.run(stream, **on_one_buffer(case, engine, pair, shift=4 * is_in_place))
        assert all(f"DNNL_ARG_{argument}" in str(caught.value) for argument in pair)


@pytest.mark.parametrize("name", [name for name in NAMES if name in IN_PLACE])
def test_in_place_gives_the_same_result(name, engine, stream):
    reference = execution(name, engine)
    reference.run(stream)
    for output, source in IN_PLACE[name]:
        case = execution(name, engine)
        case.outputs[output] = case.inputs[source]
        case.run(stream)
        assert case.results() == reference.results()

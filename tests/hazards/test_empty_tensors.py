"""Tensors with a dimension of size 0."""

import numpy as np
import pytest
from support.cpu import needs_bf16
from support.descs import INFERENCE, TRAINING, chosen, data_type, desc, plain
from support.executions import NAMES, bytes_of, execution, is_rnn
from support.graphs import EXAMPLES, compile_op, ports, run
from support.releases import only_on
from support.tensors import matmul_of, numbers, refused, shared

import dnnl
from dnnl import DNNL_ARG_DST as DST
from dnnl import memory

BATCH_SIZES = (2, 5)  # of the images and RNNs in support.executions, and of its matrices


@pytest.mark.parametrize("tag", ["nchw", "nChw16c"])
@pytest.mark.parametrize("name", NAMES)
def test_an_empty_batch_has_gradients_of_zero(name, tag, engine, stream):
    def md(dims):
        emptied = [0 if size in BATCH_SIZES else size for size in dims]
        return desc(emptied, tag) if len(dims) == 4 and emptied[0] == 0 else plain(emptied)

    case = execution(name, engine, md)
    for mem in case.outputs.values():
        bytes_of(mem)[:] = 1
    before = case.results()
    case.run(stream)
    dnnl.plan(stream, [case.step]).run()
    if "_backward" in name and not is_rnn(name):  # an RNN adds to its gradients
        assert not any(b"".join(case.results().values()))
    else:
        assert case.results() == before


def lstm(engine, kind, layer, state, of):
    weights = chosen([1, 1, 4, 4, 4], of)
    return dnnl.lstm_forward.primitive_desc(
        *(engine, kind, dnnl.rnn_direction.unidirectional_left2right, layer, state, state),
        *(weights, weights, plain([1, 1, 4, 4]), layer, state, state),
    )


@pytest.mark.parametrize("kind", [INFERENCE, TRAINING])
@pytest.mark.parametrize("of", [data_type.f32, pytest.param(data_type.bf16, marks=needs_bf16)])
def test_an_rnn_reports_its_empty_batch(kind, of, engine):
    layer, state = plain([3, 0, 4], of), plain([1, 1, 0, 4], of)
    made = lstm(engine, kind, layer, state, of)
    for pd in [made, dnnl.lstm_forward.primitive_desc(made.get())]:
        by_number = pd.query_md(dnnl.query.exec_arg_md, dnnl.DNNL_ARG_SRC_LAYER)
        assert pd.src_layer_desc() == pd.dst_desc(0) == by_number == layer
        assert pd.dst_iter_c_desc() == state
        assert pd.bias_desc() == plain([1, 1, 4, 4])


def test_an_empty_batch_agrees_with_no_other(engine):
    for size in (1, 2, 5):
        with pytest.raises(dnnl.error):
            lstm(engine, INFERENCE, plain([3, 0, 4]), plain([1, 1, size, 4]), data_type.f32)


def test_an_rnn_of_no_steps_has_no_last_state(engine, stream):
    case = execution(
        "lstm_forward", engine, lambda dims: plain([0 if size == 3 else size for size in dims])
    )
    with refused("DNNL_ARG_SRC_LAYER must have elements.*DNNL_ARG_DST_ITER"):
        case.run(stream)


def test_backward_prelu_of_no_channels(engine, stream):
    case = execution("prelu_backward", engine, lambda dims: plain([dims[0], 0, *dims[2:]]))
    assert case.pd.diff_src_desc().get_dims() == [2, 0, 6, 6]
    assert case.outputs["DIFF_WEIGHTS"].get_desc().get_dims() == [1, 0, 1, 1]
    case.run(stream)


def test_a_sum_over_nothing(engine, stream):
    matmul, args = matmul_of(engine, numbers(2, 0), numbers(0, 4), numbers(2, 4))
    with refused("must have elements.*DNNL_ARG_DST is not empty"):
        matmul.execute(stream, args)


def test_empty_tensors_need_no_buffer(engine, stream):
    src, dst = (memory(plain([0, n]), engine, None) for n in (3, 4))
    matmul, args = matmul_of(engine, src, numbers(3, 4), dst)
    matmul.execute(stream, args)

    values = numbers(2, 3)
    rest, joined = shared(engine, values, np.zeros_like(values))
    pd = dnnl.concat.primitive_desc(engine, plain([2, 3]), 0, [src.get_desc(), rest.get_desc()])
    first = dnnl.DNNL_ARG_MULTIPLE_SRC
    dnnl.concat(pd).execute(stream, {first: src, first + 1: rest, DST: joined})
    np.testing.assert_array_equal(joined, values)


@only_on(">=3.11")  # 3.2 gives an empty tensor the size of one row
@pytest.mark.parametrize("kind", [kind for kind in EXAMPLES if "Backward" in kind])
def test_a_graph_op_has_gradients_of_zero_for_an_empty_batch(kind, engine, stream):
    def emptied(dims):
        return [0, *dims[1:]] if dims[0] == 2 else dims

    *sides, usual = EXAMPLES[kind]
    inputs, outputs = (ports(map(emptied, side), 10 * n) for n, side in enumerate(sides))
    attributes = {k: emptied(v) if k.endswith("_shape") else v for k, v in usual.items()}
    compiled = compile_op(engine, kind, inputs, outputs, **attributes)
    arrays = {each.get_id(): numbers(*each.get_dims()) for each in inputs}
    gradients = run(compiled, stream, arrays, [each.get_id() for each in outputs])
    assert not any(each.any() for each in gradients)

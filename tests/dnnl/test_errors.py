"""`dnnl.error` says what was called and, on request, why oneDNN refused."""

import gc

import numpy as np
import pytest
from support.descs import data_type, desc
from support.memories import counting, relu_desc
from support.releases import only_on

import dnnl
from bindweed_runtime import live_objects


def error_from(function, *args, **kwargs):
    with pytest.raises(dnnl.error) as caught:
        function(*args, **kwargs)
    return caught.value


def mismatched_matmul(engine):
    descs = desc([2, 3], "ab"), desc([5, 4], "ab"), desc([2, 4], "ab")
    return error_from(dnnl.matmul.primitive_desc, engine, *descs)


def test_a_missing_engine_is_a_runtime_error_with_a_status():
    assert dnnl.engine.get_count(dnnl.engine.kind.gpu) == 0
    error = error_from(dnnl.engine, dnnl.engine.kind.gpu, 0)
    assert isinstance(error, RuntimeError) and not isinstance(error, ValueError)
    assert error.status is dnnl.status.invalid_arguments
    assert "(invalid_arguments)\n  in dnnl.engine(akind=kind.gpu, index=0)" in str(error)


def test_the_message_shows_each_argument_by_name(engine):
    message = str(mismatched_matmul(engine))
    assert "dnnl.matmul.primitive_desc(aengine=<dnnl.engine cpu>" in message
    assert "weights_desc=<dnnl.memory.desc [5, 4] f32 ab>" in message
    assert "explain()" in message and "ONEDNN_VERBOSE" not in message


def test_the_message_has_an_arrays_shape_and_not_its_contents(engine):
    secret = np.full((300, 300), 1234.5)
    message = str(error_from(dnnl.memory, desc([300, 300], "ab"), engine, secret))
    assert "handle=<ndarray [300, 300] float64>" in message and "1234" not in message


def test_a_status_that_only_the_graph_api_names():
    graph = dnnl.graph.graph(dnnl.engine.kind.cpu)
    error = error_from(graph.add_op, dnnl.graph.op(0, dnnl.graph.op.kind.MatMul))
    assert error.status is dnnl.graph.status.invalid_graph_op
    assert "inputs" in error.explain() and "ONEDNN_VERBOSE" not in error.explain()


@only_on("==3.13.4")
def test_explain_repeats_a_graph_up_to_the_compiling_of_a_partition(engine):
    graph, kinds = dnnl.graph.graph(dnnl.engine.kind.cpu), dnnl.graph.logical_tensor
    source, slopes, target = (
        kinds(n, kinds.data_type.f32, dims, kinds.layout_type.strided)
        for n, dims in enumerate([[2] * 7, [2], [2] * 7])
    )
    op = dnnl.graph.op(0, dnnl.graph.op.kind.PReLU, [source, slopes], [target])
    graph.add_op(op.set_attr(dnnl.graph.op.attr.data_format, "NXC"))
    graph.finalize()
    (partition,) = graph.get_partitions()
    error = error_from(partition.compile, partition.get_input_ports(), [target], engine)
    assert error.explain() == "inconsistent src and dst mds"


def test_explain_says_so_when_it_cannot_repeat_a_call(engine):
    made = dnnl.c.ffi.new("dnnl_primitive_attr_t *")
    dnnl.c.dnnl_primitive_attr_create(made)
    descs = desc([2, 3]), desc([5, 4]), desc([2, 4])
    error = error_from(dnnl.matmul.primitive_desc, engine, *descs, dnnl.primitive_attr(made[0]))
    assert "cannot be repeated" in error.explain() and "ONEDNN_VERBOSE" in error.explain()


def test_a_guard_raises_a_value_error_that_is_its_own_explanation(engine, stream):
    relu = dnnl.eltwise_forward(relu_desc(engine, desc([2], "a")))
    source = dnnl.memory.from_array(counting(2), engine)
    error = error_from(relu.execute, stream, {dnnl.DNNL_ARG_SRC: source})
    assert isinstance(error, ValueError) and error.status is dnnl.status.invalid_arguments
    assert "DNNL_ARG_DST" in error.explain() and "<dnnl.memory [2] f32 a>" in str(error)


def test_a_function_that_returns_a_status_raises_it():
    assert dnnl.set_verbose(0) is None
    assert error_from(dnnl.set_verbose, 99).status is dnnl.status.invalid_arguments


def test_an_error_from_any_source_has_the_message_field_of_the_header(engine):
    md = desc([2], "a")
    assert error_from(md.reshape, [3]).message == "could not reshape a memory descriptor"
    assert error_from(dnnl.set_verbose, 99).message.startswith("set_verbose failed")
    assert error_from(dnnl.memory, md, engine, b"").message.endswith("got 0")
    assert dnnl.error("by the user").message == "by the user"


def test_explain_gives_onednns_reason_and_prints_nothing(engine, capfd):
    error = mismatched_matmul(engine)
    engine.close()
    assert error.explain() == "dimension src:1 is inconsistent with weights:0"
    assert capfd.readouterr() == ("", "")


def test_explain_repeats_attributes_and_post_ops_as_they_were(engine):
    ops, attr = dnnl.post_ops(), dnnl.primitive_attr()
    ops.append_dw(data_type.f32, data_type.f32, data_type.f32, 3, 1, 1)
    attr.set_post_ops(ops=ops)
    copied = dnnl.primitive_attr()
    copied.set_post_ops(attr.get_post_ops())
    descs = [desc([2, 2], "ab")] * 3
    error = error_from(dnnl.matmul.primitive_desc, engine, *descs, attr=copied)
    copied.set_post_ops(dnnl.post_ops())
    assert error.status is dnnl.status.unimplemented
    assert "unsupported post-op" in error.explain()


def test_explain_repeats_a_forward_hint(engine):
    md, other = desc([2, 3], "ab"), desc([2, 4], "ab")
    algorithm = dnnl.algorithm.eltwise_relu
    hint = relu_desc(engine, md)
    backward = dnnl.eltwise_backward.primitive_desc
    error = error_from(backward, engine, algorithm, md, other, md, 0.0, 0.0, hint)
    assert "inconsistent" in error.explain()


def test_explain_names_the_implementations_that_gave_each_reason(engine):
    reasons = error_from(relu_desc, engine, desc([2, 3], "ab", "f64")).explain().splitlines()
    assert len(set(reasons)) == len(reasons)
    assert any(reason.startswith("unsupported datatype") and "ref" in reason for reason in reasons)


def test_explain_for_a_reorder_of_memory(engine):
    source = dnnl.memory.from_array(counting(2, 3), engine)
    assert "inconsistent" in error_from(source.to, desc([3, 2], "ab")).explain()


def test_an_error_without_its_traceback_keeps_no_object_alive(engine):
    gc.collect()
    before = live_objects()
    error = mismatched_matmul(engine).with_traceback(None)
    gc.collect()
    assert live_objects() == before and error.status is dnnl.status.invalid_arguments


def test_the_call_names_a_destination_as_users_do(engine, stream):
    target = dnnl.memory.from_array(np.ones(2, np.float32), engine)
    error = error_from(dnnl.reorder(target, target).execute, stream, {dnnl.DNNL_ARG_DST: target})
    assert "args={DNNL_ARG_DST: " in str(error)

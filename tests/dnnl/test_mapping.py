"""How oneDNN's C++ reads in Python: enums, overloads, defaults, handles and the C API."""

import copy
import enum
import gc

import numpy as np
import pytest
from support.descs import data_type, desc, format_tag
from support.memories import counting, relu_desc
from support.releases import only_on

import dnnl
from dnnl import c, memory

CPU = dnnl.engine.kind.cpu


def test_enums_iterate_and_look_up_by_name_and_value():
    hints = dnnl.cpu_isa_hints
    assert issubclass(hints, enum.IntEnum)
    assert [(str(hint), int(hint)) for hint in hints] == [("no_hints", 0), ("prefer_ymm", 1)]
    assert dnnl.query["engine"] is dnnl.query(1) is dnnl.query.engine
    with pytest.raises(ValueError):
        dnnl.query(9999)


def test_an_alias_is_the_same_member():
    assert format_tag.nchw is format_tag.abcd is format_tag.__members__["nchw"]


def test_flags_combine(engine):
    flags = dnnl.normalization_flags
    both = flags.use_scale | flags.use_shift
    md = desc([2, 3], "ab")
    kind = dnnl.prop_kind.forward_training
    pd = dnnl.batch_normalization_forward.primitive_desc(engine, kind, md, md, 1e-5, both)
    assert pd.get_flags() == both and flags.use_shift in pd.get_flags()
    assert issubclass(dnnl.stream.flags, enum.IntFlag)


@only_on(">=3.12")
def test_a_c_enum_is_a_flag_if_its_cpp_twin_is():
    assert issubclass(c.dnnl_graph_dump_mode_t, enum.IntFlag)
    assert c.dnnl_graph_dump_mode_subgraph | c.dnnl_graph_dump_mode_graph == 3


@pytest.mark.parametrize("kind", [1, True, "cpu", data_type.f16, c.dnnl_cpu])
def test_an_enum_parameter_takes_that_enum_only(kind):
    with pytest.raises(TypeError):
        dnnl.engine(kind, 0)
    with pytest.raises(TypeError):
        dnnl.engine.get_count(kind)


def test_numbers_are_checked():
    assert dnnl.engine(CPU, np.int8(0))
    for index, error in [(-1, OverflowError), (2**64, OverflowError), (0.0, TypeError)]:
        with pytest.raises(error):
            dnnl.engine(CPU, index)
    with pytest.raises(TypeError):
        desc([2.0], "a")
    with pytest.raises(OverflowError):
        desc([2**63], "a")


@pytest.mark.parametrize("dims", [[2, 3], (2, 3), range(2, 4), np.array([2, 3], np.int32)])
def test_dims_are_any_sequence_and_come_back_as_a_list(dims):
    assert desc(dims, "ab").get_dims() == [2, 3]


def test_overloads_are_told_apart_by_type_and_by_keyword():
    by_tag = memory.desc(aformat_tag=format_tag.ba, adims=[2, 3], adata_type=data_type.f32)
    assert by_tag == memory.desc([2, 3], data_type.f32, strides=[1, 2]) == desc([2, 3], [1, 2])
    assert by_tag != desc([2, 3], "ab") and memory.desc(by_tag.get_blob()) == by_tag


def test_no_match_lists_the_signatures_and_what_was_given():
    with pytest.raises(TypeError) as caught:
        memory.desc([2, 3], data_type.f32, "ab")
    assert all(word in str(caught.value) for word in ("aformat_tag", "strides", "blob", "str"))


def test_a_default_in_the_middle_may_be_left_out(engine):
    descs = desc([2, 3]), desc([5, 4]), desc([2, 4])
    assert not dnnl.matmul.primitive_desc(engine, *descs, allow_empty=True)
    with pytest.raises(TypeError):
        dnnl.matmul.primitive_desc(engine, *descs, attr=None)


def test_defaults_and_outputs():
    ops = dnnl.post_ops()
    ops.append_sum(zero_point=3)
    ops.append_eltwise(dnnl.algorithm.eltwise_clip, -1, 2.5)
    assert ops.len() == 2 and ops.get_params_sum(0) == (1.0, 3, data_type.undef)
    assert ops.get_params_eltwise(1) == (dnnl.algorithm.eltwise_clip, -1.0, 2.5)


def test_macros():
    assert (dnnl.DNNL_ARG_SRC, dnnl.DNNL_RUNTIME_DIM_VAL) == (1, -(2**63))
    assert dnnl.DNNL_ARG_ATTR_MULTIPLE_POST_OP(2) == 3 * dnnl.DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE
    assert not [name for name in dir(dnnl) if name.startswith("BUILD_")]


def test_classes_keep_their_bases_and_what_using_brings_in(engine, stream):
    assert isinstance(relu_desc(engine, desc([2], "a")), dnnl.primitive_desc_base)
    source, target = memory.from_array(counting(2), engine), memory(desc([2], "a"), engine)
    reorder = dnnl.reorder(source, target)
    assert isinstance(reorder, dnnl.primitive) and reorder.get_kind() is dnnl.primitive.kind.reorder
    reorder.execute(stream, {dnnl.DNNL_ARG_FROM: source, dnnl.DNNL_ARG_TO: target})
    stream.wait()
    assert np.asarray(target).tolist() == [0, 1]


@pytest.fixture(params=["engine", "stream", "memory", "primitive_attr"])
def make(request, engine):
    arguments = {"engine": (CPU, 0), "stream": (engine,), "memory": (desc([2], "a"), engine)}
    return lambda: getattr(dnnl, request.param)(*arguments.get(request.param, ()))


@pytest.mark.parametrize("cls", [dnnl.engine, dnnl.stream, memory, dnnl.primitive, dnnl.matmul])
def test_a_default_handle_is_empty_and_false(cls):
    assert not cls() and cls() == cls() and cls().get(allow_empty=True) is None
    with pytest.raises(dnnl.error, match="not initialized"):
        cls().get()


def test_copies_of_a_handle_are_equal_and_outlive_the_original(make):
    first = make()
    cls = type(first)
    copies = [cls(first), cls(first.get()), make()]
    copies[2].reset(first.get(), weak=True)
    assert len({first, *copies}) == 1 and first != make() and first != "handle"
    first.close()
    gc.collect()
    assert all(copies) and len({repr(each) for each in copies}) == 1


def test_close_may_be_repeated_and_ends_use(make):
    with make() as handle:
        assert handle
    handle.close()
    with pytest.raises(ValueError, match="closed"):
        handle.get()


def test_reset_brings_the_other_memorys_bytes(engine):
    mem = memory(desc([2], "a"), engine)
    mem.reset(memory.from_array(counting(3), engine).get())
    gc.collect()
    assert np.asarray(mem).tolist() == [0, 1, 2]


def test_a_c_handle_is_typed_and_keeps_its_owner_alive(stream):
    handle = dnnl.engine(CPU, 0).get()
    gc.collect()
    kind = c.ffi.new("dnnl_engine_kind_t *")
    assert c.dnnl_engine_get_kind(handle, kind) is c.dnnl_success and kind[0] == c.dnnl_cpu
    with pytest.raises(TypeError):
        dnnl.engine(stream.get())
    with pytest.raises(TypeError):
        c.dnnl_stream_wait(handle)


def test_a_stream_waits_and_knows_its_engine(engine):
    stream = dnnl.stream(aengine=engine, aflags=dnnl.stream.flags.in_order)
    assert stream.wait() is stream
    assert stream.get_engine() == engine and hash(stream.get_engine()) == hash(engine)


def test_the_c_api_returns_statuses_and_its_handles_are_adopted_or_borrowed():
    made = c.ffi.new("dnnl_engine_t *")
    assert c.dnnl_engine_create(made, c.dnnl_gpu, 0) is c.dnnl_invalid_arguments
    assert c.dnnl_engine_create(made, c.dnnl_cpu, 0) is c.dnnl_success
    dnnl.engine(made[0], weak=True).close()
    assert dnnl.engine(made[0]).get_kind() is CPU
    assert c.dnnl_dt2str(c.dnnl_f32) == "f32"


def test_a_descriptor_hashes_by_value():
    table = {desc([1, 3], "ab"): "row", desc([3, 1], "ab"): "column", memory.desc(): "zero"}
    assert table[desc([1, 3], [7, 1])] == "row" and table[memory.desc()] == "zero"
    assert hash(desc([2, 3], "ab")) != hash(desc([2, 3], "ba"))


def test_a_closed_key_does_not_spoil_its_dict(engine):
    for alive in (desc([2, 3], "ab"), engine):
        with copy.copy(alive) as key:
            table = {key: "old"}
            assert table[alive] == "old"
        assert key == key and key != alive and alive != key
        assert table.setdefault(alive, "new") == "new"
        assert table.pop(key) == "old" and table == {alive: "new"}


def test_a_handle_copies_but_is_not_made_from_none(engine):
    assert copy.copy(engine) == engine
    with pytest.raises(TypeError, match="must not be None"):
        dnnl.stream(None)


def test_an_error_is_made_as_in_cpp():
    error = dnnl.error(c.dnnl_unimplemented, "not yet")
    assert (error.status, str(error)) == (dnnl.status.unimplemented, "not yet")


def test_the_c_api_takes_dims_shorter_than_their_type():
    out = c.ffi.new("dnnl_memory_desc_t *")
    status = c.dnnl_memory_desc_create_with_tag(out, 2, np.array([2, 3]), c.dnnl_f32, c.dnnl_ab)
    assert status is c.dnnl_success
    assert memory.desc(out[0]).get_dims() == [2, 3]

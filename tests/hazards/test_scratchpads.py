"""The scratchpad mode that a program asks for is the one that it sees."""

import pytest
from support.descs import plain
from support.executions import NAMES, execution, key_of
from support.tensors import attributes, refused

import dnnl
from dnnl import memory, query, scratchpad_mode


def with_user_mode(name, engine):
    return execution(name, engine, attr=attributes(scratchpad_mode=[(scratchpad_mode.user,)]))


@pytest.mark.parametrize("name", NAMES)
def test_both_modes_report_themselves_and_agree(name, engine, stream):
    library, user = execution(name, engine), with_user_mode(name, engine)
    size = user.pd.scratchpad_desc().get_size()
    for case, mode in [(library, scratchpad_mode.library), (user, scratchpad_mode.user)]:
        visible = size if case is user else 0
        for pd in [case.pd, type(case.pd)(case.pd.get())]:
            assert pd.get_primitive_attr().get_scratchpad_mode() == mode
            assert pd.scratchpad_desc().get_size() == visible
            assert pd.query_md(query.scratchpad_md).get_size() == visible
            assert pd.query_md(query.exec_arg_md, dnnl.DNNL_ARG_SCRATCHPAD).get_size() == visible
            assert pd.query_s64(query.memory_consumption_s64) == size - visible

    library.run(stream, SCRATCHPAD=memory(library.pd.scratchpad_desc(), engine))
    user.run(stream, SCRATCHPAD=memory(plain([size + 100], memory.data_type.u8), engine))
    assert user.results() == library.results()


def test_the_attribute_that_was_passed_is_unchanged(engine):
    attr = dnnl.primitive_attr()
    execution("lstm_forward", engine, attr=attr)
    assert attr.get_scratchpad_mode() == scratchpad_mode.library


def test_a_user_scratchpad_is_checked(engine, stream):
    case = with_user_mode("lstm_forward", engine)
    md = case.pd.scratchpad_desc()
    with refused(f"DNNL_ARG_SCRATCHPAD is missing: expected at least {md.get_size()} "):
        case.run(stream)
    with refused("DNNL_ARG_SCRATCHPAD must be at least"):
        case.run(stream, SCRATCHPAD=memory(plain([md.get_size() - 1], md.get_data_type()), engine))
    with refused("read-only"):
        case.run(stream, SCRATCHPAD=memory(md, engine, bytes(md.get_size())))


def test_the_c_api_can_run_a_primitive_with_a_hidden_scratchpad(engine, stream):
    case, reference = (execution("lstm_forward", engine) for _ in range(2))
    args = dnnl.c.ffi.new("dnnl_exec_arg_t[]", len(case.memories))
    for arg, (name, mem) in zip(args, case.memories.items(), strict=True):
        arg.arg, arg.memory = key_of(name), mem.get()
    status = dnnl.c.dnnl_primitive_execute(case.primitive.get(), stream.get(), len(args), args)
    reference.run(stream)
    assert status == dnnl.c.dnnl_success
    assert case.results() == reference.results()

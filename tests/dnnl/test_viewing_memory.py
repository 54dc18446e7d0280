"""Memory comes out as arrays: views of plain layouts, copies of blocked ones."""

import re

import ml_dtypes
import numpy as np
import pytest
from support.child import run_source
from support.descs import desc, format_tag
from support.memories import counting, matmul, raw
from support.releases import only_on

import dnnl
from dnnl import memory


def test_a_view_shares_the_bytes_and_a_copy_does_not(engine):
    mem = memory(desc([2, 3], "ba"), engine)
    np.asarray(mem)[...] = counting(2, 3)
    np.array(mem)[...] = -1
    assert raw(mem).tolist() == [0, 3, 1, 4, 2, 5]
    assert np.asarray(mem, np.float64).dtype == np.float64
    with pytest.raises(ValueError, match="copy"):
        np.asarray(mem, np.float64, copy=False)


def test_new_memory_is_aligned_to_a_cache_line(engine):
    memories = [memory(desc([size], "a"), engine) for size in range(1, 30)]
    assert {mem.get_data_handle().address % 64 for mem in memories} == {0}


def test_reorder_to_nhwc(engine):
    mem = memory.from_array(counting(1, 2, 3, 4), engine).to(desc([1, 2, 3, 4], "nhwc"))
    assert raw(mem)[:4].tolist() == [0, 12, 1, 13]
    np.testing.assert_array_equal(mem, counting(1, 2, 3, 4))


def test_to_refuses_other_dims(engine):
    with pytest.raises(dnnl.error, match=r"\[3, 2\]"):
        memory.from_array(counting(2, 3), engine).to(desc([3, 2], "ab"))
    with pytest.raises(TypeError, match=r"takes a memory\.desc"):
        memory.from_array(counting(2, 3), engine).to([3, 2])


def test_a_blocked_layout_is_a_read_only_copy_in_logical_order(engine):
    source = counting(1, 3, 2, 2)
    mem = memory.from_array(source, engine).to(desc([1, 3, 2, 2], "nChw8c"))
    assert raw(mem)[:8].tolist() == [0, 4, 8, 0, 0, 0, 0, 0]
    np.testing.assert_array_equal(mem, source)
    assert not np.asarray(mem).flags.writeable and np.array(mem).flags.writeable
    with pytest.raises(ValueError, match=r"\.to\("):
        np.asarray(mem, copy=False)


def test_numpy_undoes_what_onednn_does_for_a_sample_of_all_blocked_tags(engine):
    names = [n for n in format_tag.__members__ if re.fullmatch(r"[a-fA-F]+(\d+[a-f])+", n)]
    assert len(names) > 400
    for name in names[::9]:
        shape = (19, 35, 3, 2, 2, 2)[: len(re.match(r"\D+", name)[0])]
        mem = memory.from_array(counting(*shape), engine).to(desc(shape, name))
        np.testing.assert_array_equal(mem, counting(*shape), err_msg=name)


def test_part_of_a_blocked_layout(engine):
    source = counting(2, 20, 3, 3)
    whole = memory.from_array(source, engine).to(desc(source.shape, "nChw8c"))
    part = whole.get_desc().submemory_desc([1, 12, 2, 3], [1, 8, 1, 0])
    np.testing.assert_array_equal(memory(part, engine, whole), source[1:, 8:, 1:])


def test_four_bit_elements_are_unpacked(engine):
    mem = memory(desc([2, 2], "ab", "s4"), engine, bytes([0xF1, 0x78]))
    unpacked = np.asarray(mem)
    assert unpacked.dtype == ml_dtypes.int4 and not unpacked.flags.writeable
    assert unpacked.astype(int).tolist() == [[1, -1], [-8, 7]]
    assert np.asarray(mem.to(desc([2, 2], "ab"))).tolist() == [[1, -1], [-8, 7]]


def test_map_data_is_a_bounded_pointer(engine):
    mem = memory(desc([2, 3], "ab"), engine)
    mapped = mem.map_data()
    assert mapped.view().nbytes == 24 and mapped.address == mem.get_data_handle().address
    np.frombuffer(mapped.view(), np.float32)[:] = range(6)
    with pytest.raises(IndexError):
        mapped[24]
    mem.unmap_data(mapped)
    np.testing.assert_array_equal(mem, counting(2, 3))


def test_memory_made_through_the_c_api_has_a_view_too(engine):
    source, md, made = counting(2, 3), desc([2, 3], "ab"), dnnl.c.ffi.new("dnnl_memory_t *")
    assert dnnl.c.dnnl_memory_create(made, md.get(), engine.get(), source) == dnnl.c.dnnl_success
    assert np.shares_memory(np.asarray(memory(made[0])), source)


def test_a_closed_or_empty_memory_has_no_view(engine):
    with memory(desc([2], "a"), engine) as closed:
        pass
    with pytest.raises(ValueError, match="closed"):
        np.asarray(closed)
    with pytest.raises(dnnl.error):
        np.asarray(memory())


def test_views_outlive_their_memory_and_its_bytes_being_replaced():
    # Blocks this large go back to the kernel when freed, so a dangling view would crash.
    run_source("""
        import gc, numpy as np, dnnl
        from support.descs import desc
        engine, size = dnnl.engine(dnnl.engine.kind.cpu, 0), 10_000_000
        lt = dnnl.graph.logical_tensor
        lt = lt(0, lt.data_type.f32, [size], lt.layout_type.strided)
        makers = (lambda: dnnl.memory(desc([size], "a"), engine),
                  lambda: dnnl.graph.tensor(lt, engine))
        viewers = (np.asarray, np.from_dlpack,
                   lambda owner: np.frombuffer(owner.get_data_handle().view(), np.float32))
        for make in makers:
            for view_of in viewers:
                owner = make()
                view = view_of(owner)
                view[-1] = 7
                owner.set_data_handle(np.zeros(size, np.float32))
                assert view[-1] == 7 and np.asarray(owner)[-1] == 0
                second = view_of(owner)
                owner.close()
                del owner
                gc.collect()
                assert view[-1] == 7 and second[-1] == 0
    """)


def logical_tensor(*layout):
    return dnnl.graph.logical_tensor(1, dnnl.graph.logical_tensor.data_type.f32, *layout)


def test_a_graph_tensor_follows_the_rules_of_memory(engine):
    lt, source = logical_tensor([2, 3], [1, 2]), counting(3, 2).T
    tensor = dnnl.graph.tensor(lt, engine, source)
    assert np.shares_memory(np.asarray(tensor), source)
    np.testing.assert_array_equal(tensor, source)
    wrong = {"strides": counting(2, 3), "float64": np.ones(6), "24 bytes": counting(5)}
    for message, array in wrong.items():
        with pytest.raises(ValueError, match=message):
            dnnl.graph.tensor(lt, engine, array)
        with pytest.raises(ValueError, match=message):
            tensor.set_data_handle(array)
    tensor.set_data_handle(memory.from_array(counting(6), engine))
    assert np.asarray(tensor).tolist() == [[0, 2, 4], [1, 3, 5]]


@only_on(">=3.10")
def test_a_scalar_tensor_takes_a_number_or_an_array_of_its_type():
    kinds = dnnl.graph.logical_tensor
    lt = logical_tensor(0, kinds.layout_type.strided, kinds.property_type.host_scalar)
    for scalar in (2.5, np.float32(2.5)):
        assert dnnl.graph.tensor.make_scalar_tensor(lt, scalar).get_logical_tensor().is_equal(lt)
    with pytest.raises(ValueError, match="got int8"):
        dnnl.graph.tensor.make_scalar_tensor(lt, np.int8([1]))


def host_scalar(name, value):
    return memory(memory.desc.host_scalar(memory.data_type[name]), value)


@only_on(">=3.10")
@pytest.mark.parametrize(
    ("name", "value"),
    [("f32", -0.5), ("f16", 1.5), ("bf16", 3.0), ("s32", -(2**31)), ("s8", -128), ("u8", 255)],
)
def test_a_host_scalar_has_the_type_of_its_descriptor(name, value):
    scalar = host_scalar(name, value)
    read = scalar.get_host_scalar_value()
    assert read == value and type(read) is type(value)
    scalar.set_host_scalar_value(np.int64(2))
    assert np.asarray(scalar).astype(float).tolist() == [2]


@only_on(">=3.10")
def test_a_host_scalar_refuses_what_its_type_cannot_hold(engine):
    for name, value in [("u8", 256), ("u8", -1), ("s32", 2**31), ("f16", 1e6)]:
        with pytest.raises(OverflowError, match=name):
            host_scalar(name, value)
    for name, value in [("s32", 1.5), ("f32", "1")]:
        with pytest.raises(TypeError):
            host_scalar(name, 0).set_host_scalar_value(value)
    with pytest.raises(ValueError, match="host_scalar"):
        memory(desc([1], "a"), 1.0)
    with pytest.raises(ValueError, match="get_host_scalar_value"):
        memory(desc([1], "a"), engine, host_scalar("f32", 1))
    with pytest.raises(ValueError, match="host_scalar"):
        memory(desc([1], "a"), engine).get_host_scalar_value()


@only_on(">=3.12")
def test_a_host_scalar_scales_a_matmul(engine, stream):
    attr = dnnl.primitive_attr()
    attr.set_host_scale(dnnl.DNNL_ARG_SRC)
    a, b = counting(2, 3), counting(3, 4)
    memories = [memory.from_array(each, engine) for each in (a, b, np.zeros((2, 4), np.float32))]
    scale = {dnnl.DNNL_ARG_ATTR_SCALES | dnnl.DNNL_ARG_SRC: host_scalar("f32", 0.5)}
    matmul(stream, *memories, scale, attr=attr)
    np.testing.assert_array_equal(memories[2], a @ b / 2)

"""Enums, descriptors, memory and errors pickle by names and logical fields."""

import copy
import pickle
import pickletools
import re
from pathlib import Path

import numpy as np
import pytest
from support.descs import data_type, desc, format_tag
from support.memories import counting, raw, relu
from support.releases import only_on

import dnnl
from dnnl import memory

RUNTIME = dnnl.DNNL_RUNTIME_DIM_VAL
BLOCKED = desc([2, 20, 3, 3], "nChw8c")


def again(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize(
    "member",
    [
        format_tag.nChw8c,
        dnnl.engine.kind.cpu,
        dnnl.c.dnnl_f32,
        dnnl.normalization_flags.use_scale | dnnl.normalization_flags.use_shift,
    ],
)
def test_an_enum_is_stored_without_its_number(member):
    assert again(member) is member
    stored = [argument for _, argument, _ in pickletools.genops(pickle.dumps(member, 0))]
    assert any(isinstance(text, str) and member.name.split("|")[0] in text for text in stored)


@pytest.mark.parametrize(
    "md",
    [
        memory.desc(),
        desc([2, 3]),
        desc([2, 3], "ba", "bf16"),
        desc([2, 3], [10, 2], "s8"),
        desc([0, 3], "ab"),
        desc([RUNTIME, 3], "ab"),
        desc([2, 3], [RUNTIME, 1]),
        desc([4, 1, 8], "abc").submemory_desc([2, 1, 3], [1, 0, 5]),
        desc([4, 8], "ba").submemory_desc([1, 1], [3, 7]),
        BLOCKED,
        BLOCKED.permute_axes([3, 0, 2, 1]),
        BLOCKED.reshape([2, 20, 9]),
        BLOCKED.submemory_desc([1, 8, 2, 2], [1, 8, 1, 0]),
        BLOCKED.submemory_desc([2, 12, 3, 3], [0, 8, 0, 0]),
        BLOCKED.submemory_desc([2, 3, 3, 3], [0, 0, 0, 0]),
    ],
    ids=repr,
)
def test_a_descriptor_comes_back_equal_with_the_same_hash(md):
    assert again(md) == md and hash(again(md)) == hash(md)


def test_a_sample_of_all_tags_comes_back_equal():
    names = [n for n in format_tag.__members__ if re.fullmatch(r"[a-fA-F]+(\d+[a-f])*", n)]
    assert len(names) > 400
    for name in names[::5]:
        for shape in ((70, 35, 3, 2, 4, 5), (3, 1, 1, 2, 1, 1)):
            md = desc(shape[: len(re.match(r"\D+", name)[0])], name)
            assert again(md) == md, name


def test_an_empty_handle_stays_empty():
    empty = memory.desc([2], data_type.f32, format_tag.ab, allow_empty=True)
    assert not empty and not again(empty) and not again(memory())


@only_on(">=3.10")
def test_sparse_memory_and_host_scalars(engine):
    f32, s32 = data_type.f32, data_type.s32
    for md in (memory.desc.coo([2, 3], f32, 2, s32), memory.desc.packed([64, 64], f32, 9)):
        assert again(md) == md
    buffers = [np.float32([5, 7]), np.int32([2, 0]), np.int32([0, 1, 2])]
    sparse = again(memory(memory.desc.csr([2, 3], f32, 2, s32, s32), engine, buffers))
    assert [bytes(sparse.map_data(i).view()) for i in range(3)] == [b.tobytes() for b in buffers]
    assert again(memory(memory.desc.host_scalar(s32), -7)).get_host_scalar_value() == -7


@pytest.mark.parametrize("md", [desc([2, 20, 3, 3], "nhwc", "bf16"), BLOCKED], ids=repr)
@pytest.mark.parametrize("duplicate", [again, copy.deepcopy])
def test_memory_comes_back_with_its_layout_and_bytes_of_its_own(engine, md, duplicate):
    mem = memory.from_array(counting(2, 20, 3, 3) % 100, engine).to(md)
    loaded = duplicate(mem)
    raw(mem)[:] = 0
    assert loaded.get_desc() == md
    np.testing.assert_array_equal(np.asarray(loaded, np.float32), counting(2, 20, 3, 3) % 100)


def test_loaded_memory_runs_on_the_users_engine(engine, stream):
    loaded = again(memory(desc([2], "a"), engine, np.float32([-1, 2]).tobytes()))
    relu(stream, loaded, loaded)
    assert np.asarray(loaded).tolist() == [0, 2]


def test_the_neighbours_of_a_slice_stay_out_of_its_pickle(engine):
    whole = np.frombuffer(b"..secret" * 3, np.uint8).reshape(3, 8)
    mem = memory.from_array(whole[:, :2], engine)
    assert b"secret" not in pickle.dumps(mem)
    np.testing.assert_array_equal(again(mem), whole[:, :2])


def test_memory_without_bytes_stays_without(engine):
    assert again(memory(desc([2], "a"), engine, None)).get_data_handle() is None
    assert np.asarray(again(memory(desc([0, 2], "ab"), engine))).shape == (0, 2)
    assert again(memory(memory.desc(), engine)).get_desc().is_zero()


def test_an_opaque_layout_refuses_and_says_to_reorder(engine):
    # For signed int8 sources, oneDNN appends compensation terms to a convolution's weights.
    kind, algorithm = dnnl.prop_kind.forward_inference, dnnl.algorithm.convolution_direct
    source, weights = desc([1, 32, 8, 8], of="s8"), desc([32, 32, 3, 3], of="s8")
    pd = dnnl.convolution_forward.primitive_desc(
        engine, kind, algorithm, source, weights, desc([1, 32, 6, 6]), [1, 1], [0, 0], [0, 0]
    )
    md = pd.weights_desc()
    if md.get_size() == np.prod(md.get_padded_dims()):
        pytest.skip("this CPU multiplies signed bytes without compensation")
    mem = memory(md, engine)
    for value in (md, mem):
        with pytest.raises(pickle.PicklingError, match="reorder"):
            pickle.dumps(value)
    assert copy.deepcopy(mem).get_desc() == copy.deepcopy(md) == md


def test_errors_keep_their_class_status_and_explanation(engine):
    with pytest.raises(dnnl.error) as from_onednn:
        dnnl.matmul.primitive_desc(engine, desc([2, 3]), desc([5, 4]), desc([2, 4]))
    with pytest.raises(ValueError) as from_guard:
        memory(desc([2], "a"), engine, b"")
    for error in (from_onednn.value, from_guard.value):
        error.add_note("a note")
        loaded = again(error)
        assert (type(loaded), str(loaded), loaded.__notes__) == (
            type(error),
            str(error),
            ["a note"],
        )
        assert loaded.status is dnnl.status.invalid_arguments
    assert "src:1 is inconsistent" in again(from_onednn.value).explain()


def test_a_later_format_or_an_unknown_name_or_short_data_is_refused(engine):
    load, (version, fields, contents) = memory(desc([2], "a"), engine).__reduce__()
    for arguments, message in [
        ((version + 1, fields, contents), "format 2.*upgrade"),
        ((version, fields | {"data_type": "f3"}, contents), "data_type.f3"),
        ((version, fields, [b"abc"]), "8 bytes.*got 3"),
    ]:
        with pytest.raises(pickle.UnpicklingError, match=message):
            load(*arguments)


def test_a_stored_pickle_of_format_1_still_loads():
    """Written with oneDNN 3.13.4. Never regenerate it: add a new file for a new format."""
    stored = pickle.loads((Path(__file__).parent / "format_1.pickle").read_bytes())
    assert stored["tag"] is format_tag.nChw8c
    assert (
        stored["flags"] == dnnl.normalization_flags.use_scale | dnnl.normalization_flags.use_shift
    )
    assert stored["runtime"] == desc([RUNTIME, 3], "ab", "bf16")
    assert stored["part"] == desc([4, 8], "ab").submemory_desc([2, 3], [1, 5])
    np.testing.assert_array_equal(stored["transposed"], counting(3, 2).T)
    assert stored["blocked"].get_desc() == desc([1, 3, 2, 2], "nChw8c")
    np.testing.assert_array_equal(stored["blocked"], counting(1, 3, 2, 2))
    assert isinstance(stored["error"], ValueError) and "8 bytes" in str(stored["error"])
    assert stored["error"].status is dnnl.status.invalid_arguments

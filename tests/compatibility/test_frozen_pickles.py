"""What release 53fe318 pickled still loads. tests/dnnl/format_1.pickle has the commonest kinds."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from support.descs import data_type, desc
from support.releases import only_on, release_is

import dnnl
from bindweed_runtime import StatusError
from dnnl import memory

pytestmark = only_on(">=3.10")

# Each value is a pickle of its own, so that one that fails does not hide the others.
STORED = pickle.loads((Path(__file__).parent / "frozen" / "dnnl.pickle").read_bytes())
GRID = np.arange(24, dtype=np.float32).reshape(4, 6)

NAMED = {
    "nested enum": lambda: dnnl.engine.kind.cpu,
    "c enum": lambda: dnnl.c.dnnl_f32,
    "graph enum": lambda: dnnl.graph.op.kind.ReLU,
    "no flags": lambda: dnnl.normalization_flags.none,
    "class": lambda: memory.desc,
    "graph class": lambda: dnnl.graph.logical_tensor,
    "function": lambda: dnnl.set_verbose,
    "c function": lambda: dnnl.c.dnnl_dt2str,
    "method": lambda: memory.desc.get_dims,
    "static method": lambda: memory.data_type_size,
    "export": lambda: dnnl.set_num_threads,
}

DESCS = {
    "zero desc": memory.desc,
    "any desc": lambda: desc([2, 3], "any", "s8"),
    "strided desc": lambda: desc([2, 3], [10, 2], "s8"),
    "blocked desc": lambda: desc([2, 20, 3, 3], "nChw8c").permute_axes([3, 0, 2, 1]),
    "coo desc": lambda: memory.desc.coo([2, 3], data_type.f32, 2, data_type.s32),
    "packed desc": lambda: memory.desc.packed([64, 64], data_type.f32, 9),
}


def load(name):
    return pickle.loads(STORED[name])


@pytest.mark.parametrize("name", NAMED)
def test_what_is_stored_by_name(name):
    assert load(name) is NAMED[name]()


@pytest.mark.parametrize("name", DESCS)
def test_a_descriptor(name):
    assert load(name) == DESCS[name]()


@pytest.mark.parametrize(("name", "cls"), [("empty desc", memory.desc), ("empty memory", memory)])
def test_an_empty_handle(name, cls):
    assert type(load(name)) is cls and not load(name)


def test_memory_without_contents():
    assert load("memory without bytes").get_data_handle() is None
    assert np.asarray(load("memory of no elements")).shape == (0, 2)


def test_a_slice():
    assert load("slice").get_desc() == desc([4, 2], [6, 1])
    np.testing.assert_array_equal(load("slice"), GRID[:, :2])


def test_narrow_types():
    assert load("bf16").get_desc() == desc([4, 6], "ba", "bf16")
    np.testing.assert_array_equal(np.asarray(load("bf16"), np.float32), GRID)
    assert load("u4").get_desc() == desc([4], "a", "u4")
    assert bytes(load("u4").map_data().view()) == b"\x21\x43"


def test_sparse_memory():
    buffers = [np.float32([5, 7]), np.int32([2, 0]), np.int32([0, 1, 2])]
    loaded = load("csr")
    assert [bytes(loaded.map_data(i).view()) for i in range(3)] == [b.tobytes() for b in buffers]


def test_a_host_scalar():
    assert load("host scalar").get_host_scalar_value() == -7


def test_an_error_of_onednn():
    error = load("error of onednn")
    assert (type(error), error.status) == (dnnl.error, dnnl.status.invalid_arguments)
    assert "matmul" in str(error) and error.__notes__ == ["a note"]
    if release_is("==3.13.4"):  # only the same build can repeat the call
        assert "src:1 is inconsistent" in error.explain()


def test_other_errors():
    made, opaque = load("error made in python"), load("opaque layout error")
    assert (type(made), str(made)) == (dnnl.error, "not yet")
    assert made.status is dnnl.status.unimplemented
    assert isinstance(opaque, pickle.PicklingError) and isinstance(opaque, dnnl.error)
    assert (type(load("status error")), load("status error").status) == (StatusError, 3)

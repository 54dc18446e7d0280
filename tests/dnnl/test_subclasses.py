"""A copy or a pickle of a subclass keeps its class and its attributes."""

import copy
import pickle

import numpy as np
import pytest
from support.descs import plain

import dnnl
from dnnl import memory


def again(value):
    return pickle.loads(pickle.dumps(value))


class Parameter(memory):
    __slots__ = ("__dict__", "__hidden", "gradient", "unset")

    def __init__(self, name, *, engine):
        super().__init__(plain([3]), engine, np.float32([1, 2, 3]))
        self.name, self.gradient, self.__hidden = name, [0.5], 4
        self.users = {self: self}

    def hidden(self):
        return self.__hidden


class Cached(memory):
    def __getstate__(self):
        return self.name

    def __setstate__(self, name):
        self.name, self.cache = name, None


class Vector(memory.desc):
    def __init__(self, length):
        super().__init__(plain([length]))
        self.notes = [length]


class Failure(dnnl.error):
    __slots__ = ("layer",)

    def __init__(self, layer, attempt):
        super().__init__("failed")
        self.layer, self.attempt = layer, attempt


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, again])
def test_memory(duplicate, engine):
    original = Parameter("bias", engine=engine)
    made, is_shallow = duplicate(original), duplicate is copy.copy
    assert type(made) is Parameter and made is not original and not hasattr(made, "unset")
    assert (made.name, made.gradient, made.hidden()) == ("bias", [0.5], 4)
    assert made.users[made] is (original if is_shallow else made)
    assert (made.gradient is original.gradient) == is_shallow
    assert np.shares_memory(np.asarray(made), np.asarray(original)) == is_shallow
    original.close()
    assert np.asarray(made).tolist() == [1, 2, 3]


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, again])
def test_a_subclass_may_choose_its_state(duplicate):
    original = Cached()
    original.name, original.cache = "empty", lambda: None
    made = duplicate(original)
    assert (type(made), bool(made), made.name, made.cache) == (Cached, False, "empty", None)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, again])
def test_a_descriptor_and_an_error(duplicate):
    md = duplicate(Vector(5))
    assert (type(md), md.notes, md.get_dims()) == (Vector, [5], [5])
    error = duplicate(Failure("fc", 2))
    assert (type(error), error.layer, error.attempt, str(error)) == (Failure, "fc", 2, "failed")


@pytest.mark.parametrize("base", [dnnl.engine, dnnl.post_ops, dnnl.matmul, dnnl.graph.tensor])
def test_any_class_that_can_be_copied(base):
    class Labelled(base):
        def __init__(self, label):
            super().__init__()
            self.label = label

    made = copy.copy(Labelled("first"))
    assert (type(made), made.label) == (Labelled, "first")


def test_a_plain_memory_pickles_as_it_always_did(engine):
    assert b"subclass" not in pickle.dumps(memory(plain([3]), engine))

"""Calls every bound method on default, empty and real objects, with stock arguments.

Run as a program, it prints each call before making it.
"""

import enum
import inspect
import itertools
import sys

from support.executions import NAMES, execution
from support.graphs import CPU, compile_op, lt, make_op, partitions_of

import dnnl
import dnnl.graph

from .values import ENGINE, STREAM

# These are what Python raises, or the bindings, for a call that makes no sense.
_REFUSALS = (TypeError, ValueError, OverflowError, IndexError, BufferError, dnnl.error)


def _classes(scope, seen):
    for name in dir(scope):
        found = None if name.startswith("_") else getattr(scope, name)
        is_bound = inspect.isclass(found) and not issubclass(found, enum.Enum | BaseException)
        if is_bound and found.__module__.startswith("dnnl") and found not in seen:
            seen.add(found)
            yield found
            yield from _classes(found, seen)


def _real_objects():
    yield from (dnnl.engine(CPU, 0), dnnl.stream(ENGINE), dnnl.graph.graph(CPU), lt(0, [4]))
    relu = make_op(0, "ReLU", [lt(0, [4])], [lt(1, [4])])
    yield from (relu, *partitions_of(relu), compile_op(ENGINE, "ReLU", [lt(0, [4])], [lt(1)]))
    yield dnnl.graph.tensor(lt(0, [4]), ENGINE, bytearray(16))
    yield dnnl.memory(dnnl.memory.desc(), ENGINE)
    for name in NAMES:
        made = execution(name, ENGINE)
        yield from (made.pd, made.primitive)


def _argument_lists():
    graph, desc = dnnl.graph, dnnl.memory.desc
    empties = [dnnl.engine(), dnnl.stream(), dnnl.memory(), desc(), graph.logical_tensor()]
    singles = [0, 1, -1, 2**31 - 1, None, [], b"", dnnl.query.src_md, dnnl.query.dims, *empties]
    yield ()
    yield from ((value,) for value in singles)
    yield from ((0, 0), ([], []), (None, 0), (dnnl.query.exec_arg_md, 2**31 - 1))
    for stream in (STREAM, dnnl.stream()):
        yield from ((stream, {}), (stream, [], []), (stream, dnnl.memory(), dnnl.memory()))
    yield from (([], [], ENGINE), ([], [], dnnl.engine()), (desc(), dnnl.engine()))


class Sweep:
    def __init__(self):
        self.argument_lists = list(_argument_lists())
        self.calls = 0

    def attempt(self, label, function, *arguments):
        self.calls += 1
        print(label, [type(each).__name__ for each in arguments], flush=True)
        try:
            return function(*arguments)
        except _REFUSALS:
            return None

    def call_methods(self, target):
        label = type(target).__qualname__
        names = [name for name in dir(target) if not name.startswith("_")]
        methods = [name for name in names if inspect.isroutine(getattr(type(target), name, None))]
        for name in [name for name in methods if not callable(getattr(type(target), name))]:
            methods.remove(name)  # a property
            self.attempt(f"{label}.{name}", getattr, target, name)
        for name, arguments in itertools.product(methods, self.argument_lists):
            if name not in ("close", "reset"):
                self.attempt(f"{label}.{name}", getattr(target, name), *arguments)
        for function in (bool, hash, lambda each: each == each, type(target)):
            self.attempt(label, function, target)
        assert repr(target)

    def visit(self, target):
        """As it is, then emptied."""
        self.call_methods(target)
        if hasattr(target, "reset") and target:
            target.reset(None)
            self.call_methods(target)


def main():
    sweep, seen = Sweep(), set()
    classes = [*_classes(dnnl, seen), *_classes(dnnl.graph, seen)]
    for cls in classes:
        lists = sweep.argument_lists
        if hasattr(cls, "primitive_desc"):
            lists = [*lists, (cls.primitive_desc(),), (cls.primitive_desc(), b"blob")]
        made = [sweep.attempt(cls.__qualname__, cls, *arguments) for arguments in lists]
        if made[0] is not None:
            sweep.visit(made[0])
    for target in _real_objects():
        sweep.visit(target)
    print(len(classes), sweep.calls, file=sys.stderr)


if __name__ == "__main__":
    main()

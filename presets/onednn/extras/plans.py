"""`dnnl.plan`: primitives that are checked once and then run in one call."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import dnnl
from dnnl import _native

from .reporting import called_as, with_call

if TYPE_CHECKING:
    from bindweed_runtime import Object
    from dnnl.graph import compiled_partition, tensor

    from .profiles import Profile
else:
    Object = dnnl._rt.Object  # a standalone package has its own copy of the runtime

# How the runtime starts its message about an argument that does not convert.
_PRIVATE_ARGUMENT = re.compile(r"(steps(\.add)?|add_partition)\(\): argument '\w+'")


class plan(Object):
    """A list of steps, to be run again and again.

    A step is `(primitive, arguments)`, or `(compiled_partition, inputs, outputs)` for a partition
    of the graph API. They are what `execute` takes.

    Each step is checked now, as `execute` would check it. The plan keeps the stream, the
    primitives and the memories alive, even if they are closed, until its own `close()`. It reads
    the memories' buffers at each run, so write new data into them, or give them others with
    `set_data_handle`.
    """

    __module__ = "dnnl"
    __slots__ = ("_operations",)

    def __init__(
        self,
        stream: dnnl.stream,
        steps: Iterable[
            tuple[dnnl.primitive, Mapping[int, dnnl.memory]]
            | tuple[compiled_partition, Sequence[tensor], Sequence[tensor]]
        ],
    ) -> None:
        if not isinstance(stream, dnnl.stream):
            raise TypeError(f"plan() takes a dnnl.stream first, not {type(stream).__qualname__}")
        with _blaming("argument 'stream'", {"stream": stream}):
            native = _native.steps(stream)
        self._cell = native._cell  # so the plan is closed, and counted, like any bound object
        self._operations: list[Any] = []  # for each step, its class or the kinds of its ops
        for index, step in enumerate(steps):
            try:
                self._operations.append(_add(native, index, step))
            except (dnnl.error, TypeError, ValueError, OverflowError):
                with _blaming(f"step {index}", {"stream": stream, f"steps[{index}]": step}):
                    raise

    def run(self) -> None:
        """Executes the steps in order and waits for the stream. Threads take turns.

        Ctrl-C stops it between two steps. If the signal's handler returns, the run goes on.
        """
        cell = self._cell  # all that the native half needs; a signal's handler may close self
        try:  # `called_as` would cost more than a short plan's run
            if step := _native.steps.run(self):  # type: ignore[arg-type]
                _resume(cell, step)
        except dnnl.error as error:
            with_call(error, "plan.run", {"self": self})
            raise
        except TypeError:
            if self._cell.object:
                raise
            raise ValueError("the dnnl.plan object is closed") from None

    def profile(self) -> Profile:
        """Runs the plan once, and gives a measurement of each step. The result prints as a table.

        Each has `seconds`, the `implementation` that really ran, and the `copied_bytes` of
        workarounds. A plan's first run is slower than later ones, so run it before.
        """
        from .profiles import Measurement, Profile

        if not self._cell.object:
            raise ValueError("the dnnl.plan object is closed")
        with called_as("plan.profile", {"self": self}), _native_half(self._cell) as native:
            step, measured = native.profile_from(0)
            while step:
                step, more = native.profile_from(step)
                measured += more
        return Profile(
            Measurement(seconds, kernels or "graph partition", copied, _name_of(operation))
            for (seconds, kernels, copied), operation in zip(
                measured, self._operations, strict=True
            )
        )

    def __len__(self) -> int:
        return len(self._operations)

    def __repr__(self) -> str:
        noun = "step" if len(self) == 1 else "steps"
        return f"<dnnl.plan of {len(self)} {noun}>"


def _add(native: Any, index: int, step: Any) -> object:
    match step:
        case (dnnl.primitive() as primitive, Mapping() as args):
            native.add(primitive, dict(args))
            return type(primitive)
        case (partition, inputs, outputs) if _is_partition(partition):
            return _native.add_partition(native, partition, inputs, outputs)
    raise TypeError(
        f"step {index} must be a primitive and a dict of its arguments, or a compiled partition "
        f"and lists of its inputs and outputs, but is {step!r}"
    )


def _is_partition(value: object) -> bool:
    return hasattr(dnnl, "graph") and isinstance(value, dnnl.graph.compiled_partition)


def _name_of(operation: Any) -> str:
    if isinstance(operation, type):
        return operation.__name__
    return "+".join(kind.name for kind in operation) or "partition"


def _native_half(cell: Any) -> Any:
    """Use it in a `with`, or a traceback would keep a closed plan's memories."""
    native = Object.__new__(_native.steps)
    native._cell = cell
    return native


def _resume(cell: Any, step: int) -> None:
    """Python runs its signal handlers between these calls, where the plan holds no lock."""
    with _native_half(cell) as native:
        while step:
            step = native.run_from(step)


@contextmanager
def _blaming(culprit: str, arguments: Mapping[str, object]) -> Iterator[None]:
    """Makes an error inside the block speak of `plan(...)`, and not of its native half."""
    try:
        with called_as("plan", arguments):
            yield
    except (TypeError, ValueError, OverflowError) as error:
        if private := _PRIVATE_ARGUMENT.match(str(error)):
            error.args = (f"plan(): {culprit}{str(error)[private.end() :]}",)
        raise

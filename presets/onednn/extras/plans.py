"""`dnnl.plan`: primitives that are checked once and then run in one call."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import dnnl
from dnnl import _native

from .reporting import called_as, with_call

if TYPE_CHECKING:
    from bindweed_runtime import Object
else:
    Object = dnnl._rt.Object  # a standalone package has its own copy of the runtime

# How the runtime starts its message about an argument that does not convert.
_PRIVATE_ARGUMENT = re.compile(r"steps(\.add)?\(\): argument '\w+'")


class plan(Object):
    """A list of primitives with their arguments, to be run again and again.

    Each step is checked now, as `execute` would check it. The plan keeps the stream, the
    primitives and the memories alive, even if they are closed, until its own `close()`. It reads
    the memories' buffers at each run, so write new data into them, or give them others with
    `set_data_handle`.
    """

    __module__ = "dnnl"
    __slots__ = ("_length",)

    def __init__(
        self,
        stream: dnnl.stream,
        steps: Iterable[tuple[dnnl.primitive, Mapping[int, dnnl.memory]]],
    ) -> None:
        if not isinstance(stream, dnnl.stream):
            raise TypeError(f"plan() takes a dnnl.stream first, not {type(stream).__qualname__}")
        with _blaming("argument 'stream'", {"stream": stream}):
            native = _native.steps(stream)
        self._cell = native._cell  # so the plan is closed, and counted, like any bound object
        self._length = 0
        for step in steps:
            match step:
                case (dnnl.primitive() as primitive, Mapping() as args):
                    shown = {"stream": stream, f"steps[{self._length}]": step}
                    with _blaming(f"step {self._length}", shown):
                        native.add(primitive, dict(args))
                case _:
                    raise TypeError(
                        f"step {self._length} must be a primitive and a dict of its arguments, "
                        f"but is {step!r}"
                    )
            self._length += 1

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

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        noun = "step" if self._length == 1 else "steps"
        return f"<dnnl.plan of {self._length} {noun}>"


def _resume(cell: Any, step: int) -> None:
    """Python runs its signal handlers between these calls, where the plan holds no lock."""
    native = Object.__new__(_native.steps)
    native._cell = cell
    with native:  # or a traceback would keep a closed plan's memories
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

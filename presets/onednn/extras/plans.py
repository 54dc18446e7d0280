"""`dnnl.plan`: primitives that are checked once and then run in one call."""

from collections.abc import Iterable, Mapping
from typing import Self

import dnnl
from dnnl import _native


class plan:
    """A list of primitives with their arguments, to be run again and again.

    Each step is checked now, as `execute` would check it. The plan keeps the stream, the
    primitives and the memories alive, even if they are closed. It reads the memories' buffers at
    each run, so write new data into them, or give them others with `set_data_handle`.
    """

    __module__ = "dnnl"
    __slots__ = ("__weakref__", "_length", "_steps")

    def __init__(
        self,
        stream: dnnl.stream,
        steps: Iterable[tuple[dnnl.primitive, Mapping[int, dnnl.memory]]],
    ) -> None:
        self._steps = _native.steps(stream)
        self._length = 0
        for step in steps:
            match step:
                case (dnnl.primitive() as primitive, Mapping() as args):
                    self._steps.add(primitive, dict(args))
                case _:
                    raise TypeError(
                        f"step {self._length} must be a primitive and a dict of its arguments, "
                        f"but is {step!r}"
                    )
            self._length += 1

    def run(self) -> None:
        """Executes the steps in order and waits for the stream. Threads take turns."""
        self._steps.run()

    def close(self) -> None:
        """Lets go of what the plan keeps alive. Safe to repeat."""
        self._steps.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        return f"<dnnl.plan of {self._length} step{'s' * (self._length != 1)}>"

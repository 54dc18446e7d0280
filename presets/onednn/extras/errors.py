"""The guards' subclass of `dnnl.error`, and the statuses that an error can have."""

from __future__ import annotations

from typing import Any

import dnnl

ADVICE = "\n  .explain() on this error gives oneDNN's reason"


class GuardError(dnnl.error, ValueError):
    """The bindings refused a call that would have crashed or given wrong numbers."""

    def __init__(self, message: str) -> None:
        super().__init__(dnnl.status.invalid_arguments, message)


def status_for(code: int) -> Any:
    try:
        return dnnl.status(code)
    except ValueError:
        return dnnl.graph.status(code)

"""One thread count for the whole process."""

import operator
import os

from dnnl import _native

from .errors import GuardError
from .reporting import called_as


def set_num_threads(n: int) -> None:
    """Sets how many threads later calls use, from whichever thread they come.

    Raises `error` with the status `unimplemented` if oneDNN was built without OpenMP.
    """
    # OpenMP ends the process when it cannot start a thread.
    most = max(1024, os.cpu_count() or 0)
    if not 1 <= operator.index(n) <= most:
        raise GuardError(f"set_num_threads: expected n from 1 to {most}, got {n}")
    with called_as("set_num_threads", {"n": n}):
        _native.set_thread_count(n)


def get_num_threads() -> int:
    """Returns how many threads a call from this thread would use."""
    with called_as("get_num_threads", {}):
        count: int = _native.get_thread_count()
    return count

"""Passes over the large cases that would take too long, or more memory than the machine has."""

import errno
import os
import resource
import time

MOST_SECONDS = {"large": 2, "huge": 20}  # of all threads together
_SHARE_OF_MEMORY = 0.7
_SMALLER = 500


def is_too_slow(family, case, api):
    """Judges by the same case with far fewer repeats."""
    holder = case.get("repeat", case)
    fewer = holder | {"times": -(-holder["times"] // _SMALLER)}
    trial = family.prepare(case | {"repeat": fewer} if "repeat" in case else fewer, api)
    trial.run()
    start = time.process_time()
    trial.run()
    return (time.process_time() - start) * _SMALLER > case["most_seconds"]


def limit_memory():
    """So that an allocation fails before the system has to end some process."""
    most = int(_SHARE_OF_MEMORY * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def is_out_of_memory(error):
    status = getattr(error, "status", None)
    return (
        isinstance(error, MemoryError)
        or getattr(error, "errno", None) == errno.ENOMEM
        or getattr(status, "name", None) == "out_of_memory"
    )

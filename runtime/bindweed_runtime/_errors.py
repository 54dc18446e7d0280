"""Exceptions of the runtime's own. Pickles and `api.json` name this module."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class StatusError(RuntimeError):
    """A function returned a value that its preset counts as a failure."""

    status: Any  # the code, or the object of a `status` class


class BoundError(Exception):
    """A base of each bound exception class."""

    def what(self) -> str:
        """The message, as in C++."""
        return str(self)


class Refusal(ValueError):
    """From a caster: a preset's `errors` hook sees it as it does a guard's `bindweed::refusal`."""

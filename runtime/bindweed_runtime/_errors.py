"""Exceptions of the runtime's own. Pickles and `api.json` name this module."""


class StatusError(RuntimeError):
    """A function returned a value that its preset counts as a failure."""

    status: int


class BoundError(Exception):
    """A base of each bound exception class."""

    def what(self) -> str:
        """The message, as in C++."""
        return str(self)


class Refusal(ValueError):
    """From a caster: a preset's `errors` hook sees it as it does a guard's `bindweed::refusal`."""

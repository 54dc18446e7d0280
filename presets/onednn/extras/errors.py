"""Completes `dnnl.error`: its status, the call in its message, and the guards' subclass."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import dnnl

ADVICE = "\n  .explain() on this error gives oneDNN's reason"
_Error = TypeVar("_Error", bound=dnnl.error)


class GuardError(dnnl.error, ValueError):
    """The bindings refused a call that would have crashed or given wrong numbers."""

    def __init__(self, message: str) -> None:
        super().__init__(dnnl.status.invalid_arguments, message)


def with_call(error: _Error, path: str, arguments: Mapping[str, object]) -> _Error:
    """A private call means nothing to the user, and is left for its caller to name."""
    if path.startswith("_native."):
        return error
    from .reprs import describe_call

    error.args = (f"{error}\n  in {describe_call(path, arguments)}",)
    return error


@contextmanager
def blaming(argument: str, path: str, arguments: dict[str, Any]) -> Iterator[None]:
    """Gives a refusal inside the block its argument's name and its call."""
    try:
        yield
    except GuardError as refusal:
        raise with_call(GuardError(f"{argument}: {refusal}"), path, arguments) from None


@contextmanager
def called_as(path: str, arguments: Mapping[str, object]) -> Iterator[None]:
    """Gives an error from a private function inside the block the call that the user made."""
    try:
        yield
    except dnnl.error as error:
        with_call(error, path, arguments)
        raise


def finish(exception: BaseException, call: Any) -> BaseException:
    """Every exception from C++ comes through here."""
    path, arguments = call.path.removesuffix(".__init__"), dict(call.arguments)
    if path != call.path:
        del arguments["self"]
    if call.refused:
        return with_call(GuardError(str(exception)), path, arguments)
    if not isinstance(exception, dnnl.error):
        return exception
    from . import recipes

    exception.status = status_for(int(exception.status))
    # oneDNN ends some messages with advice to set ONEDNN_VERBOSE, which explain() replaces.
    message, has_reason, _ = str(exception).partition(". Run workload")
    status = exception.status.name
    exception.args = (message if message.endswith(status) else f"{message} ({status})",)
    with_call(exception, path, arguments)
    if has_reason:
        exception.args = (f"{exception}{ADVICE}",)
    vars(exception)["_recipe"] = recipes.of_call(path, arguments)
    return exception


def status_for(code: int) -> Any:
    try:
        return dnnl.status(code)
    except ValueError:
        return dnnl.graph.status(code)

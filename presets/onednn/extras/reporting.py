"""Completes an error from C++: its class, its status, and the call in its message."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import dnnl

from . import recipes
from .errors import ADVICE, GuardError, status_for
from .reprs import describe_call

_Error = TypeVar("_Error", bound=dnnl.error)


def with_call(error: _Error, path: str, arguments: Mapping[str, object]) -> _Error:
    """A private call means nothing to the user, and is left for its caller to name."""
    if path.startswith("_native."):
        return error
    error.args = (f"{error}\n  in {describe_call(path, arguments)}",)
    return error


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

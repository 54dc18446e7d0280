"""The decorators and the error hook that extras.toml names. This loads with `dnnl`."""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    _Function = Callable[..., Any]


def _through(module: str, name: str) -> Callable[[_Function], _Function]:
    """A decorator that calls `module.name(generated, ...)`, and imports it at the first call."""
    target: _Function | None = None

    def decorate(generated: _Function) -> _Function:
        def call(*args: Any, **kwargs: Any) -> Any:
            nonlocal target
            if target is None:
                target = getattr(import_module(f"{__package__}.{module}"), name)
            return target(generated, *args, **kwargs)

        # As functools.wraps would, whose import takes a twentieth of dnnl's.
        for attribute in ("__module__", "__name__", "__qualname__", "__doc__"):
            setattr(call, attribute, getattr(generated, attribute))
        vars(call)["__wrapped__"] = generated
        return call

    return decorate


new_tensor = _through("tensors", "new_tensor")
new_scalar_tensor = _through("tensors", "new_scalar_tensor")
get_data_handle = _through("storage", "get_data_handle")
get_engine = _through("engines", "get_engine")
record_constructor = _through("recipes", "record_constructor")
record_change = _through("recipes", "record_change")
record_result = _through("recipes", "record_result")


def finish_error(exception: BaseException, call: Any) -> BaseException:
    from .reporting import finish

    return finish(exception, call)

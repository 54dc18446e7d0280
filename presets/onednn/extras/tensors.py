"""Decorators for the two ways of making a graph tensor that need more than its guards.

Each takes the generated function first. Arguments that fit no overload go to it unchanged, for
its TypeError.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import dnnl

from . import layouts, storage


def _named(names: tuple[str, ...], args: Any, kwargs: Any) -> dict[str, Any]:
    """Empty if there are too many arguments, one is given twice, or one is unknown."""
    named = dict(zip(names, args, strict=False), **kwargs)
    return named if len(named) == len(args) + len(kwargs) and named.keys() <= set(names) else {}


def new_tensor(generated: Callable[..., Any], self: Any, /, *args: Any, **kwargs: Any) -> None:
    given = _named(("lt", "aengine", "handle"), args, kwargs)
    lt, engine = given.get("lt"), given.get("aengine")
    if not (isinstance(lt, dnnl.graph.logical_tensor) and isinstance(engine, dnnl.engine)):
        generated(self, *args, **kwargs)
        return
    layout = layouts.of_logical_tensor(lt)
    if _asks_to_allocate(given.get("handle", dnnl.DNNL_MEMORY_ALLOCATE)) and storage.is_cpu(engine):
        # The engine may have the user's allocator, so oneDNN allocates: for a tensor that nobody
        # else sees, and which therefore never loses its bytes.
        holder = dnnl.graph.tensor.__new__(dnnl.graph.tensor)
        generated(holder, lt, engine)
        given["handle"] = storage.allocated_in(holder)
    generated(self, **given)
    self._cell.hold("layout", layout)  # early releases have no get_logical_tensor()


def _asks_to_allocate(handle: object) -> bool:
    allocate = dnnl.DNNL_MEMORY_ALLOCATE
    return isinstance(handle, type(allocate)) and handle.address == allocate.address


def new_scalar_tensor(generated: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    given = _named(("lt", "scalar"), args, kwargs)
    lt, scalar = given.get("lt"), given.get("scalar")
    if not (isinstance(lt, dnnl.graph.logical_tensor) and isinstance(scalar, int | float)):
        return generated(*args, **kwargs)
    from . import scalars

    return generated(lt, scalars.encode(scalar, lt.get_data_type().name))  # oneDNN copies it

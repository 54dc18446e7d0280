"""The calls that give bytes to a memory or a graph tensor, or ask for them.

Each takes the generated function first. Arguments that fit no overload go to it unchanged, for
its TypeError.
"""

from __future__ import annotations

import operator
import os
import threading
from collections.abc import Callable
from typing import Any

import dnnl

from . import layouts, storage
from .errors import GuardError, blaming, with_call
from .storage import Storage

Generated = Callable[..., Any]

# The native handle and its Storage must change as one, or the loser's bytes are freed in use.
_replacing = threading.RLock()
os.register_at_fork(
    before=_replacing.acquire, after_in_parent=_replacing.release, after_in_child=_replacing.release
)


def _named(names: tuple[str, ...], args: Any, kwargs: Any) -> dict[str, Any]:
    """Empty if there are too many arguments, or one is given twice."""
    named = dict(zip(names, args, strict=False), **kwargs)
    return named if len(named) == len(args) + len(kwargs) else {}


def new_memory(generated: Generated, self: Any, /, *args: Any, **kwargs: Any) -> None:
    given = _named(("md", "aengine", "handle"), args, kwargs)
    md, second = given.get("md"), given.get("aengine", given.get("value"))
    rest = given.keys() - {"md", "aengine"}
    if not isinstance(md, dnnl.memory.desc):
        generated(self, *args, **kwargs)
    elif len(given) == 2 and _is_host_scalar(second):
        from . import scalars

        generated(self, md, scalars.bits_for(md, second))
    elif isinstance(second, dnnl.engine) and rest in (set(), {"handle"}, {"handles"}):
        _new_memory(generated, self, given, rest.pop() if rest else None)
    else:
        generated(self, *args, **kwargs)


def _is_host_scalar(value: object) -> bool:
    return hasattr(value, "__float__") and hasattr(dnnl.memory.desc, "host_scalar")


def _new_memory(generated: Generated, self: Any, given: dict[str, Any], name: str | None) -> None:
    """`name` is that of the parameter with the bytes, if any were given."""
    md, engine = given["md"], given["aengine"]
    buffers = layouts.of_buffers(md)
    if not buffers[0].is_concrete:
        message = (
            f"md: expected a complete layout, got {md!r}; for format_tag.any take the primitive "
            "descriptor's choice, such as pd.src_desc(), and for run-time dims give the real ones"
        )
        raise with_call(GuardError(message), "memory", given)
    if not storage.is_cpu(engine):
        generated(self, **given)
        return
    if name is None:
        storages = [storage.allocate(layout) for layout in buffers]
    else:
        with blaming(name, "memory", given):
            storages = _share_each(given[name], buffers)
    pointers = [each.pointer() for each in storages]
    generated(self, md, engine, pointers if len(pointers) > 1 else pointers[0])
    storage.furnish(self, buffers, storages)


def _share_each(handles: Any, buffers: list[layouts.Layout]) -> list[Storage]:
    if not isinstance(handles, list | tuple):
        handles = [handles]
    elif any(isinstance(handle, int | float | list | tuple) for handle in handles):
        raise TypeError("a list has no bytes to share; make it an array with np.array")
    if len(handles) != len(buffers):
        raise GuardError(f"expected {len(buffers)} buffers, got {len(handles)}")
    return [storage.share(handle, layout) for handle, layout in zip(handles, buffers, strict=True)]


def new_tensor(generated: Generated, self: Any, /, *args: Any, **kwargs: Any) -> None:
    given = _named(("lt", "aengine", "handle"), args, kwargs)
    lt, engine = given.get("lt"), given.get("aengine")
    if not (
        isinstance(lt, dnnl.graph.logical_tensor)
        and isinstance(engine, dnnl.engine)
        and given.keys() <= {"lt", "aengine", "handle"}
        and storage.is_cpu(engine)
    ):
        generated(self, *args, **kwargs)
        return
    layout = layouts.of_logical_tensor(lt)
    if "handle" in given and not storage.asks_to_allocate(given["handle"]):
        with blaming("handle", "graph.tensor", given):
            shared = storage.share(given["handle"], layout)
    else:
        # The engine may have the user's allocator, so oneDNN allocates: for a tensor that nobody
        # else sees, and which therefore never loses its bytes.
        holder = dnnl.graph.tensor.__new__(dnnl.graph.tensor)
        generated(holder, lt, engine)
        shared = storage.allocated_in(holder)
    generated(self, lt, engine, shared.pointer())
    storage.furnish(self, [layout], [shared])


def new_scalar_tensor(generated: Generated, /, *args: Any, **kwargs: Any) -> Any:
    given = _named(("lt", "scalar"), args, kwargs)
    if given.keys() != {"lt", "scalar"} or not isinstance(given["lt"], dnnl.graph.logical_tensor):
        return generated(*args, **kwargs)
    lt, scalar = given["lt"], given["scalar"]
    data_type = lt.get_data_type().name
    if isinstance(scalar, int | float):
        from . import scalars

        scalar = scalars.encode(scalar, data_type)
    layout = layouts.Layout("blocked", data_type, (1,), 0, (1,), (1,))
    with blaming("scalar", "graph.tensor.make_scalar_tensor", given):
        shared = storage.share(scalar, layout)
    return generated(lt, shared.pointer())  # oneDNN copies the value


def set_data_handle(generated: Generated, self: Any, /, *args: Any, **kwargs: Any) -> None:
    second = "index" if hasattr(dnnl.memory.desc, "get_num_handles") else "astream"
    given = _named(("handle", second), args, kwargs)
    path = f"{self._converter_.path}.set_data_handle"
    self = self._converter_.cls(self)  # which no other thread can close or reset half way
    if "handle" not in given or not (storage.attached(self, 0) or _is_on_cpu(self)):
        generated(self, *args, **kwargs)
        return
    buffers = storage.buffers_of(self)
    index = operator.index(given.get("index", 0))
    with blaming("index", path, given):
        if not 0 <= index < len(buffers):
            raise GuardError(f"expected 0 to {len(buffers) - 1}, got {index}")
    with blaming("handle", path, given):
        shared = storage.share(given["handle"], buffers[index])
    with _replacing:
        self._cell.hold("incoming", shared)  # in case of a KeyboardInterrupt before `attach`
        generated(self, **given | {"handle": shared.pointer()})
        storage.attach(self, index, shared)
        self._cell.hold("incoming", None)


def _is_on_cpu(owner: storage.Owner) -> bool:
    """For one that was made through dnnl.c. A host scalar has no engine."""
    engine = owner.get_engine()
    return bool(engine) and storage.is_cpu(engine)


def get_data_handle(generated: Generated, self: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Gives the address its bounds, and a hold on the bytes that outlasts `set_data_handle`."""
    pointer = generated(self, *args, **kwargs)
    index = args[0] if args else kwargs.get("index", 0)
    known = storage.attached(self, operator.index(index))
    if not (pointer and known and known.address == pointer.address):
        return pointer
    known.lend()
    return known.pointer()

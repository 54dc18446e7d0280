"""What objects and calls look like in a REPL and in an error's message."""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from itertools import islice
from typing import Any

import dnnl
from dnnl import _native

from . import layouts, recipes, storage

_MOST_ITEMS = 16
_MOST_CHARACTERS = 400
_describing = ContextVar("describing", default=False)


def describe(obj: Any) -> str:
    cls: Any = type(obj)
    name = f"{cls.__module__}.{cls.__qualname__}"
    paths = (base._binding_.path for base in cls.__mro__ if "_binding_" in vars(base))
    details = next(_DETAILS[path] for path in paths if path in _DETAILS)
    try:
        is_empty = hasattr(obj, "get") and not obj
        return f"<{name} {'empty' if is_empty else details(obj)}".rstrip() + ">"
    except dnnl.error:
        return f"<{name}>"
    except ValueError:
        return f"<{name} closed>"


def describe_call(path: str, arguments: Mapping[str, object]) -> str:
    if _describing.get():  # a getter behind a repr has raised
        return f"dnnl.{path}(...)"
    token = _describing.set(True)
    try:
        listed = ", ".join(f"{name}={_brief(value)}" for name, value in arguments.items())
    finally:
        _describing.reset(token)
    return f"dnnl.{path}({listed})"


def _brief(value: Any) -> str:
    """Never an array's contents, which can be huge, or private."""
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name or value.value}"
    if isinstance(value, recipes.Recipe):
        return "..."
    if isinstance(value, Mapping):
        return "{" + _some(f"{_key(key)}: {_brief(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{_some(map(_brief, value))}]"
    if isinstance(value, bytes | bytearray):
        return f"<{len(value)} bytes>"
    shape = None if isinstance(value, dnnl.memory) else getattr(value, "shape", None)
    if shape and hasattr(value, "dtype"):
        if len(shape) == 1 and shape[0] <= dnnl.DNNL_MAX_NDIMS and "int64" in str(value.dtype):
            return str(value.tolist())  # dims, most likely
        return f"<{type(value).__name__} {list(shape)} {value.dtype}>"
    text = repr(value)
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}..."


def _key(key: object) -> str:
    """The only dicts that oneDNN takes are the arguments of `execute`."""
    names = (n for n, value in vars(dnnl).items() if n.startswith("DNNL_ARG_") and value == key)
    usual = (name for name in names if name != "DNNL_ARG_TO")  # a reorder's name for DST
    joined = (
        _native.argument_name(key)
        if type(key) is int and abs(key) < 2**31 and hasattr(_native, "argument_name")
        else ""
    )
    return min(usual, key=len, default=joined or repr(key))


def _some(items: Iterable[str]) -> str:
    shown = list(islice(items, _MOST_ITEMS + 1))
    if len(shown) > _MOST_ITEMS:
        shown[-1] = "..."
    return ", ".join(shown)


def _sizes(sizes: Iterable[int]) -> str:
    shown = ("?" if size == dnnl.DNNL_RUNTIME_DIM_VAL else str(size) for size in sizes)
    return f"[{', '.join(shown)}]"


def _desc(md: Any) -> str:
    if md.is_zero():
        return "zero"
    layout = layouts.of_desc(md)
    words = [_sizes(layout.dims), layout.data_type]
    if layout.kind == "sparse":
        words += [md.get_sparse_encoding().name, f"nnz={md.get_nnz()}"]
    elif layout.kind != "blocked":
        words.append(layout.kind)
    else:
        if layout.is_concrete:
            words.append(layout.tag)
        if not (layout.is_concrete and layouts.is_dense(layout)):
            words.append(f"strides={_sizes(layout.strides)}")
        if layout.offset:
            words.append(f"offset={layout.offset}")
    return " ".join(words)


def _bytes_of(owner: Any) -> str:
    held = storage.held(owner)
    if held and not held.address and storage.layout_of(owner).reaches[0]:
        return " no buffer"
    return " read-only" if held and held.readonly else ""


def _primitive_desc(pd: Any) -> str:
    words = [repr(pd.impl_info_str())]
    for role in ("src", "weights", "dst", "diff_src", "diff_weights", "diff_dst"):
        md = dnnl.primitive_desc_base.query_md(pd, dnnl.query[f"{role}_md"], 0)
        if not md.is_zero():
            words.append(f"{role}=({_desc(md)})")
    return " ".join(words)


def _post_ops(ops: Any) -> str:
    return f"[{', '.join(_post_op(ops, index) for index in range(ops.len()))}]"


def _post_op(ops: Any, index: int) -> str:
    kind: str = ops.kind(index).name
    if kind not in ("eltwise", "binary"):
        return kind
    parameters = getattr(ops, f"get_params_{kind}")(index)
    return next(str(each) for each in parameters if isinstance(each, dnnl.algorithm))


def _attr(attr: Any) -> str:
    # Most settings have no getter, so this shows the last calls that made them.
    words = [
        f"{name}({_some([*map(_brief, args), *(_setting(*each) for each in kwargs)])})"
        for name, args, kwargs in recipes.steps_of(attr)[-_MOST_ITEMS:]
        if name.startswith("set_") and name != "set_post_ops"
    ]
    ops = attr.get_post_ops()
    if ops.len():
        words.append(f"post_ops={_post_ops(ops)}")
    return " ".join(words) or "default"


def _setting(parameter: str, value: object) -> str:
    return _key(value) if parameter == "arg" else _brief(value)


def _logical_tensor(lt: Any) -> str:
    words = [f"id={lt.get_id()}"]
    with suppress(dnnl.error):  # the rank may be unknown
        words.append(_sizes(lt.get_dims()))
    words += [lt.get_data_type().name, lt.get_layout_type().name]
    if layouts.of_logical_tensor(lt).is_plain:
        words[-1] = f"strides={_sizes(lt.get_strides())}"
    return " ".join(words)


def _tensor(tensor: Any) -> str:
    if not hasattr(tensor, "get_logical_tensor"):  # as in 3.2
        return f"on {tensor.get_engine().get_kind().name}"
    return _logical_tensor(tensor.get_logical_tensor()) + _bytes_of(tensor)


def _op(op: Any) -> str:
    steps = recipes.steps_of(op)  # an op has no getters
    if not steps:
        return ""
    given = dict(zip(("id", "akind"), steps[0].args, strict=False), **dict(steps[0].kwargs))
    return f"id={given['id']} {given['akind'].name}"


def _partition(partition: Any) -> str:
    supported = "supported" if partition.is_supported() else "unsupported"
    return f"id={partition.get_id()} ops={_brief(partition.get_ops())} {supported}"


_DETAILS: dict[str, Callable[[Any], str]] = {
    "engine": lambda engine: engine.get_kind().name,
    "stream": lambda stream: f"on {stream.get_engine().get_kind().name}",
    "memory.desc": _desc,
    "memory": lambda memory: _desc(memory.get_desc()) + _bytes_of(memory),
    "post_ops": _post_ops,
    "primitive_attr": _attr,
    "primitive_desc_base": _primitive_desc,
    "primitive": lambda primitive: primitive.get_kind().name,
    "graph.logical_tensor": _logical_tensor,
    "graph.tensor": _tensor,
    "graph.op": _op,
    "graph.partition": _partition,
    "graph.graph": lambda graph: "finalized" if graph.is_finalized() else "open",
}

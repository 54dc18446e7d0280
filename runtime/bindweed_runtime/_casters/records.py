"""A NumPy array that has the layout of an array of structs."""

import math
from typing import Any

from .._memory import numbers
from .._memory.pointer import export_plain
from .._native import Span

Run = tuple[int, str, int]  # offset, format character, bytes


def _merged(runs: list[Run]) -> list[Run]:
    merged: list[Run] = []
    for offset, code, size in sorted(runs):
        code = "B" if code in "bBc" else code
        if merged and merged[-1][1] == code and merged[-1][0] + merged[-1][2] == offset:
            offset, _, before = merged.pop()
            size += before
        merged.append((offset, code, size))
    return merged


def _runs(dtype: Any, start: int = 0) -> list[Run]:
    if dtype.names:
        fields = (dtype.fields[name] for name in dtype.names)
        return [run for of, offset, *_ in fields for run in _runs(of, start + offset)]
    if dtype.subdtype:
        of, shape = dtype.subdtype
        return [run for i in range(math.prod(shape)) for run in _runs(of, start + i * of.itemsize)]
    return [(start, "c" if dtype.kind == "S" else numbers.format_of(dtype) or "-", dtype.itemsize)]


def has_layout(array: Any, binding: Any) -> bool:
    """The last axis of an array of plain numbers may stand for the fields."""
    dtype, wanted = array.dtype, []
    starts: dict[str, int] = {}
    for name, offset, kind, count in binding.layout:
        code = numbers.FORMATS[kind]
        wanted.append((offset, code, count * numbers.size_of(code)))
        starts[name] = min(offset, starts.get(name, offset))
    if not hasattr(dtype, "names"):
        return False
    if not dtype.names:
        size = dtype.itemsize * (array.shape[-1] if array.ndim else 0)
        return size == binding.size and _merged([(0, _runs(dtype)[0][1], size)]) == _merged(wanted)
    in_order = all(starts.get(name, at) == at for name, (_, at, *_) in dtype.fields.items())
    return in_order and dtype.itemsize == binding.size and _merged(_runs(dtype)) == _merged(wanted)


def span_of(array: Any, cls: Any, for_writing: bool) -> Span:
    binding = cls._binding_
    if not has_layout(array, binding):
        raise TypeError(f"an array of {array.dtype} does not have the layout of {binding.label}")
    span = export_plain(array)
    if not array.size:
        return Span(0, 0, False, None)
    if for_writing and span.readonly:
        raise TypeError("expected a writable array, got a read-only one")
    return span

"""What a function has written to an array that was made from a sequence."""

from typing import Any

from .._native import Object, Span


def write_back(sequence: Any, items: list[Any]) -> None:
    """A list takes the numbers, and a struct of plain data its new bytes."""
    for index, (old, new) in enumerate(zip(sequence, items, strict=False)):
        if isinstance(new, Object):
            _copy_bytes(new, old)
        elif isinstance(new, list):
            write_back(old, new)
        elif isinstance(sequence, list) and old != new:
            sequence[index] = new


def _copy_bytes(source: Any, target: Any) -> None:
    cell, binding = getattr(target, "_cell", None), source._binding_
    if cell and cell.object and cell.cls is type(source) and binding.plain and not cell.readonly:
        into = memoryview(Span(cell.object, binding.size, False, cell))
        into[:] = memoryview(Span(source._cell.object, binding.size, True, source))

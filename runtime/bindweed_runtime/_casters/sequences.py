"""What a function has written to an array that was made from a sequence."""

from typing import Any

from .._native import Object, Span


def write_back(sequence: Any, items: dict[int, Any], are_pointers: bool = False) -> None:
    """A list takes the numbers and pointers, and a struct of plain data its new bytes."""
    for index, new in items.items():
        old = sequence[index]
        if isinstance(new, Object) and not are_pointers:
            _copy_bytes(new, old)
        elif isinstance(new, list):
            write_back(old, dict(enumerate(new)))
        elif isinstance(sequence, list) and (are_pointers or old != new):
            sequence[index] = new


def _copy_bytes(source: Any, target: Any) -> None:
    cell, binding = getattr(target, "_cell", None), source._binding_
    if cell and cell.object and cell.cls is type(source) and binding.plain and not cell.readonly:
        into = memoryview(Span(cell.object, binding.size, False, cell))
        into[:] = memoryview(Span(source._cell.object, binding.size, True, source))

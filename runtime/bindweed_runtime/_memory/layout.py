"""Sizes, offsets and addresses as the compiler sees them, and what Python owns now."""

from __future__ import annotations

from .. import _native
from .elements import element_of, is_bound_class
from .pointer import Pointer, blocks


def sizeof(T: object) -> int:
    """The size in bytes of a bound class or enum, an instance of one, or a number type."""
    return element_of(type(T) if isinstance(T, _native.Object) else T).size


def offsetof(T: type, field: str) -> int:
    """The offset in bytes of a field of a bound class."""
    if not is_bound_class(T):
        raise TypeError(f"expected a bound class, got {T!r}")
    binding = T._binding_  # type: ignore[attr-defined]
    if field not in binding.offsets:
        if isinstance(getattr(T, field, None), property):
            raise ValueError(f"{binding.label}.{field} has no fixed offset in bytes")
        raise AttributeError(f"{binding.label} has no field {field!r}")
    offset: int = binding.offsets[field]
    return offset


def addressof(obj: object) -> int:
    """The address of a bound object, or that of a Pointer."""
    if isinstance(obj, Pointer):
        return obj.address
    if not isinstance(obj, _native.Object):
        raise TypeError(f"expected a bound object or a Pointer, got {type(obj).__name__}")
    address = obj._cell.object
    if not address:
        raise ValueError("the object is closed, or has expired")
    return address


def live_objects(cls: type | None = None) -> int:
    """How many native objects Python owns: all, or those of `cls` and its subclasses.

    An allocation by `Pointer` counts as one `Pointer`, and as each object in it.
    """
    if cls is not None and not isinstance(cls, type):
        raise TypeError(f"expected a class or None, got {cls!r}")
    count = sum(cls is None or issubclass(each, cls) for each in _native.owned_classes())
    if cls is None or cls is Pointer:
        return count + _native.allocated()[0] + sum(not block.storage for block in list(blocks))
    for block in list(blocks):
        inside = block.element.cls
        if inside and issubclass(inside, cls):
            count += block.size // block.element.size
    return count


def live_bytes() -> int:
    """How many bytes Python owns through `Pointer.allocate`, or adopted with a deallocator."""
    return _native.allocated()[1] + sum(block.size for block in list(blocks) if not block.storage)

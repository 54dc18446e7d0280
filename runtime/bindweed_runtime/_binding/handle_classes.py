"""Wrappers for the members of a `handle = true` class that could make two objects free a handle."""

from __future__ import annotations

from .._native import Cell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def adopt(construct: Callable[..., Any], self: Any, handle: object, *weak: object) -> None:
    """If an object's `get()` gave the handle, `self` shares it with that object or borrows it."""
    addresses = self._binding_.package.addresses
    owners = addresses.c_types.owners_of(handle) if addresses.is_cdata(handle) else ()
    owner = owners[0] if owners else None
    if isinstance(owner, Cell):
        is_same = owner.identity == addresses.span_of(handle, False).address
        if is_same and issubclass(owner.cls, self._binding_.cls):
            self._cell = owner
            return
        if not weak:
            raise ValueError(
                f"the handle belongs to a {owner.cls.__qualname__}, which will free it"
            )
    construct(self, handle, *(bool(owners) or each for each in weak))
    if isinstance(owner, Cell):
        self._cell.keep(owner)
        self._cell.share_state(owner)  # what its guards know


def reset(reset_a_copy: Callable[..., Any], self: Any, handle: object, *weak: object) -> None:
    def construct(*arguments: object) -> None:
        self._cell = reset_a_copy(*arguments)._cell

    adopt(construct, self, handle, *weak)


def hash_of(self: Any) -> int:
    return hash(self._cell.identity)

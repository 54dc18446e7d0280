"""For the engine's casters of pointers: reads and makes `Pointer`s and cffi pointers."""

from __future__ import annotations

import _cffi_backend

from . import numbers
from .elements import Element, Members
from .pointer import Pointer, export_plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .._binding.package import Package
    from .._native import Span
    from .c_types import CTypes


class Addresses:
    name_of = staticmethod(numbers.name_of)

    def __init__(self, package: Package) -> None:
        self._package = package
        self._c_types: CTypes | None = None

    @property
    def c_types(self) -> CTypes:
        if self._c_types is None:
            from .c_types import CTypes

            module = self._package.module("_c_types")
            with self._package.lock:
                self._c_types = self._c_types or CTypes(module.DECLARATIONS, module.STRUCTS)
        return self._c_types

    def is_cdata(self, value: object) -> bool:
        return isinstance(value, _cffi_backend.FFI.CData)

    def format_in(self, value: Any) -> str:
        """Of what `value` points to: a format character, "v" for `void`, or a longer name."""
        if isinstance(value, Pointer):
            element = value._element
            return "v" if element is None else element.name if element.cls else element.code
        if self.is_cdata(value):
            return self.c_types.code_in(value) or "v"
        return numbers.format_in(value) or str(getattr(value, "dtype", "another type"))

    def span_of(self, value: Any, as_numbers: bool) -> Span:
        if not isinstance(value, Pointer):
            return self.c_types.span_of(value) if self.is_cdata(value) else export_plain(value)
        if as_numbers and value._element and not value._element.plain:
            raise TypeError(f"{value._element.name} is no plain data")
        return value._window()

    def points_to(self, value: Any, path: str) -> bool:
        """Whether it is null, or points to objects of the bound class."""
        if not isinstance(value, Pointer):
            return self.c_types.points_to(value, path)
        cls = value._element and value._element.cls
        return not value or cls is self._package.classes[path].cls

    def first_of(self, objects: Any, for_writing: bool) -> Span:
        span = self.span_of(objects, False)
        if isinstance(objects, Pointer) and objects and not len(objects):
            raise ValueError("the Pointer has no elements from its position on")
        if for_writing and span.readonly:
            raise TypeError("the Pointer is read-only")
        return span

    def is_of(self, value: Any, c_type: str) -> bool:
        if not isinstance(value, Pointer):
            return self.c_types.fits(value, c_type)
        return not value or (self.format_in(value) == "P" and "* *" in c_type)

    def pointer_to(self, span: Span, items: Any) -> Pointer:
        """`items` is a format character, the binding of an enum, or empty for `void`."""
        element = (Element if isinstance(items, str) else Members)(items) if items else None
        return Pointer._over(span.address, span.nbytes, span.owner, span.readonly, element)

    def cdata(self, c_type: str, address: int, owners: tuple[object, ...]) -> Any:
        return self.c_types.make(c_type, address, owners)

    def wrong_items(self, value: object, expected: str) -> TypeError:
        code = self.format_in(value)
        found = numbers.name_of(code) if len(code) == 1 else code
        return TypeError(f"expected {expected}, got one of {found}")

    def too_few(self, span: Span, least_bytes: int, code: str) -> ValueError:
        least, count = (nbytes // Element(code).size for nbytes in (least_bytes, span.nbytes))
        return ValueError(f"expected at least {least} items, got {count}")


def pointer_even_if_null(read: Callable[[], Pointer | None]) -> Pointer:
    """Wraps the getter of a macro that is an address."""
    return read() or Pointer()

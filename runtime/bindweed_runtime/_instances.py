"""Converters for objects of bound classes: by value or reference, by pointer, and given away."""

from __future__ import annotations

from . import _finishing, _native, _numbers
from ._converter import CONVERTED, EXACT, NO, Converter
from ._pointer import Pointer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, SupportsInt


class Instance(Converter):
    """One bound class. `plain` data may be copied as bytes, and `zeroed` needs no constructor."""

    def __init__(
        self,
        path: str,
        size: int = 0,
        *,
        type_of: Callable[[], int] | None = None,
        place: Callable[[int, int], int] | None = None,
        plain: bool = False,
        zeroed: bool = False,
        polymorphic: bool = False,
        offsets: dict[str, int] | None = None,
        shown: tuple[str, ...] = (),
        implicit: tuple[str, ...] = (),
    ) -> None:
        self.path, self.size, self.plain, self.zeroed = path, size, plain, zeroed
        self.offsets, self.shown = offsets or {}, shown
        self._type_of, self._place, self._implicit = type_of, place, implicit
        self._cls: Any = None
        self._variants: list[Converter] = [self]
        self._configure(_native.OBJECT)
        if polymorphic and type_of:
            type_of()  # from now on, results come as this class rather than as its base

    @property
    def label(self) -> str:
        return f"{self.package.name}.{self.path}"

    @property
    def cls(self) -> Any:
        if self._cls is None:
            self.package.load(self.path)
        return self._cls

    def bind(self, cls: type) -> type:
        """The decorator of the generated class."""
        self._cls = cls
        for variant in self._variants:
            variant._configure(_native.OBJECT, exact=cls)
        _finishing.complete_class(self.package, cls, self)
        return cls

    def _class_at(self, path: str) -> Any:
        return self.package.classes[path].cls

    def score(self, value: Any) -> int:
        if self._cls is not None and isinstance(value, self._cls):
            distance = type(value).__mro__.index(self._cls)  # the nearest base wins
            return EXACT + max(20 - distance, 2)
        sources = (self.package.converters[name] for name in self._implicit)
        return CONVERTED if any(source.score(value) >= EXACT for source in sources) else NO

    def _convert(self, value: Any) -> SupportsInt:
        if not isinstance(value, self.cls):
            value = self.cls(value)
        cell: _native.Cell = value._cell
        if cell is _native.CLOSED:
            raise ValueError(f"the {self.label} object is closed")
        return cell

    def at(self, address: int, readonly: bool, *owners: object) -> Any:
        """The object at `address`, borrowed from `owners`."""
        if not self._type_of:
            raise TypeError(f"{self.label} is missing from the library")
        return self.decode(_native.box_at(self._type_of(), address, readonly), *owners)

    def place(self, address: int, construct: bool) -> None:
        """Construct, or else destroy, an object in the memory at `address`."""
        if not self._place:
            raise TypeError(f"{self.label} has no default constructor")
        if self._place(_numbers.signed(address), construct) == _native.FAILED:
            self._fail()


class Reference(Converter):
    """A class as a non-const reference, which a const object does not fit."""

    writable = True

    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        instance._variants.append(self)
        self._configure(_native.OBJECT)

    @property
    def label(self) -> str:
        return self._instance.label

    @property
    def cls(self) -> Any:
        return self._instance.cls

    def _class_at(self, path: str) -> Any:
        return self._instance._class_at(path)

    def score(self, value: Any) -> int:
        score = self._instance.score(value)
        if score < EXACT or (self.writable and value._cell.readonly):
            return NO
        return score + 1 if self.writable else score

    def _convert(self, value: Any) -> SupportsInt:
        return self._instance._convert(value)


class Nullable(Reference):
    """A smart pointer, or a pointer to a class of unknown size."""

    def __init__(self, instance: Instance, *, const: bool = False) -> None:
        super().__init__(instance)
        self.writable = not const

    @property
    def label(self) -> str:
        return f"{self._instance.label} | None"

    def score(self, value: Any) -> int:
        return EXACT if value is None else super().score(value)

    def _convert(self, value: Any) -> SupportsInt:
        return 0 if value is None else super()._convert(value)


class InstancePointer(Nullable):
    """A pointer to a class, which may also be the first of an array."""

    by_type = False

    def admits(self, value: Any) -> bool:
        return (
            isinstance(value, Pointer) or self.package.is_cdata(value) or super().score(value) > NO
        )

    def score(self, value: Any) -> int:
        if isinstance(value, Pointer):
            element = value._element
            return EXACT if not value or (element and element.cls is self.cls) else NO
        if self.package.is_cdata(value):
            return EXACT if self.package.handles.points_to(value, self._instance.path) else NO
        return super().score(value)

    def _convert(self, value: Any) -> SupportsInt:
        if value is None or isinstance(value, _native.Object):
            return super()._convert(value)
        if isinstance(value, Pointer):
            memory = value._window()
            if value and not len(value):
                raise ValueError("the Pointer has no elements from its position on")
            if self.writable and memory.readonly:
                raise TypeError("the Pointer is read-only")
        else:
            memory = self.package.handles.memory_of(value)
        if not self.score(value):
            raise self._mismatch(value)
        memory.tagged = True
        return memory


class GivenAway(Nullable):
    """A `unique_ptr`, or a parameter that the function frees."""

    def __init__(self, instance: Instance) -> None:
        self._instance, self.writable = instance, False  # never the fast path

    def _convert(self, value: Any) -> SupportsInt:
        cell = super()._convert(value)
        if not isinstance(cell, _native.Cell):
            return cell
        if not cell.owned:
            raise ValueError(f"this {self._instance.label} is not Python's to give away")
        if cell.keepers:
            raise ValueError(f"this {self._instance.label} is still needed by another object")
        return cell

    def _decode(self, word: int, kept: tuple[object, ...]) -> Any:
        return self._instance.decode(word, *kept)

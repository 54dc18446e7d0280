"""What is known of one bound class."""

from __future__ import annotations

from . import finishing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .package import Package


class Class:
    """A class has these as `_binding_`. `_types.py` gives it those that differ from the default."""

    type_of = ""  # this and the next name functions of the shim
    placer = ""
    plain = False  # it may be copied as bytes
    zeroed = False  # it needs no constructor
    polymorphic = False
    shown: tuple[str, ...] = ()  # the fields in its repr
    overridable: tuple[tuple[str, bool], ...] = ()  # each virtual method, and whether it is pure

    def __init__(self, package: Package, path: str, size: int, **traits: Any) -> None:
        self.package, self.path, self.size = package, path, size
        self.label = f"{package.name}.{path}"
        self.offsets: dict[str, int] = {}
        self._cls: Any = None
        self._place: Any = None
        vars(self).update(traits)
        # From this call on, a result comes as this class rather than as its base.
        self._type = self._find_type() if self.polymorphic and self.type_of else 0

    def _find_type(self) -> int:
        if not self.type_of:
            raise TypeError(f"{self.label} is missing from the library")
        return self.package.address_of(self.type_of, of_result=True)

    @property
    def cls(self) -> Any:
        if self._cls is None:
            self.package.load(self.path)
        return self._cls

    def bind(self, cls: Any) -> Any:
        """The decorator of the generated class."""
        self._cls, cls._binding_ = cls, self
        finishing.complete_class(self.package, cls, self.path)
        return cls

    def at(self, address: int, readonly: bool, *owners: object) -> Any:
        """The object at `address`, borrowed from `owners`."""
        self._type = self._type or self._find_type()
        return self.package.object_at(self._type, address, readonly, *owners)

    def place(self, address: int, construct: bool) -> None:
        """Construct, or else destroy, an object in the memory at `address`."""
        if not self.placer:
            raise TypeError(f"{self.label} has no default constructor")
        self._place = self._place or self.package.function(self.placer)(lambda address, make: ...)
        self._place(address, construct)

"""What is known of one enum. Its class is built on first use."""

from __future__ import annotations

from .._memory import numbers
from . import finishing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .package import Package


class _Members(dict):  # type: ignore[type-arg]
    """By value, also for a value that the header lacks."""

    def __init__(self, enum: Enum) -> None:
        self._enum = enum

    def __missing__(self, value: int) -> Any:
        cls = self._enum.cls
        if value in cls._value2member_map_ or (self._enum.is_flag and value >= 0):
            return self.setdefault(value, cls(value))
        unnamed = int.__new__(cls, value)
        unnamed._name_, unnamed._value_ = None, value
        return unnamed


class Enum:
    def __init__(self, package: Package, path: str, underlying: str, is_flag: bool) -> None:
        self.package, self.path, self.is_flag = package, path, is_flag
        self.label = f"{package.name}.{path}"
        self.code = numbers.FORMATS[underlying]
        self.members = _Members(self)
        self._cls: Any = None

    @property
    def cls(self) -> Any:
        if self._cls is None:
            with self.package.lock:
                if self._cls is None:
                    self._cls = self._build()
        return self._cls

    def _build(self) -> Any:
        from .._enums import IntEnum, IntFlag

        module, qualname = self.package.split(self.path)
        base: Any = IntFlag if self.is_flag else IntEnum
        names = self.package.enumerators[self.path]
        cls = base(
            qualname.rpartition(".")[2], list(names.items()), module=module, qualname=qualname
        )
        cls._binding_ = self
        cls.__doc__ = self.package.docs.get(self.path)
        finishing.add_renamed(self.package, cls, self.path)
        for name, member in cls.__members__.items():
            text = self.package.docs.get(f"{self.path}.{name}")
            if text and "__doc__" not in vars(member):
                member.__doc__ = text
        return cls

"""The bases of bound enums. This loads with the first of them, as `enum` is slow to import."""

from __future__ import annotations

import enum

from ._enums import PICKLE_FORMAT, Enum, restore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Member:
    _converter_: Enum
    _name_: str | None
    _value_: int

    def __str__(self) -> str:
        return self._name_ or f"{type(self).__name__}({self._value_})"

    def __format__(self, spec: str) -> str:
        return format(self._value_, spec) if spec else str(self)

    def __repr__(self) -> str:
        name = f".{self._name_}" if self._name_ else ""
        return f"<{type(self).__qualname__}{name}: {self._value_}>"

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        """By name, as libraries renumber their enums. What has no name goes as a number."""
        converter = self._converter_
        members = converter.cls.__members__
        names, rest = [], self._value_
        if members.get(self._name_) is self:
            names, rest = [self._name_], 0
        elif isinstance(self, enum.Flag):
            for name, member in members.items():
                if member.bit_count() == 1 and member.value & rest:
                    names.append(name)
                    rest &= ~member.value
        return restore, (PICKLE_FORMAT, converter.package.name, converter.path, names, rest)


class _ListsAliases(enum.EnumType):
    def __dir__(cls) -> list[str]:
        """With the aliases, which `enum` leaves out and tab completion should offer."""
        return sorted({*super().__dir__(), *cls.__members__})


class IntEnum(_Member, enum.IntEnum, metaclass=_ListsAliases):  # type: ignore[misc]
    pass


class IntFlag(_Member, enum.IntFlag, metaclass=_ListsAliases):  # type: ignore[misc]
    pass


for _base in (IntEnum, IntFlag):  # the enum machinery puts int's in their place
    for _name in ("__str__", "__format__", "__repr__", "__reduce_ex__"):
        setattr(_base, _name, vars(_Member)[_name])

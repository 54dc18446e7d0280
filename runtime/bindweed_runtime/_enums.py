"""The bases of bound enums, and their pickles. It loads on first use, as `enum` is slow to."""

from __future__ import annotations

import enum
import importlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PICKLE_FORMAT = 1


def restore(format: int, package: str, path: str, names: list[str], rest: int) -> Any:
    """Stored pickles name this function: it must stay here."""
    if format > PICKLE_FORMAT:
        raise ValueError(f"the pickle has format {format}: upgrade {package} to read it")
    cls: Any = importlib.import_module(package)
    for name in path.split("."):
        cls = getattr(cls, name)
    for name in names:
        if not hasattr(cls, name):
            raise ValueError(f"the pickle holds {package}.{path}.{name}, which this release lacks")
        rest |= int(getattr(cls, name))
    return cls._binding_.members[rest]


class _Member:
    _binding_: Any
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
        binding = self._binding_
        members = binding.cls.__members__
        names, rest = [], self._value_
        if members.get(self._name_) is self:
            names, rest = [self._name_], 0
        elif isinstance(self, enum.Flag):
            for name, member in members.items():
                if member.bit_count() == 1 and member.value & rest:
                    names.append(name)
                    rest &= ~member.value
        return restore, (PICKLE_FORMAT, binding.package.name, binding.path, names, rest)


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

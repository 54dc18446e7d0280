"""The converter of an enum, which builds its class on first use."""

from __future__ import annotations

import importlib

from . import _finishing, _native, _numbers
from ._converter import EXACT, NO, Converter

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
    return cls._converter_.decode(_numbers.signed(rest))


class Enum(Converter):
    def __init__(self, path: str, underlying: str, *, flag: bool = False) -> None:
        self.path, self._flag = path, flag
        self.code = _numbers.format_of(underlying) or "b"
        self._cls: Any = None

    @property
    def label(self) -> str:
        return f"{self.package.name}.{self.path}"

    @property
    def cls(self) -> Any:
        if self._cls is None:
            with self.package.lock:
                if self._cls is None:
                    self._cls = self._build()
        return self._cls

    def _build(self) -> Any:
        from ._enum_bases import IntEnum, IntFlag

        module, qualname = self.package.split(self.path)
        base: Any = IntFlag if self._flag else IntEnum
        names = self.package.enumerators[self.path]
        cls = base(
            qualname.rpartition(".")[2], list(names.items()), module=module, qualname=qualname
        )
        cls._converter_ = self
        cls.__doc__ = self.package.docs.get(self.path)
        _finishing.add_renamed(self.package, cls, self.path)
        members = {}
        for name, member in cls.__members__.items():
            word = _numbers.signed(member.value)
            text = self.package.docs.get(f"{self.path}.{name}")
            if text and "__doc__" not in vars(member):
                member.__doc__ = text
            members[word] = member
        low, high = (0, 1) if self.code == "?" else _numbers.range_of(self.code)
        self._configure(_native.ENUM, low, min(high, 2**63 - 1), exact=cls, members=members)
        self._low, self._high = low, high
        return cls

    def score(self, value: Any) -> int:
        return EXACT + 20 if getattr(type(value), "_converter_", None) is self else NO

    def _convert(self, value: Any) -> int:
        if not self._low <= value <= self._high:
            raise OverflowError(f"{int(value)} is out of range for {self.label}")
        return _numbers.signed(int(value))

    def _decode(self, word: int, kept: tuple[object, ...]) -> Any:
        cls = self.cls
        value = _numbers.unsigned(word) if self.code == "Q" else word
        if value in cls._value2member_map_ or (self._flag and value >= 0):
            return cls(value)
        unnamed = int.__new__(cls, value)  # a value that the header lacks
        unnamed._name_, unnamed._value_ = None, value
        return unnamed

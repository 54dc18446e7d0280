"""Converters for the standard containers and for arrays."""

from __future__ import annotations

from . import _native
from ._converter import BAD_VALUE, CONVERTED, EXACT, NO, Converter
from ._pointer import Pointer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, SupportsInt

_LONGEST_KEY = 200


def _is_sequence(value: object) -> bool:
    kind = type(value)
    # An enum member is an int, whose class has the special methods of its metaclass.
    if isinstance(value, str | int | Pointer) or hasattr(kind, "keys"):
        return False
    if kind.__module__ == "_cffi_backend":
        return False
    return hasattr(kind, "__len__") and hasattr(kind, "__getitem__")


def _encode_part(converter: Converter, value: object, place: str, key: object) -> SupportsInt:
    try:
        return converter.encode(value)
    except BAD_VALUE as error:
        if type(error) not in BAD_VALUE:
            raise
        raise type(error)(f"{place} {_brief(key)}: {error}") from None


def _brief(key: object) -> str:
    text = " ".join(repr(key).split())
    return text if len(text) <= _LONGEST_KEY else f"{text[:_LONGEST_KEY]}..."


def _worst(scores: Iterable[int], best: int) -> int:
    for score in scores:
        best = min(best, score)
        if best == NO:
            break
    return best


class Sequence(Converter):
    """A vector, list or deque; with `size`, an array."""

    by_type = False

    def __init__(self, item: Converter, size: int | None = None) -> None:
        self._item, self._size = item, size
        if size is None:
            self._configure(_native.LIST, item=item)

    @property
    def label(self) -> str:
        return f"Sequence[{self._item.label}]"

    def admits(self, value: Any) -> bool:
        return _is_sequence(value)

    def score(self, value: Any) -> int:
        if not self.admits(value) or getattr(value, "ndim", 1) == 0:
            return NO
        if self._size not in (None, len(value)):
            return 1  # the last resort, whose error gives the lengths
        best = EXACT + 10 if isinstance(value, list | tuple) else CONVERTED + 10
        return _worst(map(self._item.score, value), best)

    def _convert(self, value: Any) -> SupportsInt:
        if self._size in (None, len(value)):
            value = tuple(value)  # whose length is checked again, as `len` may have lied
        if self._size not in (None, len(value)):
            raise ValueError(f"expected {self._size} items, got {len(value)}")
        items = [_encode_part(self._item, item, "item", i) for i, item in enumerate(value)]
        return _native.pack(items)

    def _decode(self, word: int, kept: tuple[object, ...]) -> Any:
        return [self._item.decode(item, *kept) for item in _native.unpack(word)]


class Set(Sequence):
    def __init__(self, item: Converter) -> None:
        self._item, self._size = item, None

    def admits(self, value: Any) -> bool:
        return isinstance(value, set | frozenset) or _is_sequence(value)

    def _decode(self, word: int, kept: tuple[object, ...]) -> Any:
        return set(super()._decode(word, kept))


class Tuple(Converter):
    by_type = False

    def __init__(self, *items: Converter) -> None:
        self._items = items

    @property
    def label(self) -> str:
        return f"tuple[{', '.join(item.label for item in self._items)}]"

    def admits(self, value: Any) -> bool:
        return _is_sequence(value)

    def score(self, value: Any) -> int:
        if not isinstance(value, list | tuple) or len(value) != len(self._items):
            return NO
        scores = (item.score(each) for item, each in zip(self._items, value, strict=True))
        return _worst(scores, EXACT + 10)

    def _convert(self, value: Any) -> SupportsInt:
        value = tuple(value)
        if len(value) != len(self._items):
            raise TypeError(f"expected {len(self._items)} items, got {len(value)}")
        items = [_encode_part(item, value[i], "item", i) for i, item in enumerate(self._items)]
        return _native.pack(items)

    def _decode(self, word: int, kept: tuple[object, ...]) -> tuple[Any, ...]:
        words = _native.unpack(word)
        return tuple([item.decode(words[i], *kept) for i, item in enumerate(self._items)])


class Mapping(Converter):
    by_type = False

    def __init__(self, key: Converter, item: Converter) -> None:
        self._key, self._item = key, item
        self._configure(_native.DICT, key=key, item=item)

    @property
    def label(self) -> str:
        return f"Mapping[{self._key.label}, {self._item.label}]"

    def admits(self, value: Any) -> bool:
        return hasattr(type(value), "keys") and not isinstance(value, int | _native.Object)

    def score(self, value: Any) -> int:
        if not self.admits(value):
            return NO
        keys = _worst(map(self._key.score, value.keys()), EXACT + 10)
        return _worst(map(self._item.score, value.values()), keys)

    def _convert(self, value: Any) -> SupportsInt:
        words = []
        for key, item in list(value.items()):
            words.append(_encode_part(self._key, key, "key", key))
            words.append(_encode_part(self._item, item, "value at", key))
        return _native.pack(words, len(words) // 2)

    def _decode(self, word: int, kept: tuple[object, ...]) -> dict[Any, Any]:
        words = _native.unpack(word)
        return {
            self._key.decode(key, *kept): self._item.decode(item, *kept)
            for key, item in zip(words[::2], words[1::2], strict=True)
        }


class Optional(Converter):
    def __init__(self, item: Converter) -> None:
        self._item, self.by_type = item, item.by_type

    @property
    def label(self) -> str:
        return f"{self._item.label} | None"

    def admits(self, value: Any) -> bool:
        return value is None or self._item.admits(value)

    def score(self, value: Any) -> int:
        return EXACT if value is None else self._item.score(value)

    def _convert(self, value: Any) -> SupportsInt:
        return 0 if value is None else _native.pack([self._item.encode(value)])

    def _decode(self, word: int, kept: tuple[object, ...]) -> Any:
        return self._item.decode(_native.unpack(word)[0], *kept) if word else None

"""What reading a struct's fixed array gives."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn


class ArrayField(list):  # type: ignore[type-arg]
    """The elements of a fixed array. Assigning to one assigns to the array."""

    def __init__(self, items: list[Any], store: Callable[[Any, Any], None]) -> None:
        super().__init__(
            ArrayField(item, self._store_within(index)) if type(item) is list else item
            for index, item in enumerate(items)
        )
        self._store = store

    def _store_within(self, outer: int) -> Callable[[Any, Any], None]:
        def store(index: Any, value: Any) -> None:
            row = list(self[outer])
            row[index] = value
            self._store(outer, row)

        return store

    def __setitem__(self, index: Any, value: Any) -> None:
        value = list(value) if isinstance(index, slice) else value
        self._store(index, value)
        super().__setitem__(index, value)

    def _fixed(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("a fixed array can only be assigned to, as a whole or by index")

    append = extend = insert = pop = remove = clear = reverse = sort = _fixed
    __delitem__ = __iadd__ = __imul__ = _fixed

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return list, (list(self),)


def array_field(read: Callable[[Any], list[Any]], instance: object) -> ArrayField:
    """Wraps the getter of a field."""

    def store(index: Any, value: Any) -> None:
        current = read(instance)
        current[index] = value
        setattr(instance, read.__name__, current)

    return ArrayField(read(instance), store)

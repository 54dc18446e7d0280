"""Pointer: native memory with an element type and bounds."""

from __future__ import annotations

import operator
import weakref

from .. import _native
from . import numbers, scope
from .elements import Element, Objects, element_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, NoReturn, Self

UNKNOWN = -1  # the size of memory whose bounds C did not give
_BYTES = Element("B")
_FILL_CHUNK = 1 << 16

blocks: weakref.WeakSet[Block] = weakref.WeakSet()


class Block:
    """Memory that Python owns. It is released when the last pointer, view or user lets go."""

    def __init__(self, size: int, element: Element, release: Callable[[], object] | None) -> None:
        self.size, self.element, self.release = size, element, release
        self.storage: object = None
        self.attached: dict[object, object] = {}  # what its elements point to
        blocks.add(self)

    def construct(self, element: Objects, start: int) -> None:
        """If a constructor throws, only the objects before that one are destroyed."""
        made: list[int] = []

        def destroy() -> None:
            for address in reversed(made):
                element.binding.place(address, construct=False)

        self.release = destroy
        for address in range(start, start + self.size, element.size):
            element.binding.place(address, construct=True)
            made.append(address)

    def __del__(self) -> None:
        if self.release:
            self.release()


class Pointer:
    """A bounds-checked pointer, after JavaCPP's.

    `position`, `limit` and `capacity` count elements. Indexes, `view()`, `fill()` and the
    functions that it is passed to see the elements from `position` up to `limit`.
    """

    __slots__ = ("__weakref__", "_element", "_limit", "_memory", "_position")
    _memory: _native.Span | None
    _element: Element | None  # None for void
    _position: int
    _limit: int

    def __init__(self) -> None:
        """A null pointer."""
        self._start(_native.Span(0, 0, False, None), None)

    def _start(self, memory: _native.Span, element: Element | None) -> None:
        self._memory, self._element, self._position = memory, element, 0
        self._limit = self.capacity
        scope.note(self)

    @classmethod
    def _over(
        cls,
        address: int,
        nbytes: int,
        owner: object,
        readonly: bool = False,
        element: Element | None = None,
    ) -> Self:
        pointer = cls.__new__(cls)
        pointer._start(_native.Span(address, nbytes, readonly, owner), element)
        return pointer

    @classmethod
    def allocate(cls, T: object, n: int = 1) -> Self:
        """Zeroed storage for `n` of `T`: a bound class or enum, or a number type.

        A number type is a C name (`"double"`, `"uint8_t"`), a NumPy type, or Python's `int`,
        `float` or `bool`, which stand for the C types of those names.
        """
        element = element_of(T)
        size = _count(n) * element.size
        if size >> 62:
            raise MemoryError(f"cannot allocate {size} bytes")
        block = Block(size, element, None)
        block.storage = storage = _native.allocate(size, element.alignment)
        address = storage.address
        if isinstance(element, Objects) and not element.binding.zeroed:
            block.construct(element, address)
        return cls._over(address, size, block, element=element)

    @classmethod
    def from_buffer(cls, obj: object) -> Self:
        """A pointer into a C-contiguous Python buffer, which it keeps alive."""
        memory, code = export_plain(obj), numbers.format_in(obj)
        element = Element(code) if code else None
        return cls._over(memory.address, memory.nbytes, memory, memory.readonly, element)

    @classmethod
    def from_address(
        cls, address: int, T: object, n: int, deallocator: Callable[[int], object] | None = None
    ) -> Self:
        """Adopt `n` of `T` at `address`, unguarded. `deallocator(address)` is called once."""
        element, address = element_of(T), operator.index(address)
        if not 0 <= address < 1 << 64:
            raise OverflowError(f"{address} is not an address")
        if deallocator is not None and not callable(deallocator):
            raise TypeError(f"deallocator must be callable, not {type(deallocator).__name__}")
        size = _count(n) * element.size if address else 0
        block = Block(size, element, lambda: deallocator(address)) if deallocator else None
        return cls._over(address, size, block, element=element)

    def cast(self, T: object) -> Pointer:
        """The same memory, from `position` on, as elements of `T`. Unguarded."""
        element, window = element_of(T), self._window()
        owner = window.owner
        return Pointer._over(window.address, window.nbytes, owner, window.readonly, element)

    @property
    def address(self) -> int:
        """Of element 0, whatever `position` is."""
        return self._open().address

    @property
    def capacity(self) -> int:
        """How many elements there are. Where C did not say, one; none for `void *`."""
        size = self._open().nbytes
        if size == UNKNOWN:
            return 1 if self._element else 0
        return size // self._item_size

    @property
    def position(self) -> int:
        return self._position

    @position.setter
    def position(self, position: int) -> None:
        position = operator.index(position)
        if not 0 <= position <= self._limit:
            raise IndexError(f"position {position} is outside 0 to the limit, {self._limit}")
        self._position = position

    @property
    def limit(self) -> int:
        """Where C did not say how many elements there are, setting this says so, unguarded."""
        return self._limit

    @limit.setter
    def limit(self, limit: int) -> None:
        limit = operator.index(limit)
        if self._is_unbounded and limit > 0:
            self._memory = self._slice(0, limit)
        if not 0 <= limit <= self.capacity:
            raise IndexError(f"limit {limit} is outside 0 to the capacity, {self.capacity}")
        self._limit, self._position = limit, min(self._position, limit)

    def view(self) -> memoryview:
        """The elements, without a copy; structs as bytes. It keeps the memory alive."""
        element = self._element or _BYTES
        if not element.plain:
            raise TypeError(f"{element.name} is no plain data: its bytes cannot be used directly")
        if self._element is None and self._is_unbounded:
            raise ValueError("the size of this memory is not known: set `limit` first")
        view = memoryview(self._slice(self._position, self._limit))
        return view.cast(element.code) if view else view  # type: ignore[call-overload]

    def fill(self, byte: int) -> Self:
        """Set each byte to `byte`."""
        view = self.view().cast("B")
        pattern = bytes([byte]) * min(len(view), _FILL_CHUNK)
        for start in range(0, len(view), _FILL_CHUNK):
            view[start : start + len(pattern)] = pattern[: len(view) - start]
        return self

    def close(self) -> None:
        """Free the memory, as soon as nothing else needs it. Safe to repeat."""
        self._memory = None

    def __enter__(self) -> Self:
        self._open()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __bool__(self) -> bool:
        return self._memory is not None and self.address != 0

    def __len__(self) -> int:
        self._open()
        return self._limit - self._position

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> Any:
        return (self._element or _BYTES).read(self._at(index))

    def __setitem__(self, index: int, value: object) -> None:
        if self._open().readonly:
            raise TypeError("the memory is read-only")
        (self._element or _BYTES).write(self._at(index), value)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Pointer cannot be pickled or copied: use bytes(p.view())")

    def __repr__(self) -> str:
        if self._memory is None:
            return "<Pointer, closed>"
        name = self._element.name if self._element else "void"
        count = "?" if self._is_unbounded else self.capacity
        return f"<Pointer to {name}[{count}] at {self.address:#x}>"

    @property
    def _item_size(self) -> int:
        return (self._element or _BYTES).size

    @property
    def _is_unbounded(self) -> bool:
        return self._open().nbytes == UNKNOWN

    def _open(self) -> _native.Span:
        memory = self._memory
        if memory is None:
            raise ValueError("the Pointer is closed")
        return memory

    def _slice(self, start: int, stop: int | None) -> _native.Span:
        memory, step = self._open(), self._item_size
        size = UNKNOWN if stop is None else (stop - start) * step
        return _native.Span(memory.address + start * step, size, memory.readonly, memory.owner)

    def _window(self) -> _native.Span:
        """What a function that is given this pointer may use."""
        return self._slice(self._position, None if self._is_unbounded else self._limit)

    def _at(self, index: int) -> _native.Span:
        index = operator.index(index)
        if not 0 <= index < len(self):
            hint = "; set `limit` to say how many there are" if self._is_unbounded else ""
            raise IndexError(f"index {index} is outside the pointer's {len(self)} elements{hint}")
        return self._slice(self._position + index, self._position + index + 1)


def export_plain(buffer: object) -> _native.Span:
    """The bytes of a Python buffer, for C to read and write."""
    if getattr(getattr(buffer, "dtype", None), "hasobject", False):
        raise TypeError("expected a buffer of plain data, got one of Python objects")
    try:
        return _native.export(buffer)
    except (BufferError, ValueError):
        raise ValueError("the buffer is not C-contiguous: pass a contiguous copy") from None


def _count(n: int) -> int:
    if operator.index(n) < 0:
        raise ValueError(f"n must not be negative, got {n}")
    return operator.index(n)

from collections.abc import Callable
from typing import Any, Final, Self, final

RUNTIME: int
OMITTED: Any
CLOSED: Cell

@final
class Span:
    address: Final[int]
    nbytes: Final[int]  # -1 if unknown
    readonly: Final[bool]
    owner: Final[Any]
    exporter: Final[Any]  # of the buffer, for what `export` gives
    def __new__(
        cls, address: int, nbytes: int, readonly: bool, owner: object, hidden: object = ..., /
    ) -> Self: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...

@final
class Cell:
    cls: Final[type]
    object: Final[int]  # its address; 0 once it is closed or has expired
    identity: Final[int]
    readonly: Final[bool]
    in_container: Final[bool]
    def keep(self, thing: Any, /) -> None: ...
    def hold(self, name: str, thing: Any, /) -> None: ...
    def held(self, name: str, /) -> Any: ...
    def needs(self, with_held: bool, /) -> tuple[Any, ...]: ...
    def share_state(self, other: Cell, /) -> None: ...

class Object:
    """The base of every bound class. A `with` block frees the object at its end."""

    _cell: Cell
    _last_hash: int
    def close(self) -> None:
        """Free the object, as soon as no other needs it. Safe to repeat."""
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

def export(buffer: object, /) -> Span: ...
def allocate(nbytes: int, alignment: int, /) -> Span: ...
def allocated() -> tuple[int, int]: ...  # how many such spans there are, and their bytes
def anchor() -> Cell: ...
def owned_classes() -> list[type]: ...
def watch_new_objects(hook: Callable[[Any], None] | None, /) -> None: ...

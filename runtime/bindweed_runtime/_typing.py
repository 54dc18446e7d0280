"""Types that only the stubs of generated packages name."""

from typing import Any, Protocol


class CData(Protocol):
    """A cffi pointer, such as a C handle. It is told by its shape, as cffi ships no stubs."""

    def __int__(self) -> int: ...
    def __getitem__(self, index: Any, /) -> Any: ...
    def __call__(self, *arguments: Any) -> Any: ...

"""Types that only the stubs of generated packages name."""

from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    from ._memory.pointer import Pointer


class CData(Protocol):
    """A cffi pointer, such as a C handle. It is told by its shape, as cffi ships no stubs."""

    def __int__(self) -> int: ...
    def __getitem__(self, index: Any, /) -> Any: ...
    def __call__(self, *arguments: Any) -> Any: ...


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


class NumPyScalar(Protocol):
    @property
    def __array_interface__(self) -> Any: ...


Array: TypeAlias = "ReadableBuffer | SupportsDLPack | NumPyScalar | Pointer"

"""Extra bases of the generated classes. This loads with `dnnl`, so the work is done elsewhere."""

from __future__ import annotations

from functools import cached_property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self, TypeVar

    import numpy

    import dnnl
    from bindweed_runtime._typing import Array

_conversions: Any = None


class Described:
    __slots__ = ()

    def __repr__(self) -> str:
        from .reprs import describe

        return describe(self)


class Viewable(Described):
    __slots__ = ()

    def _span_(self: Any) -> object:
        """Its bytes in any layout, for a parameter that takes an array."""
        from .storage import span_of

        return span_of(self)

    def __array__(
        self: Any, dtype: Any = None, copy: bool | None = None
    ) -> numpy.ndarray[Any, Any]:
        """A view that keeps the bytes alive; for a blocked layout, a read-only copy."""
        from .views import as_array

        return as_array(self, dtype, copy)

    def __dlpack__(
        self: Any,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """A capsule for `torch.from_dlpack` and the like. A blocked layout is copied."""
        from .conversions import to_dlpack

        return to_dlpack(self, copy, stream=stream, max_version=max_version, dl_device=dl_device)

    def __dlpack_device__(self) -> tuple[int, int]:
        from .dlpack import CPU

        return CPU


if TYPE_CHECKING:
    _T = TypeVar("_T")

    class _assignable_property(cached_property[_T]): ...

else:

    class _assignable_property(cached_property):
        """A property that an instance's own attribute hides, as subclasses may have set one."""

        def __get__(self, instance, owner=None):
            return self if instance is None else self.func(instance)  # and nothing is cached


class Memory(Viewable):
    __slots__ = ()

    @_assignable_property
    def shape(self: Any) -> tuple[int, ...]:
        """The dimensions, as `np.asarray(memory)` has them."""
        from .conversions import shape_of

        return shape_of(self)

    @_assignable_property
    def dtype(self: Any) -> numpy.dtype[Any]:
        """The data type, as `np.asarray(memory)` has it. ml_dtypes supplies those NumPy lacks."""
        from .conversions import dtype_of

        return dtype_of(self)

    @classmethod
    def from_array(cls, array: Array, engine: dnnl.engine) -> Self:
        """Makes a memory that shares the array's bytes and keeps them alive.

        `array` is any buffer or DLPack object. The descriptor gets its shape, dtype and strides.
        """
        global _conversions
        if _conversions is None:  # an import statement takes a third of the call
            from . import conversions

            _conversions = conversions
        memory: Self = _conversions.from_array(cls, array, engine)
        return memory

    @classmethod
    def copy_of(cls, array: Array, engine: dnnl.engine) -> Self:
        """Makes a row-major memory with bytes of its own, and the array's values.

        The array may have any strides. The 4-bit types of ml_dtypes are packed two to a byte.
        """
        from .conversions import copy_of

        memory: Self = copy_of(cls, array, engine)
        return memory

    def to(
        self: Any, desc: dnnl.memory.desc | dnnl.memory.format_tag | dnnl.memory.data_type
    ) -> dnnl.memory:
        """Reorders the elements into new memory with the layout and data type of `desc`.

        A `format_tag` changes only the layout, and a `data_type` only the type.
        """
        from .conversions import reordered

        return reordered(self, desc)

    def __reduce__(self: Any) -> tuple[Any, ...]:
        from . import pickles, subclasses

        return subclasses.reduce(self, pickles.reduce_memory)

    def __deepcopy__(self: Any, memo: Any) -> Any:
        from . import pickles, subclasses

        return subclasses.deep_copy(self, memo, pickles.duplicate)


class HostScalar:
    __slots__ = ()

    def get_host_scalar_value(self: Any) -> int | float:
        """Returns the value of a host scalar: an int or a float, as its descriptor says."""
        from .scalars import as_array

        value: int | float = as_array(self).item()
        return value

    def set_host_scalar_value(self: Any, value: float) -> None:
        """Sets the value of a host scalar, converted to its descriptor's data type."""
        from .scalars import bits_for, data_type_of

        self._set_scalar_bits(bits_for(data_type_of(self.get_desc()), value))


class Desc(Described):
    __slots__ = ()

    def __hash__(self: Any) -> int:
        from .layouts import hash_of

        return hash_of(self)

    def __reduce__(self: Any) -> tuple[Any, ...]:
        from . import pickles, subclasses

        return subclasses.reduce(self, pickles.reduce_desc)

    def __deepcopy__(self: Any, memo: Any) -> Any:
        from . import subclasses

        return subclasses.deep_copy(self, memo, self._binding_.cls)


class Explained:
    __slots__ = ()

    def explain(self: Any) -> str:
        """Says what really runs, which workarounds are in use, and why faster kernels declined.

        oneDNN gives its reasons only to a process that started with ONEDNN_VERBOSE set, so this
        makes the descriptor again in such a process.
        """
        from .slow_paths import explain

        return explain(self)


class Error:
    __slots__ = ()

    def __init__(self: Any, *args: Any) -> None:
        """Takes a message, or as in C++ a status and a message."""
        import dnnl

        from .errors import status_for

        self.status = status_for(args[0]) if len(args) == 2 else dnnl.status.runtime_error
        self.args = args[-1:]
        self.message = args[-1] if args else None

    def explain(self: Any) -> str:
        """Returns oneDNN's own reason for refusing the call.

        oneDNN gives it only to a process that started with ONEDNN_VERBOSE set, so this repeats
        the call in such a process.
        """
        from .replay import explain

        return explain(self)

    def __reduce__(self: Any) -> tuple[Any, ...]:
        from .pickles import reduce_error

        return reduce_error(self)

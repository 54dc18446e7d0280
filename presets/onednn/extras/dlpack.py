"""DLPack in both directions. NumPy's own stops short of bf16 and fp8."""

from __future__ import annotations

import ctypes
import sys
from typing import Any

from .errors import GuardError
from .foreign import Foreign
from .layouts import dense_strides

CPU = (1, 0)
_HOST_DEVICES = (1, 3, 11)  # plain, and pinned for CUDA or ROCm
_READ_ONLY, _IS_COPIED = 1, 2
_FAMILIES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_CODES_BEYOND_NUMPY = {"bfloat16": 4, "float8_e4m3fn": 10, "float8_e5m2": 12, "float8_e8m0fnu": 14}
_NAMES = {6: "bool"} | {code: name for name, code in _CODES_BEYOND_NUMPY.items()}


def _structure(**fields: Any) -> Any:
    return type("Structure", (ctypes.Structure,), {"_fields_": list(fields.items())})


_Tensor = _structure(
    data=ctypes.c_size_t,
    device_type=ctypes.c_int32,
    device_id=ctypes.c_int32,
    ndim=ctypes.c_int32,
    code=ctypes.c_uint8,
    bits=ctypes.c_uint8,
    lanes=ctypes.c_uint16,
    shape=ctypes.POINTER(ctypes.c_int64),
    strides=ctypes.POINTER(ctypes.c_int64),
    byte_offset=ctypes.c_uint64,
)

_Versioned = _structure(
    major=ctypes.c_uint32,
    minor=ctypes.c_uint32,
    context=ctypes.c_void_p,
    deleter=ctypes.c_void_p,
    flags=ctypes.c_uint64,
    tensor=_Tensor,
)

# Prototypes of our own: those on ctypes.pythonapi are shared with every other library.
_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _open(capsule: object) -> tuple[Any, int]:
    """The tensor inside and its flags. The capsule still owns it, and frees it when it goes."""
    if _name_of(capsule) != b"dltensor_versioned":
        return _Tensor.from_address(_pointer_of(capsule, b"dltensor")), 0
    managed = _Versioned.from_address(_pointer_of(capsule, b"dltensor_versioned"))
    if managed.major != 1:
        raise BufferError(f"expected DLPack 1, got DLPack {managed.major}")
    return managed.tensor, managed.flags


def _ask(array: Any) -> tuple[object, bool]:
    """A capsule, and whether it is a copy. Not every producer sets the flag that says so."""
    try:
        return array.__dlpack__(max_version=(1, 1), copy=False), False
    except (TypeError, NotImplementedError):
        must_copy = False
    except (BufferError, RuntimeError, ValueError):
        must_copy = True
    capsule = _ask_anyhow(array)
    return capsule, must_copy or _moves(array, capsule)


def _ask_anyhow(array: Any) -> object:
    try:
        return array.__dlpack__(max_version=(1, 1))
    except TypeError:  # the protocol's way to recognise a producer from before DLPack 1
        return array.__dlpack__()


def _moves(array: Any, capsule: object) -> bool:
    """A producer that knows no `copy` gives itself away by another address each time."""
    try:
        second = _ask_anyhow(array)
    except Exception:  # it had only one capsule to give
        return False
    return _address_in(_open(second)[0]) != _address_in(_open(capsule)[0])


def _address_in(tensor: Any) -> int:
    return int(tensor.data + tensor.byte_offset)


def read(array: Any) -> Foreign:
    capsule, is_copy = _ask(array)
    tensor, flags = _open(capsule)
    if tensor.device_type not in _HOST_DEVICES:
        raise GuardError("the array is not in host memory; move it there, as with tensor.cpu()")
    dtype = _NAMES.get(tensor.code) or f"{_FAMILIES.get(tensor.code, 'unknown')}{tensor.bits}"
    if tensor.lanes != 1 or tensor.bits % 8:
        raise GuardError("the array's items are packed; view it as uint8 and give a descriptor")
    shape = tuple(tensor.shape[: tensor.ndim])
    strides = tuple(tensor.strides[: tensor.ndim]) if tensor.strides else dense_strides(shape)
    address = _address_in(tensor)
    readonly = is_copy or bool(flags & (_READ_ONLY | _IS_COPIED))  # a write to a copy is lost
    if not address and 0 not in shape:
        raise GuardError("the array has a shape but no data")
    owner = capsule, _pin(array)
    return Foreign(owner, address, readonly, dtype, tensor.bits // 8, shape, strides)


def _pin(array: Any) -> object:
    """PyTorch frees a tensor's bytes in `resize_` and `set_`, even under a DLPack capsule.

    It does not under a NumPy view, which holds the storage and forbids it to grow.
    """
    torch = sys.modules.get("torch")
    if not (torch and isinstance(array, torch.Tensor)):
        return None
    if array.is_neg():
        raise GuardError("the tensor is a lazy negation; use tensor.resolve_neg()")
    return torch.empty(0, dtype=torch.uint8, device="cpu").set_(array.untyped_storage()).numpy()


def export(array: Any, **options: Any) -> Any:
    """A NumPy array's capsule, with the `options` of `__dlpack__`."""
    code = _CODES_BEYOND_NUMPY.get(array.dtype.name)
    if code is None:
        return array.__dlpack__(**options)
    capsule = array.view(f"u{array.itemsize}").__dlpack__(**options)
    _open(capsule)[0].code = code
    return capsule

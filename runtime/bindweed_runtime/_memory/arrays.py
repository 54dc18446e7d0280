"""For the engine's caster of `bindweed::Array`: opens an array, and names the type of its items."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import Any

from .._errors import Refusal
from .._native import Object
from .addresses import Addresses
from .pointer import Pointer

KNOWN_DTYPES: dict[object, tuple[str, int]] = {}  # NumPy takes microseconds to spell a name
_BYTE_ORDER = (
    "the array has a foreign byte order ({}); "
    'convert it with array.astype(array.dtype.newbyteorder("="))'
)
_NO_NUMBERS = "an array of {} holds no numbers; convert it with array.astype"
_FORMATS = {"int": "b h i l q n", "uint": "B H I L Q N c s 1s", "float": "e f d g"}
_FORMATS |= {"complex": "Zf Zd Zg", "bool": "?"}
_HOST_DEVICES = (1, 3, 11)  # plain, and pinned for CUDA or ROCm
_FAMILIES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_NAMES = {6: "bool", 10: "float8_e4m3fn", 12: "float8_e5m2", 14: "float8_e8m0fnu"}


def open_array(addresses: Addresses, value: Any) -> tuple[object, object, bool, object]:
    """What to read, what keeps the bytes, whether they are a copy, and a capsule to compare."""
    numpy = sys.modules.get("numpy")
    source: object
    if isinstance(value, Pointer) or addresses.is_cdata(value):
        source = addresses.span_of(value, False)
    elif isinstance(value, Object) and hasattr(value, "_span_"):  # from a preset's mixin
        try:
            source = value._span_()
        except ValueError as error:
            raise Refusal(str(error)) from None
    elif numpy and isinstance(value, numpy.generic):  # a scalar's buffer hides its dtype
        return (source := numpy.asarray(value)), source, True, None
    elif hasattr(value, "__dlpack__"):
        capsule, is_copy, second = _ask(value)
        return capsule, (capsule, _pin(value)), is_copy, second
    else:
        try:
            source = memoryview(value)  # which the garbage collector can see through
        except TypeError:
            got = type(value).__name__
            got += "; make it an array with np.array" * isinstance(value, int | float | list)
            raise TypeError(f"expected an array (a buffer or a DLPack object), got {got}") from None
    return source, source, False, None


def _ask(array: Any) -> tuple[object, bool, object]:
    """Not every producer sets the flag that says that it has copied."""
    try:
        return array.__dlpack__(max_version=(1, 1), copy=False), False, None
    except (TypeError, NotImplementedError):
        must_copy = False
    except (BufferError, RuntimeError, ValueError):
        must_copy = True
    capsule, second = _ask_anyhow(array), None
    with suppress(Exception):  # it had only one capsule to give
        second = None if must_copy else _ask_anyhow(array)  # a copy has a new address each time
    return capsule, must_copy, second


def _ask_anyhow(array: Any) -> object:
    try:
        return array.__dlpack__(max_version=(1, 1))
    except TypeError:  # the protocol's way to recognise a producer from before DLPack 1
        return array.__dlpack__()


def _pin(array: Any) -> object:
    """PyTorch's `resize_` and `set_` free the bytes under a capsule, but not under a NumPy view."""
    torch = sys.modules.get("torch")
    if not (torch and isinstance(array, torch.Tensor)):
        return None
    if array.is_neg():
        raise Refusal("the tensor is a lazy negation; use tensor.resolve_neg()")
    return torch.empty(0, dtype=torch.uint8, device="cpu").set_(array.untyped_storage()).numpy()


def items_of(dtype: Any) -> tuple[str, int]:
    if not dtype.isnative:
        raise Refusal(_BYTE_ORDER.format(dtype.str))
    if dtype.hasobject or not dtype.itemsize:
        raise Refusal(_NO_NUMBERS.format(dtype))
    items = dtype.name, dtype.itemsize
    is_one_of_few = dtype.isbuiltin or dtype.kind in "biufc"
    return KNOWN_DTYPES.setdefault(dtype, items) if is_one_of_few else items


def dtype_in(view: memoryview) -> str:
    code = view.format.lstrip("@=<" if sys.byteorder == "little" else "@=>!")
    if code.startswith(("<", ">", "!")) and view.itemsize > 1:
        raise Refusal(_BYTE_ORDER.format(code))
    if "O" in "".join(code.split(":")[::2]) or not view.itemsize:  # names stand between colons
        raise Refusal(_NO_NUMBERS.format("object" if view.itemsize else code))
    family = next(
        (name for name, all in _FORMATS.items() if code.lstrip("<>!") in all.split()), "void"
    )
    return family if family == "bool" else f"{family}{8 * view.itemsize}"


def dtype_of_tensor(device: int, code: int, bits: int, lanes: int, has_data: int) -> str:
    if device not in _HOST_DEVICES:
        raise Refusal("the array is not in host memory; move it there, as with tensor.cpu()")
    if lanes != 1 or bits % 8 or not bits:
        raise Refusal("the array's items are packed; view it as uint8 and give a descriptor")
    if not has_data:
        raise Refusal("the array has a shape but no data")
    return _NAMES.get(code) or f"{_FAMILIES.get(code, 'unknown')}{bits}"

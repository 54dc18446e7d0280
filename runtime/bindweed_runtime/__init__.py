"""What generated bindings share: native memory, the ownership of objects, and their layout."""

from . import _platform  # noqa: F401 (it must come before `_native` is loaded)
from ._errors import StatusError
from ._memory.layout import addressof, live_bytes, live_objects, offsetof, sizeof
from ._memory.pointer import Pointer
from ._memory.scope import Scope
from ._native import Object

__all__ = [
    "Object",
    "Pointer",
    "Scope",
    "StatusError",
    "addressof",
    "live_bytes",
    "live_objects",
    "offsetof",
    "sizeof",
]

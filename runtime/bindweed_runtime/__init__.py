"""What generated bindings share: native memory, the ownership of objects, and their layout."""

from ._errors import StatusError
from ._layout import addressof, live_bytes, live_objects, offsetof, sizeof
from ._native import Object
from ._pointer import Pointer
from ._scope import Scope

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

"""A generated package as its users see it, and its form as `api.json`."""

from bindweed.api.model import (
    Alias,
    Api,
    Class,
    Constant,
    Enum,
    Enumerator,
    Field,
    Function,
    Module,
    Parameter,
    Signature,
)

__all__ = [
    "Alias",
    "Api",
    "Class",
    "Constant",
    "Enum",
    "Enumerator",
    "Field",
    "Function",
    "Module",
    "Parameter",
    "Signature",
]

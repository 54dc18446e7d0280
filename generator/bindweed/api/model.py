"""A generated package as its users see it: the input of `api.json`, stubs and documentation.

A `path` is dotted and relative to the package (`memory.desc.get_dims`). An annotation is Python
source with absolute names (`collections.abc.Sequence[dnnl.memory.desc]`, `int | None`). A
`comment` is the header's raw doc comment; it goes into build products only.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: str
    default: str | None = None  # as C++ spells it
    positional_only: bool = False


@dataclass(frozen=True)
class Signature:
    parameters: tuple[Parameter, ...]  # without self
    returns: str
    outputs: tuple[str, ...]  # C++ parameters that Python returns after the result
    cpp_name: str  # the declaring scope's name for it, which differs when it is inherited
    declaration: str
    comment: str = ""


@dataclass(frozen=True)
class Function:
    path: str  # a constructor's ends in `.__init__`
    kind: Literal["function", "method", "static"]
    signatures: tuple[Signature, ...]


@dataclass(frozen=True)
class Field:
    path: str
    annotation: str  # of what reading gives
    accepts: str | None  # of what assignment takes; None when it is read-only
    bit_offset: int | None  # None for an exception's field and in a template instance
    cpp_name: str
    declaration: str
    comment: str = ""
    live: bool = False  # a container whose changes are written back


@dataclass(frozen=True)
class Class:
    path: str
    kind: Literal["class", "struct", "opaque", "exception"]
    bases: tuple[str, ...]  # absolute names, in order: mixins, then bound or runtime classes
    size: int | None
    cpp_name: str
    declaration: str
    comment: str = ""


@dataclass(frozen=True)
class Enumerator:
    name: str
    value: int
    cpp_name: str
    comment: str = ""


@dataclass(frozen=True)
class Enum:
    path: str
    flag: bool
    scoped: bool  # when not, its members also stand in the enclosing scope
    members: tuple[Enumerator, ...]
    cpp_name: str
    declaration: str
    comment: str = ""


@dataclass(frozen=True)
class Constant:
    path: str
    annotation: str
    value: int | float | str | None  # None when only the compiled library knows it
    cpp_name: str
    declaration: str
    comment: str = ""
    informative: bool = False  # it describes the library's build: a new value is no break


@dataclass(frozen=True)
class Alias:
    path: str
    target: str  # absolute: a typedef's class or enum, a preset's export, or a renamed name
    deprecated: bool = False


@dataclass(frozen=True)
class Module:
    path: str  # "" for the package itself
    has_ffi: bool = False  # it has an `ffi` attribute, a `cffi.FFI` that knows the C types


@dataclass(frozen=True)
class Api:
    package: str
    version: str | None  # of the bound library, when the preset says where to read it
    runtime: str  # the runtime's import name: `bindweed_runtime`, or `PACKAGE._runtime`
    modules: tuple[Module, ...]
    classes: tuple[Class, ...]
    enums: tuple[Enum, ...]
    functions: tuple[Function, ...]
    fields: tuple[Field, ...]
    constants: tuple[Constant, ...]
    aliases: tuple[Alias, ...]

    def public(self) -> "Api":
        """Without the names that start with an underscore, which only the stubs need."""
        groups: dict[str, Any] = {
            name: tuple(each for each in group if _is_public(each.path))
            for name, group in vars(self).items()
            if isinstance(group, tuple)
        }
        return replace(self, **groups)


def _is_public(path: str) -> bool:
    return not any(part.startswith("_") and not part.endswith("__") for part in path.split("."))

"""Exceptions of the runtime's own, and the description of a call that failed."""

from __future__ import annotations

from . import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

_LONGEST_ARGUMENT = 200


class StatusError(RuntimeError):
    """A function returned a value that its preset counts as a failure."""

    status: int


class BoundError(Exception):
    """A base of each bound exception class."""

    def what(self) -> str:
        """The message, as in C++."""
        return str(self)


class Call:
    """The generated function that is running in `frame`, with what it was given."""

    def __init__(self, frame: FrameType, package: str, refused: bool = False) -> None:
        code, values = frame.f_code, frame.f_locals
        self.module: str = frame.f_globals["__name__"]
        self.path = f"{self.module}.{code.co_qualname.rpartition('<locals>.')[2]}".removeprefix(
            f"{package}."
        )
        self.arguments = {
            name: values[name]
            for name in code.co_varnames[: code.co_argcount]
            if values[name] is not _native.OMITTED
        }
        self.refused = refused
        self._package = package

    def __str__(self) -> str:
        shown = (f"{k}={brief(v)}" for k, v in self.arguments.items() if k != "self")
        return f"{self._package}.{self.path.removesuffix('.__init__')}({', '.join(shown)})"


def brief(value: object) -> str:
    text = " ".join(repr(value).split())
    return text if len(text) <= _LONGEST_ARGUMENT else f"{text[:_LONGEST_ARGUMENT]}..."


def describe(value: object) -> str:
    """The type of `value`, as an error message names it."""
    if value is None:
        return "None"
    kind = type(value)
    if kind.__name__ in ("_CDataBase", "__CDataOwn", "__CDataGCP"):
        return repr(value)
    prefix = "" if kind.__module__ == "builtins" else f"{kind.__module__}."
    constant = isinstance(value, _native.Object) and value._cell.readonly
    return f"{'const ' * constant}{prefix}{kind.__qualname__}"

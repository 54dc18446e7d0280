"""Raise, as Python exceptions, what went wrong in one package's shim."""

from __future__ import annotations

import _thread
import builtins
import sys

from . import _finishing, _native
from ._errors import StatusError
from ._scalars import to_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    from ._containers import Tuple
    from ._package import Package


class Call:
    """The generated function that is running in `frame`, for a preset's `errors` hook."""

    def __init__(self, frame: FrameType, package: str, refused: bool = False) -> None:
        code, values = frame.f_code, frame.f_locals
        name = code.co_qualname.rpartition("<locals>.")[2]
        self.path = f"{frame.f_globals['__name__']}.{name}".removeprefix(f"{package}.")
        self.arguments = {
            parameter: values[parameter]
            for parameter in code.co_varnames[: code.co_argcount]
            if values[parameter] is not _native.OMITTED
        }
        self.refused = refused


class Failures:
    """No raising frame names its exception: that cycle would keep the call's arguments alive."""

    def __init__(self, package: Package, hook: str | None) -> None:
        self._package, self._hook = package, hook
        self.classes: dict[str, tuple[Any, Tuple, tuple[str, ...]]] = {}
        self.pending: dict[int, BaseException] = {}  # from callbacks, by thread

    def bind(self, path: str, fields: Tuple, *names: str) -> Callable[[type], type]:
        """The decorator of a generated exception class."""

        def decorate(cls: type) -> type:
            self.classes[path] = cls, fields, names
            _finishing.name_and_document(self._package, cls, path)
            return cls

        return decorate

    def raise_recorded(self, frame: FrameType) -> None:
        """A result that only looks like a failure has recorded nothing."""
        if record := self._package.lib.bindweed_take_error():
            raise self._recorded(record, frame)

    def require(self, status: Any, success: tuple[int, ...], raises: str | None = None) -> None:
        if status not in success:
            raise self._for_status(status, raises, sys._getframe(1))

    def _recorded(self, record: int, frame: FrameType) -> BaseException:
        kind_word, message_word, fields = _native.unpack(record)
        kind, message = to_text(kind_word), to_text(message_word)
        if kind == "python":
            return self.pending.pop(_thread.get_ident())
        if kind.startswith("."):  # the path of a bound exception class follows
            self._package.load(kind[1:])
            cls, converter, names = self.classes[kind[1:]]
            values = converter.decode(fields)
            if message == "std::exception":  # it has no what() of its own
                message = next((each for each in values if isinstance(each, str)), message)
            error = cls(message)
            vars(error).update(zip(names, values, strict=True))
        else:
            error = getattr(builtins, kind, ValueError)(message)
        return self._finished(error, Call(frame, self._package.name, refused=kind == "refusal"))

    def _for_status(self, status: Any, raises: str | None, frame: FrameType) -> BaseException:
        call = Call(frame, self._package.name)
        cls = self._package.find(raises) if raises else StatusError
        error = cls(f"{call.path} failed with status {status}")
        error.status = status
        return self._finished(error, call)

    def _finished(self, error: BaseException, call: Call) -> BaseException:
        if self._hook:
            error = self._package.extra(self._hook)(error, call)
        return error

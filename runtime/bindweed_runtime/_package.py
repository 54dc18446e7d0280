"""Package: what the modules of one generated package share, and how they are finished."""

from __future__ import annotations

import _thread
import atexit
import builtins
import importlib
import sys
import warnings

from . import _members, _native, _shortcuts
from ._errors import Call, StatusError
from ._instances import Instance
from ._scalars import Converter, to_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType, ModuleType
    from typing import Any

    from ._containers import Tuple
    from ._handles import Handles

# Raised whenever generated code and the runtime stop understanding each other.
PROTOCOL = 1


class Package:
    def __init__(
        self,
        name: str,
        *,
        protocol: int,
        interface: int,
        modules: tuple[str, ...],
        enumerators: dict[str, dict[str, int]],
        renamed: dict[str, str],
        errors: str | None = None,
        on_load_error: str | None = None,
    ) -> None:
        if protocol != PROTOCOL:
            raise ImportError(
                f"{name} was generated for another bindweed_runtime: generate it again"
            )
        self.name, self.enumerators = name, enumerators
        self._modules, self._renamed, self._errors = modules, renamed, errors
        self.lock = _thread.RLock()
        self.converters: dict[str, Any] = {}
        self.classes: dict[str, Instance] = {}
        self.pending: dict[int, BaseException] = {}  # from callbacks, by thread
        self._exceptions: dict[str, tuple[Any, Tuple, tuple[str, ...]]] = {}
        self._handles: Handles | None = None
        self.shim = self._load_shim(interface, on_load_error)
        self.lib = self.shim.lib
        self.lib.bindweed_start(_native.HOST)
        atexit.register(self.lib.bindweed_prepare_exit)
        self.docs: dict[str, str] = self._import("_docs").DOCS
        self._cdata = sys.modules["_cffi_backend"].FFI.CData

    def _import(self, path: str) -> Any:
        return importlib.import_module(f"{self.name}.{path}" if path else self.name)

    def _load_shim(self, interface: int, on_load_error: str | None) -> Any:
        try:
            shim = self._import("_shim")
        except ImportError as error:
            if on_load_error:
                self.extra(on_load_error)(error)
            raise
        if not hasattr(shim, "lib"):  # only the folder of its sources was found
            raise ImportError(f"{self.name} has not been compiled: generate it again")
        if shim.lib.bindweed_interface() != interface:
            raise ImportError(f"{self.name} and its compiled shim disagree: generate it again")
        return shim

    def extra(self, path: str) -> Any:
        """Something from the preset's own Python code."""
        module, _, name = path.rpartition(".")
        return getattr(self._import(f"_extras.{module}"), name)

    def register(self, names: dict[str, Any]) -> None:
        for name, value in names.items():
            if isinstance(value, Converter):
                value.package = self
                self.converters[name] = value
                if isinstance(value, Instance):
                    self.classes[value.path] = value

    def split(self, path: str) -> tuple[str, str]:
        """The full name of the module that `path` is in, and the rest."""
        module = max((each for each in self._modules if path.startswith(f"{each}.")), default="")
        return f"{self.name}.{module}".rstrip("."), path[len(module) :].lstrip(".")

    def load(self, path: str) -> ModuleType:
        return importlib.import_module(self.split(path)[0])

    def find(self, path: str) -> Any:
        if path in self._modules:
            return self._import(path)
        if path in self.classes:  # its outer class may not be finished yet
            return self.classes[path].cls
        if path in self._exceptions:
            return self._exceptions[path][0]
        found: Any = self.load(path)
        for name in self.split(path)[1].split("."):
            found = getattr(found, name)
        return found

    def generated(self, frame: FrameType) -> bool:
        return frame.f_globals.get("_lib") is self.lib

    # cffi

    def is_cdata(self, value: object) -> bool:
        return isinstance(value, self._cdata)

    @property
    def handles(self) -> Handles:
        if self._handles is None:
            from ._handles import Handles

            c_types = self._import("_c_types")
            with self.lock:
                self._handles = self._handles or Handles(c_types.DECLARATIONS, c_types.STRUCTS)
        return self._handles

    # Errors

    def exception(self, path: str, fields: Tuple, *names: str) -> Callable[[type], type]:
        """The decorator of a generated exception class."""

        def bind(cls: type) -> type:
            self._exceptions[path] = cls, fields, names
            self._name_and_document(cls, path)
            return cls

        return bind

    def raise_recorded(self, frame: FrameType) -> None:
        """Raise what the shim recorded. A result that only looks like a failure records nothing."""
        record = self.lib.bindweed_take_error()
        if not record:
            return
        kind_word, message_word, fields = _native.unpack(record)
        kind, message = to_text(kind_word), to_text(message_word)
        if kind == "python":
            raise self.pending.pop(_thread.get_ident())
        if kind.startswith("."):
            self.load(kind[1:])
            cls, converter, names = self._exceptions[kind[1:]]
            values = converter.decode(fields)
            if message == "std::exception":  # it has no what() of its own
                message = next((each for each in values if isinstance(each, str)), message)
            error = cls(message)
            vars(error).update(zip(names, values, strict=True))
        else:
            error = getattr(builtins, kind, ValueError)(message)
        raise self._finished(error, Call(frame, self.name, refused=kind == "refusal"))

    def require(self, status: Any, success: tuple[int, ...], raises: str | None = None) -> None:
        if status in success:
            return
        call = Call(sys._getframe(1), self.name)
        cls = self.find(raises) if raises else StatusError
        error = cls(f"{call.path} failed with status {status}")
        error.status = status
        raise self._finished(error, call)

    def _finished(self, error: BaseException, call: Call) -> BaseException:
        finished: BaseException = self.extra(self._errors)(error, call) if self._errors else error
        return finished

    # Finishing classes and modules

    def complete_class(self, cls: Any, converter: Instance) -> None:
        cls._converter_ = converter
        self._name_and_document(cls, converter.path)
        for name, shortcut in _shortcuts.among(vars(cls)).items():
            setattr(cls, name, shortcut)
        mixins = [base for base in cls.__mro__[:-1] if not issubclass(base, _native.Object)]
        if vars(cls).get("__hash__", True) is None:  # Python's doing, beside an __eq__
            cls.__hash__ = next((m.__hash__ for m in mixins if "__hash__" in vars(m)), None)
        if cls.__repr__ is object.__repr__:
            cls.__repr__ = _members.default_repr
        if cls.__reduce__ is object.__reduce__:
            cls.__reduce__ = _members.refuse_pickling

    def _name_and_document(self, cls: Any, path: str) -> None:
        cls.__qualname__ = self.split(path)[1]
        cls.__name__ = path.rpartition(".")[2]
        cls.__doc__ = self.docs.get(path)
        self._document(vars(cls), f"{path}.")
        self.add_renamed(cls, path)

    def _renamed_in(self, scope: str) -> dict[str, _members.renamed]:
        return {
            old.rpartition(".")[2]: _members.renamed(self, old, new)
            for old, new in self._renamed.items()
            if old.rpartition(".")[0] == scope
        }

    def add_renamed(self, cls: type, path: str) -> None:
        for name, alias in self._renamed_in(path).items():
            setattr(cls, name, alias)

    def _document(self, names: Any, prefix: str) -> None:
        for name, value in names.items():
            text = self.docs.get(prefix + name)
            if text and type(value).__name__ in _DOCUMENTED:
                getattr(value, "__func__", value).__doc__ = text

    def complete_module(self, names: dict[str, Any], *unscoped: Any) -> None:
        """Take the lazy names out of a module, and have it provide them on demand."""
        module = names["__name__"]
        path = module[len(self.name) + 1 :]
        names["__doc__"] = self.docs.get(path, names["__doc__"])
        self._document(names, f"{path}." if path else "")
        names |= _shortcuts.among(names)
        deferred = {
            name: names.pop(name)
            for name, value in list(names.items())
            if isinstance(value, _members.lazy | _members.variable)
        }
        deferred |= self._renamed_in(path)
        members = {name: enum for enum in unscoped for name in self.enumerators[enum.path]}

        def find(name: str) -> Any:
            source = deferred.get(name)
            if isinstance(source, _members.renamed):
                warnings.warn(source.message, DeprecationWarning, stacklevel=2)
            if isinstance(source, _members.variable):
                return source.value()
            if source is None and name not in members:
                raise AttributeError(f"module {module!r} has no attribute {name!r}")
            return names.setdefault(name, source.value() if source else members[name].cls[name])

        current = [name for name in deferred if not isinstance(deferred[name], _members.renamed)]
        names["__getattr__"] = find
        names["__dir__"] = lambda: sorted({*names, *current, *members})
        names["__all__"] = [
            n for n in {**names, **dict.fromkeys(current), **members} if n[0] != "_"
        ]
        variables = {k: v for k, v in deferred.items() if type(v) is _members.variable}
        if variables:  # only a module's class can see an assignment
            sys.modules[module].__class__ = type("module", (type(sys),), variables)


_DOCUMENTED = ("function", "Dispatcher", "staticmethod", "property")

"""Package: what the modules of one generated package share."""

from __future__ import annotations

import _thread
import atexit
import importlib

from .. import _native, _platform
from .._memory import numbers
from .._memory.addresses import Addresses
from .._memory.pointer import Pointer
from . import callbacks, finishing, functions, kinds, library_clashes, messages
from .classes import Class
from .enums import Enum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

# It goes up whenever generated code and the runtime stop understanding each other.
PROTOCOL = 3


class Package:
    """The engine in the package's shim calls back here, for what is simpler in Python."""

    # The engine sets these three.
    Function: Any
    object_at: Callable[..., Any]
    speed_up_class: Callable[[type], None]

    kinds = kinds.BY_CLASS
    mismatch, in_item = staticmethod(messages.mismatch), staticmethod(messages.in_item)
    out_of_range = staticmethod(numbers.out_of_range)
    target_for = staticmethod(callbacks.target_for)
    keep_forever = staticmethod(callbacks.keep_forever)

    def __init__(
        self,
        name: str,
        *,
        protocol: int,
        interface: int,
        modules: tuple[str, ...],
        renamed: dict[str, str],
        errors: str | None = None,
        on_load_error: str | None = None,
    ) -> None:
        if protocol != PROTOCOL:
            raise ImportError(
                f"{name} was generated for another bindweed_runtime: generate it again"
            )
        self.name = name
        self._modules, self.renamed = modules, renamed
        self.errors_hook = errors
        self.lock = _thread.RLock()
        self.classes: dict[str, Class] = {}
        self._enums: dict[str, Enum] = {}
        self._exceptions: dict[str, tuple[Any, tuple[str, ...]]] = {}  # with their fields
        self._returned: dict[int, Any] = {}  # a Function for each type of std::function
        self.addresses = Addresses(self)
        shim = self._load_shim(interface, on_load_error)
        self.lib, self._ffi = shim.lib, shim.ffi
        if self.lib.bindweed_start(_native.RUNTIME, id(self)):
            raise ImportError(f"{name} cannot start its engine")
        atexit.register(self.lib.bindweed_prepare_exit)
        self.docs: dict[str, str] = self.module("_docs").DOCS

    def module(self, path: str) -> Any:
        return importlib.import_module(f"{self.name}.{path}" if path else self.name)

    @property
    def enumerators(self) -> dict[str, dict[str, int]]:
        table: dict[str, dict[str, int]] = self.module("_enums").ENUMERATORS
        return table

    def _load_shim(self, interface: int, on_load_error: str | None) -> Any:
        try:
            sonames = self.module("_link").SONAMES
        except ModuleNotFoundError:  # it has not been compiled
            sonames = {}
        _platform.require_own_build(self.name, self.module("").__path__[0], "_shim")
        library_clashes.check(self.name, sonames)
        try:
            shim = self.module("_shim")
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
        return getattr(self.module(f"_extras.{module}"), name)

    def bound_class(self, path: str, size: int, **traits: Any) -> Class:
        return self.classes.setdefault(path, Class(self, path, size, **traits))

    def bound_enum(self, path: str, underlying: str, *, flag: bool = False) -> Enum:
        return self._enums.setdefault(path, Enum(self, path, underlying, flag))

    def function(self, symbol: str, **policy: Any) -> Callable[[Any], Any]:
        """The decorator of a declaration. Further overloads follow as `@name._overload(...)`."""
        return functions.Overloads(self)._overload(symbol, **policy)

    def exception(self, path: str, *fields: str) -> Callable[[type], type]:
        """The decorator of an exception class."""

        def decorate(cls: type) -> type:
            self._exceptions[path] = cls, fields
            finishing.name_and_document(self, cls, path)
            return cls

        return decorate

    def split(self, path: str) -> tuple[str, str]:
        """The full name of the module that `path` is in, and the rest."""
        module = max((each for each in self._modules if path.startswith(f"{each}.")), default="")
        return f"{self.name}.{module}".rstrip("."), path[len(module) :].lstrip(".")

    def load(self, path: str) -> ModuleType:
        """Have the class at `path` defined, and return its module."""
        name, inner = self.split(path)
        module = importlib.import_module(name)
        with self.lock:  # where namespaces derive from each other, classes are lazy
            getattr(module, inner.partition(".")[0], None)
        return module

    def find(self, path: str) -> Any:
        if path in self._modules:
            return self.module(path)
        if path in self.classes:  # its outer class may not be finished yet
            return self.classes[path].cls
        if path in self._exceptions:
            return self._exceptions[path][0]
        found: Any = self.load(path)
        for name in self.split(path)[1].split("."):
            found = getattr(found, name)
        return found

    def complete_module(self, names: dict[str, Any], *unscoped: Any) -> None:
        finishing.complete_module(self, names, *unscoped)

    def address_of(self, symbol: str, *, of_result: bool = False) -> int:
        """Of a function of the shim, or of what that returns when it is given no slots."""
        function = self._ffi.addressof(self.lib, symbol)
        return int(self._ffi.cast("uintptr_t", function(self._ffi.NULL) if of_result else function))

    # What only the engine calls.

    def class_at(self, path: str) -> Any:
        return self.classes[path].cls if path else Pointer

    def arrays(self) -> ModuleType:
        from .._memory import arrays

        return arrays

    def caster_module(self, name: str) -> ModuleType:
        return importlib.import_module(f".._casters.{name}", __package__)

    def enum_at(self, path: str) -> Enum:
        return self._enums[path]

    def is_instance(self, value: object, path: str) -> bool:
        return any(vars(cls).get("_binding_") is self.classes[path] for cls in type(value).__mro__)

    def exception_at(self, path: str, message: str, values: tuple[object, ...]) -> Any:
        self.load(path)
        cls, names = self._exceptions[path]
        if message == "std::exception":  # it has no what() of its own
            message = next((each for each in values if isinstance(each, str)), message)
        error = cls(message)
        vars(error).update(zip(names, values, strict=True))
        return error

    def overrides_of(self, instance: object, path: str) -> list[callbacks.Target | None]:
        return callbacks.overrides_of(instance, self.classes[path])

    def closure_for(self, target: callbacks.Target, c_type: str, relay: Any) -> _native.Span:
        return target.make_closure(self._ffi, c_type, relay)

    def returned_function(self, cell: _native.Cell, address: int, count: int) -> Any:
        if address not in self._returned:
            self._returned[address] = functions.of_returned(self, address, count)
        return self._returned[address].__get__(cell)

"""Package: what the modules of one generated package share."""

from __future__ import annotations

import _thread
import atexit
import importlib
import sys

from . import _finishing, _native
from ._converter import Converter
from ._failures import Failures
from ._instances import Instance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, ModuleType
    from typing import Any

    from ._handles import Handles

# It goes up whenever generated code and the runtime stop understanding each other.
PROTOCOL = 1


class Package:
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
        self.failures = Failures(self, errors)
        self.lock = _thread.RLock()
        self.converters: dict[str, Any] = {}
        self.classes: dict[str, Instance] = {}
        self._handles: Handles | None = None
        self.shim = self._load_shim(interface, on_load_error)
        self.lib = self.shim.lib
        self.lib.bindweed_start(_native.HOST)
        atexit.register(self.lib.bindweed_prepare_exit)
        self.docs: dict[str, str] = self._import("_docs").DOCS
        self._cdata = sys.modules["_cffi_backend"].FFI.CData

    def _import(self, path: str) -> Any:
        return importlib.import_module(f"{self.name}.{path}" if path else self.name)

    @property
    def enumerators(self) -> dict[str, dict[str, int]]:
        table: dict[str, dict[str, int]] = self._import("_enums").ENUMERATORS
        return table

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
        """Have the class at `path` defined, and return its module."""
        name, inner = self.split(path)
        module = importlib.import_module(name)
        with self.lock:  # where namespaces derive from each other, classes are lazy
            getattr(module, inner.partition(".")[0], None)
        return module

    def find(self, path: str) -> Any:
        if path in self._modules:
            return self._import(path)
        if path in self.classes:  # its outer class may not be finished yet
            return self.classes[path].cls
        if path in self.failures.classes:
            return self.failures.classes[path][0]
        found: Any = self.load(path)
        for name in self.split(path)[1].split("."):
            found = getattr(found, name)
        return found

    def is_generated(self, frame: FrameType) -> bool:
        return frame.f_globals.get("_lib") is self.lib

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

    def complete_module(self, names: dict[str, Any], *unscoped: Any) -> None:
        _finishing.complete_module(self, names, *unscoped)

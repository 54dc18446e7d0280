"""Finish a generated class or module: its names, documentation, defaults and lazy attributes."""

from __future__ import annotations

import sys
import warnings

from .. import _native
from . import members

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .package import Package

_DOCUMENTED = ("function", "Function", "staticmethod", "property")
_INFERRED = ("__iter__", "__len__", "__str__")  # a mixin's own come first


def complete_class(package: Package, cls: Any, path: str) -> None:
    name_and_document(package, cls, path)
    package.speed_up_class(cls)
    mixins = [base for base in cls.__mro__[:-1] if not issubclass(base, _native.Object)]
    for name in _INFERRED if mixins else ():
        if name in vars(cls) and any(name in vars(each) for each in mixins):
            delattr(cls, name)
    if "__hash__" in vars(cls) and cls.__hash__ is None:  # Python's doing, beside an __eq__
        cls.__hash__ = next((m.__hash__ for m in mixins if "__hash__" in vars(m)), None)
    if vars(cls).get("__hash__"):
        members.outlast_closing(cls)
    if cls.__repr__ is object.__repr__:
        cls.__repr__ = members.default_repr
    if cls.__reduce__ is object.__reduce__:
        cls.__reduce__ = members.refuse_pickling


def name_and_document(package: Package, cls: Any, path: str) -> None:
    mangled = f"_{cls.__name__.lstrip('_')}__"  # what a class statement makes of `__name`
    for name in [each for each in vars(cls) if each.startswith(mangled)]:
        setattr(cls, f"__{name.removeprefix(mangled)}", vars(cls)[name])
        delattr(cls, name)
    cls.__qualname__ = package.split(path)[1]
    cls.__name__ = path.rpartition(".")[2]
    cls.__doc__ = package.docs.get(path)
    _document(package, vars(cls), f"{path}.")
    add_renamed(package, cls, path)


def _renamed_in(package: Package, scope: str) -> dict[str, members.renamed]:
    return {
        old.rpartition(".")[2]: members.renamed(package, old, new)
        for old, new in package.renamed.items()
        if old.rpartition(".")[0] == scope
    }


def add_renamed(package: Package, cls: type, path: str) -> None:
    for name, alias in _renamed_in(package, path).items():
        setattr(cls, name, alias)


def _document(package: Package, names: Any, prefix: str) -> None:
    for name, value in names.items():
        text = package.docs.get(prefix + name)
        if text and type(value).__name__ in _DOCUMENTED:
            getattr(value, "__func__", value).__doc__ = text


def complete_module(package: Package, names: dict[str, Any], *unscoped: Any) -> None:
    """Take the lazy names out of a module, and have it provide them on demand."""
    module = names["__name__"]
    path = module[len(package.name) + 1 :]
    names["__doc__"] = package.docs.get(path, names["__doc__"])
    _document(package, names, f"{path}." if path else "")
    deferred = {
        name: names.pop(name)
        for name, value in list(names.items())
        if isinstance(value, members.lazy | members.variable)
    }
    enums = {name: enum for enum in unscoped for name in package.enumerators[enum.path]}
    on_demand = [*deferred, *enums]
    deferred |= _renamed_in(package, path)  # these work, but are not listed

    def find(name: str) -> Any:
        source = deferred.get(name)
        if isinstance(source, members.renamed):
            warnings.warn(source.message, DeprecationWarning, stacklevel=2)
        if isinstance(source, members.variable):
            return source.value()
        if source is None and name not in enums:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return names.setdefault(name, source.value() if source else enums[name].cls[name])

    names["__getattr__"] = find
    names["__dir__"] = lambda: sorted({*names, *on_demand})
    names["__all__"] = [name for name in dict.fromkeys([*names, *on_demand]) if name[0] != "_"]
    variables = {k: v for k, v in deferred.items() if type(v) is members.variable}
    if variables:  # only a module's class can see an assignment
        sys.modules[module].__class__ = type("module", (type(sys),), variables)

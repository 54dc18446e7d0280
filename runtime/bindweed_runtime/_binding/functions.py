"""The declarations behind a function, as the data that the engine calls it by.

A declaration is a `def` with no body, which gives the names and the defaults. The shim function
itself gives the types.
"""

from __future__ import annotations

from .._errors import Refusal, StatusError
from .._native import OMITTED, Object
from . import messages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .package import Package

# As overload.hpp numbers them. No parameter can be called by a keyword.
_HOWS = ("keeps", "inherits", "copies", "holds", "reads", "invalidates")
_KEEPERS = {"return": -1, "global": -2}


class Call:
    """A call that has failed, for a preset's `errors` hook."""

    def __init__(self, path: str, arguments: dict[str, object], refused: bool) -> None:
        self.path, self.arguments, self.refused = path, arguments, refused


class Declaration:
    """One overload. Its decorator may set these."""

    keeps_gil = False
    fallback = False  # it is chosen only if no other overload fits
    lifetimes: tuple[tuple[str, ...], ...] = ()  # keeper, how, kept, and perhaps the name held
    invalidates: tuple[str, ...] = ()
    not_null: tuple[str, ...] = ()
    gives_away: tuple[str, ...] = ()
    success: tuple[int, ...] = ()
    raises = ""
    wrapper: Callable[..., Any] | None = None  # is called with this overload and its arguments

    def __init__(self, package: Package, symbol: str | int, stub: Any, **policy: Any) -> None:
        self._package, self._symbol, self._stub, self._policy = package, symbol, stub, policy
        code = stub.__code__
        self.names: tuple[str, ...] = code.co_varnames[: code.co_argcount]
        self.defaults = dict(zip(self.names[::-1], (stub.__defaults__ or ())[::-1], strict=False))
        self.title: str = stub.__qualname__.removesuffix(".__init__")
        vars(self).update(policy)

    def describe(self) -> tuple[object, ...]:
        """What `Overload` in the engine reads."""
        package, symbol, names = self._package, self._symbol, self.names
        arguments = [
            (
                name if index >= self._stub.__code__.co_posonlyargcount else None,
                (self.defaults[name],) if name in self.defaults else (),
                name in self.not_null,
                name in self.gives_away,
            )
            for index, name in enumerate(names)
        ]
        places = {name: index for index, name in enumerate(names)} | _KEEPERS
        expiries = [(name, "invalidates", name) for name in self.invalidates]
        lifetimes = [
            (places[keeper], _HOWS.index(how), places[kept], "".join(name))
            for keeper, how, kept, *name in [*self.lifetimes, *expiries]
        ]
        address = symbol if isinstance(symbol, int) else package.address_of(symbol)
        constructs = self._stub.__name__ == "__init__"
        policy = self.success, not self.keeps_gil, constructs, self.fallback
        return self, self._wrapped(), address, arguments, lifetimes, *policy

    def _wrapped(self) -> Callable[..., Any] | None:
        if not (wrapper := self.wrapper):
            return None
        policy: dict[str, Any] = self._policy | {"wrapper": None}
        inner = Overloads(self._package)._overload(self._symbol, **policy)(self._stub)
        return lambda *arguments: wrapper(inner, *arguments)

    # The engine raises what these return.

    def in_argument(self, error: BaseException, index: int, arguments: tuple[object, ...]) -> Any:
        if isinstance(error, Refusal):
            return self.failed(ValueError(f"{self.names[index]}: {error}"), arguments, True)
        return messages.at(error, f"{self.title}(): argument '{self.names[index]}'")

    def failed(self, error: Any, arguments: tuple[object, ...], refused: bool) -> Any:
        if not self._package.errors_hook:
            return error
        given = dict(zip(self.names, arguments, strict=True))
        given = {name: value for name, value in given.items() if value is not OMITTED}
        hook = self._package.extra(self._package.errors_hook)
        return hook(error, Call(self._path, given, refused))

    def bad_status(self, status: Any, arguments: tuple[object, ...]) -> Any:
        """`status` may come in a pair, with the library's text."""
        status, text = status if type(status) is tuple else (status, "")
        cls = self._package.find(self.raises) if self.raises else StatusError
        code = "" if isinstance(status, Object) else f" with status {status}"
        error = cls(f"{self._path} failed{code}{': ' * bool(text)}{text}")
        error.status = status
        return self.failed(error, arguments, False)

    @property
    def _path(self) -> str:
        name = self._stub.__qualname__.rpartition("<locals>.")[2]
        return f"{self._stub.__module__}.{name}".removeprefix(f"{self._package.name}.")


class Overloads:
    """What a `Function` has for attributes. The work waits for the first call."""

    __slots__ = ("__dict__", "_declared", "_function", "_package", "is_operator")

    def __init__(self, package: Package) -> None:
        self._package, self._function = package, package.Function(self)
        self._declared: list[tuple[str | int, Any, dict[str, Any]]] = []

    def _overload(
        self, symbol: str | int, operator: bool = False, **policy: Any
    ) -> Callable[[Any], Any]:
        """With `operator`, an operand that fits no overload gives `NotImplemented`."""

        def add(stub: Any) -> Any:
            if not self._declared:
                self.is_operator, self.__doc__, self.__module__ = operator, None, stub.__module__
            self._declared.append((symbol, stub, policy))
            return self._function

        return add

    def __getattr__(self, name: str) -> Any:
        stub = self._declared[0][1]
        if len(self._declared) > 1 and name not in ("__name__", "__qualname__"):
            raise AttributeError(f"{self!r} has no attribute {name!r}")
        stub.__annotations__ = {}  # they are for readers of the source; the stubs have real ones
        return stub if name == "__wrapped__" else getattr(stub, name)

    def __repr__(self) -> str:
        stub = self._declared[0][1]
        return f"<overloaded function {stub.__qualname__}>" if self._declared[1:] else repr(stub)

    def _declarations(self) -> list[Declaration]:
        return [Declaration(self._package, *head, **policy) for *head, policy in self._declared]

    def describe(self) -> list[tuple[object, ...]]:
        return [each.describe() for each in self._declarations()]

    def no_match(
        self,
        values: tuple[object, ...],
        keywords: tuple[str, ...],
        types: tuple[tuple[str, ...], ...],
        nearest: BaseException | None,
    ) -> TypeError:
        count = len(values) - len(keywords)
        arguments, named = values[:count], dict(zip(keywords, values[count:], strict=True))
        if len(self._declared) == 1:
            try:
                self._declared[0][1](*arguments, **named)  # Python words the error
            except TypeError as error:
                return TypeError(f"{error}{messages.cure(' '.join(types[0][count:]))}")
        return messages.no_match(self._declarations(), types, arguments, named, nearest)


def of_returned(package: Package, address: int, count: int) -> Any:
    """Calls a `std::function` that C++ returned. Its cell is the first of `count` arguments."""

    def function(*arguments: object, **keywords: object) -> None:
        raise TypeError(f"expected {count - 1} positional arguments, got {len(arguments) - 1}")

    function.__qualname__ = "function"
    names = ("self", *(f"arg{number}" for number in range(1, count)))
    policy = {"names": names, "lifetimes": (("return", "keeps", "self"),)}
    return Overloads(package)._overload(address, **policy)(function)  # type: ignore[arg-type]

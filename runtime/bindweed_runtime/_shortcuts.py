"""Find out whether the native helper can stand in for a generated function (_src/shortcut.hpp).

The function's text stays the one definition of a call. On first use it is run once on stand-ins
that note what it does, and only the plainest pattern gets a route.
"""

from __future__ import annotations

from . import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, NoReturn

    Path = tuple[str, ...]
    Calls = list[tuple[Path, tuple[Path, ...]]]

_NOT_PLAIN = frozenset(["_rt", "_package"])


class _StandIn:
    """An expression, as a path: `a.b` is ("a", "b"), and the result of the third call ("#2",)."""

    __slots__ = ("__calls", "__path")

    def __init__(self, calls: Calls, *path: str) -> None:
        self.__calls, self.__path = calls, path

    def __getattr__(self, name: str) -> _StandIn:
        return _StandIn(self.__calls, *self.__path, name)

    def __call__(self, *arguments: object) -> _StandIn:
        paths = tuple(each.__path if isinstance(each, _StandIn) else () for each in arguments)
        self.__calls.append((self.__path, paths))
        return _StandIn(self.__calls, f"#{len(self.__calls) - 1}")

    def __bool__(self) -> NoReturn:
        raise TypeError("the function branches")


def among(names: Mapping[str, Any]) -> dict[str, _native.Shortcut]:
    """Shortcuts for the functions that look plain. Tracing them all now would slow the import."""
    functions = {name: each for name, each in names.items() if type(each) is type(among)}
    return {
        name: _native.shortcut(function)
        for name, function in functions.items()
        if "_lib" in (used := function.__code__.co_names) and _NOT_PLAIN.isdisjoint(used)
    }


def _with_globals(function: Any, names: dict[str, Any]) -> Any:
    return type(function)(function.__code__, names, None, function.__defaults__)


def _trace(function: Any, parameters: tuple[str, ...]) -> Calls:
    """The calls that `function` makes, and last a `return` with its result."""
    calls: Calls = []
    names = {name: _StandIn(calls, name) for name in ("_t", "_lib")}
    try:
        result = _with_globals(function, names)(*(_StandIn(calls, name) for name in parameters))
    except (AttributeError, NameError, TypeError):
        return []
    _StandIn(calls, "return")(result)
    return calls


def route_of(function: Any) -> tuple[Any, ...] | None:
    """The parts of a Route, if all that `function` does is send, call and receive or adopt."""
    code, scope = function.__code__, function.__globals__
    parameters = code.co_varnames[: code.co_argcount]
    match _trace(function, parameters):
        case [
            *sends,
            (("_lib", symbol), words),
            (("_t", result, "receive" | "adopt" as how), given),
            (_, (returned,)),
        ]:
            converters = vars(scope["_t"])
        case _:
            return None

    # By (the word that is sent, the parameter that it comes from). `self` needs no converter.
    senders: dict[tuple[Path, Path], Any] = {(("self", "_cell"), ("self",)): None}
    for index, (path, arguments) in enumerate(sends):
        match path:
            case ("_t", converter, "send"):
                senders[(f"#{index}",), arguments[0]] = converters[converter]
            case _:
                return None
    constructs = how == "adopt"
    called = (f"#{len(sends)}",)
    if constructs:  # `self` is not sent, but adopts the result
        parameters, expected = parameters[1:], [("self",), called]
    else:
        expected = [called]
    sent = [(word, (name,)) for word, name in zip(words, parameters, strict=False)]
    lead, kept = list(given[: len(expected)]), given[len(expected) :]
    gives_nothing = constructs or result == "void"
    plain = (
        len(words) == len(parameters)
        and all(each in senders for each in sent)
        and lead == expected
        and all(each in words for each in kept)
        and returned == (() if gives_nothing else (f"#{len(sends) + 1}",))
    )
    if not plain:
        return None
    return (
        getattr(scope["_lib"], symbol),
        converters[result],
        constructs,
        tuple(senders[each] for each in sent),
        function.__defaults__ or (),
        tuple(map(words.index, kept)),
    )


class _Failing:
    def __getattr__(self, symbol: str) -> Any:
        return lambda *words: _native.FAILED


def finish_failed(function: Any, arguments: tuple[Any, ...]) -> Any:
    """The shim has failed already. Let `function` raise, with its frame and its arguments."""
    return _with_globals(function, function.__globals__ | {"_lib": _Failing()})(*arguments)


_native.set_up_shortcuts(route_of, finish_failed)

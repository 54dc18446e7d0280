"""Choosing among overloads: those that fit exactly first, then those that need conversions."""

from __future__ import annotations

from . import _native
from ._converter import BAD_VALUE, EXACT, NO, Converter, describe
from ._scalars import Integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Pairs = list[tuple[Converter, Any]]


class Overload:
    """A generated function, with a converter for each parameter (None for one that takes any)."""

    def __init__(self, function: Any, converters: tuple[Converter | None, ...]) -> None:
        self.function, self.converters = function, converters

    def match(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Pairs | None:
        """Each given value with its converter, if the call has the right shape and types."""
        code = self.function.__code__
        names = code.co_varnames[: code.co_argcount]
        required = len(names) - len(self.function.__defaults__ or ())
        by_name = names[max(len(arguments), code.co_posonlyargcount) :]
        if len(arguments) > len(names) or any(name not in by_name for name in keywords):
            return None
        if any(name not in keywords for name in names[len(arguments) : required]):
            return None
        given = [*enumerate(arguments), *((names.index(k), v) for k, v in keywords.items())]
        pairs = [(self.converters[index], value) for index, value in given]
        typed = [(converter, value) for converter, value in pairs if converter is not None]
        return typed if all(converter.admits(value) for converter, value in typed) else None

    def __str__(self) -> str:
        code = self.function.__code__
        names = code.co_varnames[: code.co_argcount]
        defaults = dict(zip(names[::-1], (self.function.__defaults__ or ())[::-1], strict=False))
        shown = []
        for name, converter in zip(names, self.converters, strict=True):
            if converter is not None and name != "self":
                default = f" = {defaults[name]!r}" if name in defaults else ""
                shown.append(f"{name}: {converter.label}{default}")
        return f"{_name_of(self.function)}({', '.join(shown)})"


def _name_of(function: Any) -> str:
    name: str = function.__qualname__.removesuffix(".__init__")
    return name


def _not_implemented(*arguments: object) -> Any:
    return NotImplemented


class Table:
    """The overloads of one name. Its Dispatcher calls `adder` and `choose`."""

    def __init__(self, binary_operator: bool) -> None:
        self.overloads: list[Overload] = []
        self._binary_operator = binary_operator

    def adder(
        self, dispatcher: _native.Dispatcher, converters: tuple[Converter | None, ...]
    ) -> Callable[[Any], _native.Dispatcher]:
        def add(function: Any) -> _native.Dispatcher:
            if not self.overloads:
                for name in ("__name__", "__qualname__", "__module__", "__doc__"):
                    setattr(dispatcher, name, getattr(function, name))
            self.overloads.append(Overload(function, converters))
            return dispatcher

        return add

    def choose(
        self, arguments: tuple[Any, ...], keywords: dict[str, Any] | None
    ) -> tuple[Any, bool]:
        """The function to call, and whether it is the one for all arguments of these types."""
        keywords = keywords or {}
        matches = [(each, each.match(arguments, keywords)) for each in self.overloads]
        admitted = [(each, pairs) for each, pairs in matches if pairs is not None]
        best, best_rank = None, (0, 0)
        for overload, pairs in admitted:
            scores = [converter.score(value) for converter, value in pairs]
            rank = -sum(score < EXACT for score in scores), sum(scores)
            if NO not in scores and (best is None or rank > best_rank):
                best, best_rank = overload, rank
        if best is not None:
            return best.function, _settled_by_types([pairs for _, pairs in admitted])
        if self._binary_operator:
            return _not_implemented, not admitted
        raise self._no_match(arguments, keywords, admitted)

    def _no_match(
        self,
        arguments: tuple[Any, ...],
        keywords: dict[str, Any],
        admitted: list[tuple[Overload, Pairs]],
    ) -> TypeError:
        first = self.overloads[0].function
        if first.__code__.co_varnames[:1] == ("self",):
            arguments = arguments[1:]
        given = [describe(value) for value in arguments]
        given += [f"{name}={describe(value)}" for name, value in keywords.items()]
        lines = [
            f"no overload of {_name_of(first)} takes ({', '.join(given)}). The signatures are:"
        ]
        lines += dict.fromkeys(f"    {overload}" for overload in self.overloads)
        nearest = admitted[0][1] if admitted else []
        try:
            for converter, value in nearest:
                if converter.score(value) == NO:
                    converter.encode(value)
        except BAD_VALUE as error:
            lines.append(f"The nearest fails with: {error}")
        return TypeError("\n".join(lines))


def _settled_by_types(candidates: list[Pairs]) -> bool:
    """Whether other values of the same types would choose the same candidate."""
    if len({len(pairs) for pairs in candidates}) > 1:
        return False
    for column in zip(*candidates, strict=True):
        converters = {converter for converter, _ in column}
        several_integers = sum(isinstance(each, Integer) for each in converters) > 1
        if len(converters) > 1 and (several_integers or not all(c.by_type for c in converters)):
            return False
    return True


def overloaded(*converters: Converter | None) -> Callable[[Any], _native.Dispatcher]:
    """Decorate the first overload. The others follow as `@name._also(...)`."""
    return _native.dispatcher(Table(binary_operator=False))._also(*converters)


def operator(*converters: Converter | None) -> Callable[[Any], _native.Dispatcher]:
    """As `overloaded`, but an operand that fits no overload gives `NotImplemented`."""
    return _native.dispatcher(Table(binary_operator=True))._also(*converters)

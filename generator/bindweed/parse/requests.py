"""The types that a preset's rules name. Clang reads them after the headers, as typedefs."""

import re
from collections.abc import Callable, Iterator

from bindweed.errors import BindweedError
from bindweed.ir import Function, Parameter, Type
from bindweed.parse import callbacks, libclang
from bindweed.parse.libclang import Cursor
from bindweed.parse.types import TypeReader, split_arguments
from bindweed.preset import Rule, matching

_PREFIX = "bindweed_request_"


def _named(rule: Rule) -> list[tuple[str, str]]:
    """The Python name, if it has one, and the arguments of each of its `instances`."""
    given = rule.instances
    return list(given.items()) if isinstance(given, dict) else [("", each) for each in given]


def _is_value(argument: str) -> bool:
    return bool(re.fullmatch(r"-?\d+|true|false", argument))


def _class_templates(rule: Rule) -> list[str]:
    """The names that it gives in full. One that is no class template's fails harmlessly."""
    names = [name for name in rule.match if re.fullmatch(r"[\w:]+", name)]
    return [name for name in names if matching.names(rule, [name])]


def _default_name(template: str, arguments: str) -> str:
    """`stack_int_3` for `ns::stack<int, 3>`."""
    return re.sub(r"\W+", "_", f"{template.rpartition('::')[2]}_{arguments}").strip("_")


class Requests:
    def __init__(self, rules: list[Rule]) -> None:
        self._rules = [rule for rule in rules if rule.instances or rule.signature]
        wanted = [each for rule in self._rules for each in rule.signature]
        for rule in self._rules:
            for _, arguments in _named(rule):
                wanted += [each for each in split_arguments(arguments) if not _is_value(each)]
                wanted += [f"{name}<{arguments}>" for name in _class_templates(rule)]
        self._wanted = list(dict.fromkeys(wanted))
        self._types: dict[str, Type] = {}
        self._typedefs: dict[str, list[tuple[str, ...]]] = {}  # of a signature's parameters

    def lines(self) -> list[str]:
        return [f"typedef __typeof__({text}) {_PREFIX}{i};" for i, text in enumerate(self._wanted)]

    def resolve(self, types: TypeReader, typedefs: list[Cursor]) -> None:
        for cursor in typedefs:
            text = self._wanted[int(cursor.spelling.removeprefix(_PREFIX))]
            self._types[text] = types.read(cursor.underlying_typedef_type)
            written = libclang.parameter_types(cursor.underlying_typedef_type)
            self._typedefs[text] = [callbacks.typedefs_of(types, each) for each in written]

    def _type(self, text: str, rule: Rule) -> Type:
        if _is_value(text):
            return Type("value", text)
        if text not in self._types:
            raise BindweedError(f"{rule.place}: {text!r} is not a type")
        return self._types[text]

    def function_instances(self, names: list[str]) -> Iterator[tuple[Rule, str, tuple[Type, ...]]]:
        """The Python name, if any, and the arguments of each. It has yet to fit its rule."""
        for rule in self._rules:
            if matching.names(rule, names):
                for python, arguments in _named(rule):
                    types = tuple(self._type(each, rule) for each in split_arguments(arguments))
                    yield rule, python, types

    def class_instances(self) -> Iterator[tuple[str, Type]]:
        """Each with its Python name."""
        for rule in self._rules:
            for python, arguments in _named(rule):
                for template in _class_templates(rule):
                    of = self._types.get(f"{template}<{arguments}>")
                    if of and of.kind == "record":
                        yield python or _default_name(template, arguments), of

    def has_signature(self, name: str) -> bool:
        return any(rule.signature and matching.names(rule, [name]) for rule in self._rules)

    def overloads(self, name: str, make: Callable[[Function], Function | None]) -> list[Function]:
        """What `make` gives for the signatures of the last rule that fits any of them."""
        for rule in reversed(self._rules):
            if matching.names(rule, [name]):
                made = [each for text in rule.signature if (each := make(self._bare(text, rule)))]
                if any(matching.fits(rule, each) for each in made):
                    return made
        return []

    def _bare(self, signature: str, rule: Rule) -> Function:
        """A function with these types, and no names."""
        result, *types = self._type(signature, rule).args
        pairs = zip(types, self._typedefs[signature], strict=False)
        parameters = [Parameter("", of, typedefs=typedefs) for of, typedefs in pairs]
        return Function(
            kind="function", name="", qualified="", parameters=parameters, result=result
        )

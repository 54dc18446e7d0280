"""The types that a preset's rules name. Clang reads them after the headers, as typedefs."""

import fnmatch
import re

from bindweed.errors import BindweedError
from bindweed.frontend.libclang import Cursor
from bindweed.frontend.types import TypeReader, split_arguments
from bindweed.ir import Type
from bindweed.preset import Rule

PREFIX = "bindweed_request_"


def _named(rule: Rule) -> list[tuple[str, str]]:
    given = rule.instances
    return list(given.items()) if isinstance(given, dict) else [("", each) for each in given]


def _is_value(argument: str) -> bool:
    return bool(re.fullmatch(r"-?\d+|true|false", argument))


class Requests:
    def __init__(self, rules: list[Rule]) -> None:
        self._rules = [rule for rule in rules if rule.instances or rule.signature]
        wanted = [rule.signature for rule in self._rules if rule.signature]
        for rule in self._rules:
            for _, arguments in _named(rule):
                wanted += [each for each in split_arguments(arguments) if not _is_value(each)]
                wanted += self._class_instances(rule, arguments)
        self._wanted = list(dict.fromkeys(wanted))
        self._types: dict[str, Type] = {}

    @staticmethod
    def _class_instances(rule: Rule, arguments: str) -> list[str]:
        """What these are if the rule names a class template; if not, they fail harmlessly."""
        return [f"{name}<{arguments}>" for name in rule.match if re.fullmatch(r"[\w:]+", name)]

    def lines(self) -> list[str]:
        return [f"typedef __typeof__({text}) {PREFIX}{i};" for i, text in enumerate(self._wanted)]

    def resolve(self, types: TypeReader, typedefs: list[Cursor]) -> None:
        for cursor in typedefs:
            text = self._wanted[int(cursor.spelling.removeprefix(PREFIX))]
            self._types[text] = types.read(cursor.underlying_typedef_type)

    def _type(self, text: str, rule: Rule) -> Type:
        if _is_value(text):
            return Type("value", text)
        if text not in self._types:
            raise BindweedError(f"{rule.origin}: {rule.title}: {text!r} is not a type")
        return self._types[text]

    def _matching(self, name: str) -> list[Rule]:
        return [r for r in self._rules if any(fnmatch.fnmatchcase(name, p) for p in r.match)]

    def function_instances(
        self, name: str, parameters: list[str]
    ) -> list[tuple[str, tuple[Type, ...]]]:
        return [
            (python, tuple(self._type(each, rule) for each in split_arguments(arguments)))
            for rule in self._matching(name)
            if all(each.partition(":")[0] in parameters for each in rule.having)
            for python, arguments in _named(rule)
        ]

    def class_instances(self) -> list[tuple[str, Type]]:
        """Each with its Python name."""
        return [
            (
                python
                or re.sub(
                    r"\W+", "_", text.partition("<")[0].rpartition("::")[2] + "_" + arguments
                ).strip("_"),
                self._types[text],
            )
            for rule in self._rules
            for python, arguments in _named(rule)
            for text in self._class_instances(rule, arguments)
            if text in self._types and self._types[text].kind == "record"
        ]

    def signature(self, macro: str) -> Type | None:
        rules = [rule for rule in self._matching(macro) if rule.signature]
        return self._type(rules[-1].signature or "", rules[-1]) if rules else None

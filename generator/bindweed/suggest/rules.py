"""Merge suggestions into few rules, each of which selects just what was meant, and write them."""

import json
import os
import textwrap
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from bindweed.ir import Function, Library
from bindweed.preset import Rule, matching
from bindweed.suggest.model import Suggestion, Topic, Value

_WIDTH = 96  # a preset indents it by four
_MOST_NAMES_WITHOUT_A_GLOB = 3


@dataclass
class DraftRule:
    topic: Topic
    keys: dict[str, Value]
    why: str
    doubt: str

    def lines(self) -> list[str]:
        """As an item of `rule = [...]`, under its comment, and commented out if it is doubtful."""
        said = f"{self.why} {self.doubt}"
        comment = textwrap.wrap(said, _WIDTH - 2, break_long_words=False, break_on_hyphens=False)
        rule = _wrapped(self.keys)
        return [f"# {each}" for each in comment] + [
            f"# {each}" if self.doubt else each for each in rule
        ]


def toml(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key(key)} = {toml(item)}' for key, item in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def _key(name: str) -> str:
    return name if name.isascii() and name.isidentifier() else toml(name)


def _wrapped(keys: dict[str, Value]) -> list[str]:
    """TOML lets an inline table break only inside a list."""
    line, names = f"{toml(keys)},", keys["match"]
    if len(line) + 2 <= _WIDTH or not isinstance(names, list):
        return [line]
    rows = [""]
    for name in map(toml, names):
        if rows[-1] and len(rows[-1]) + len(name) + 8 > _WIDTH:
            rows.append("")
        rows[-1] += f" {name},"
    head, _, tail = line.partition(toml(names))
    return [f"{head}[", *(f"   {row}" for row in rows), f"]{tail}"]


def merge(library: Library, suggestions: list[Suggestion]) -> list[DraftRule]:
    """By topic, and within each the sure ones first."""
    groups: dict[tuple[Topic, str, str, str], list[Suggestion]] = defaultdict(list)
    for each in suggestions:
        groups[each.topic, toml(each.keys), each.why, each.doubt].append(each)
    selector = _Selector(library)
    rules = [rule for group in groups.values() for rule in selector.rules_for(group)]
    return sorted(rules, key=lambda each: (list(Topic).index(each.topic), bool(each.doubt)))


class _Selector:
    def __init__(self, library: Library) -> None:
        self._by_name: dict[str, list[Function]] = defaultdict(list)
        self._by_feature: dict[str, list[Function]] = defaultdict(list)
        for function in library.all_functions():
            self._by_name[function.qualified].append(function)
            for feature in (*function.parameter_names, f"-> {function.result}"):
                self._by_feature[feature].append(function)

    def rules_for(self, group: list[Suggestion]) -> list[DraftRule]:
        first = group[0]

        def drafted(selectors: dict[str, Value], doubt: str = "") -> DraftRule:
            return DraftRule(first.topic, selectors | first.keys, first.why, first.doubt or doubt)

        meant = {each.subject for each in group}
        functions = [each.subject for each in group if isinstance(each.subject, Function)]
        if not functions:
            names = list(dict.fromkeys(each.subject.qualified for each in group))
            return [drafted({"match": names[0] if len(names) == 1 else names})]
        rule = _rule(first.keys)

        def strays(name: str, rule: Rule) -> bool:
            """Whether it would also apply to an overload that is not meant."""
            overloads = (each for each in self._by_name[name] if each.bound and each not in meant)
            return any(matching.fits(rule, each) for each in overloads)

        names = list(dict.fromkeys(each.qualified for each in functions))
        whole = [name for name in names if not strays(name, rule)]
        found = [drafted(self._shortest(whole, first, rule))] if whole else []
        for function in functions if len(whole) < len(names) else ():
            if function.qualified not in whole:
                selectors = one_overload(function, self._by_name[function.qualified])
                is_exact = not strays(function.qualified, _rule(selectors | first.keys))
                found.append(drafted(selectors, "" if is_exact else "It fits other overloads too."))
        return found

    def _shortest(self, names: list[str], meant: Suggestion, rule: Rule) -> dict[str, Value]:
        """A glob, where the rule's own parameters or result tell the functions from the rest."""
        feature = f"-> {rule.returning}" if rule.returning else meant.parameter
        if len(names) > _MOST_NAMES_WITHOUT_A_GLOB and feature and not rule.skip:
            prefix = os.path.commonprefix(names)  # noqa: RUF071 (these are no paths)
            prefix = prefix[: max(prefix.rfind("_"), prefix.rfind(":")) + 1]
            fitting = (each for each in self._by_feature[feature] if matching.fits(rule, each))
            others = {f.qualified for f in fitting if f.qualified.startswith(prefix)} - set(names)
            if not others:
                return {"match": f"{prefix}*"}
            if len(others) <= min(_MOST_NAMES_WITHOUT_A_GLOB, len(names) // 3):
                return {"match": f"{prefix}*", "excluding": sorted(others)}
        return {"match": names[0] if len(names) == 1 else names}


def one_overload(function: Function, overloads: list[Function]) -> dict[str, Value]:
    """The keys that tell it from the others."""
    selectors: dict[str, Value] = {"match": function.qualified}
    if function.parameters:
        selectors["having"] = [f"{each.name}: {each.type}" for each in function.parameters]
    names = {name for each in overloads for name in each.parameter_names}
    if lacking := sorted(names - set(function.parameter_names)):
        selectors["lacking"] = lacking
    return selectors


def _rule(keys: dict[str, Any]) -> Rule:
    return Rule(**{key: value for key, value in keys.items() if key != "match"})

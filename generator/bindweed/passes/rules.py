"""Apply a preset's rules to the declarations that they match."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator

from bindweed.errors import BindweedError
from bindweed.ir import (
    RESULT,
    SELF,
    Declaration,
    Enum,
    Function,
    Library,
    Lifetime,
    Record,
    Variable,
)
from bindweed.preset import Rule, matching

_SKIPPED = "the preset skips it: "

Matches = dict[Rule, list[Declaration]]


class Rules:
    def __init__(self, library: Library, rules: list[Rule]) -> None:
        self._library, self._rules = library, rules
        self.matches: Matches = {}
        self._typedefs: dict[str, list[str]] = defaultdict(list)
        for alias in library.aliases:
            if alias.type.kind in ("record", "enum"):
                self._typedefs[alias.type.name].append(alias.qualified)

    def apply_to_types(self) -> None:
        """First, as what is inherited depends on which classes are bound."""
        library = self._library
        for rule, each in self._applying([*library.records.values(), *library.enums.values()]):
            if isinstance(each, Record):
                _apply_to_record(rule, each)
            elif isinstance(each, Enum) and rule.flags is not None:
                each.flag = rule.flags

    def apply_to_members(self) -> None:
        members = [d for d in self._library.declarations() if not isinstance(d, Record | Enum)]
        for rule, each in self._applying(members):
            if isinstance(each, Function):
                _apply_to_function(rule, each)
            elif isinstance(each, Variable) and rule.informative is not None:
                each.informative = rule.informative

    def require_all_matched(self) -> None:
        stale = [rule for rule in self._rules if rule not in self.matches]
        if stale:
            lines = [f"{rule.place} matches nothing" for rule in stale]
            hint = "Correct or remove it; a rule for other releases says so with `versions`."
            raise BindweedError("\n".join([*lines, hint]))

    def _applying(self, declarations: list[Declaration]) -> Iterator[tuple[Rule, Declaration]]:
        named = [(name, each) for each in declarations for name in self._names(each)]
        distinct = {name for name, _ in named}
        for rule in self._rules:
            names, kinds = matching.names(rule, distinct), _kinds_for(rule)
            found = dict.fromkeys(each for name, each in named if name in names)
            for each in found:
                if isinstance(each, Function) and not matching.fits(rule, each):
                    continue
                if _kind(each) in kinds:
                    self.matches.setdefault(rule, []).append(each)
                    _apply_to_any(rule, each)
                    yield rule, each

    def _names(self, each: Declaration) -> list[str]:
        names = [each.qualified]
        if isinstance(each, Record | Enum):
            names += self._typedefs.get(each.spelling, ())
        if isinstance(each, Record) and each.template:
            names.append(each.template)
        return names


def _kind(each: Declaration) -> str:
    if isinstance(each, Record):
        return "template" if each.template else "class"
    return {Function: "function", Enum: "enum"}.get(type(each), "other")


def _kinds_for(rule: Rule) -> set[str]:
    """The kinds of declaration that all of a rule's keys apply to."""
    kinds = {"function", "class", "template", "enum", "other"}
    for key in dataclasses.fields(rule):
        if key.metadata.get("on") and getattr(rule, key.name) not in (None, [], {}):
            kinds &= set(key.metadata["on"].split())
    return kinds


def _apply_to_any(rule: Rule, each: Declaration) -> None:
    if rule.skip:
        each.skipped = _SKIPPED + rule.skip
    if rule.include and each.skipped.startswith(_SKIPPED):
        each.skipped = ""
    each.python = rule.rename or each.python
    each.gives = tuple(rule.gives) or each.gives


def _apply_to_record(rule: Rule, record: Record) -> None:
    if rule.free:
        record.free, record.covered = rule.free, False
    if rule.mixin and rule.mixin not in record.mixins:
        record.mixins.append(rule.mixin)
    record.locked = record.locked if rule.locked is None else rule.locked
    record.self_contained |= bool(rule.self_contained)
    record.holds_pointers |= rule.self_contained is False


def _meant(name: str, function: Function) -> str:
    """A parameter that is called `self` or `result` hides the other meaning."""
    if name in function.parameter_names:
        return name
    return SELF if name == "self" else RESULT


def _apply_to_function(rule: Rule, function: Function) -> None:
    for parameter in function.parameters:
        for key, mark in matching.MARKS.items():
            if parameter.name in getattr(rule, key):
                setattr(parameter, mark, True)
        if parameter.name in rule.inputs:
            parameter.output = False
        parameter.length = rule.buffers.get(parameter.name, parameter.length)
    for how in ("keeps", "inherits", "holds"):
        for keeper, kept in getattr(rule, how).items():
            function.lifetimes += [
                Lifetime(how, _meant(keeper, function), _meant(each, function)) for each in kept
            ]
    function.invalidates += [_meant(each, function) for each in rule.invalidates]
    function.replace |= rule.replace
    function.before += filter(None, [rule.before])
    function.after += filter(None, [rule.after])
    function.decorators += filter(None, [rule.decorator])
    if rule.instead and function.instead not in (None, rule.instead):
        raise BindweedError(f"{rule.place}: {function.qualified} has an `instead`")
    function.instead = rule.instead or function.instead
    function.success = rule.success or function.success
    function.raises = rule.raises or function.raises
    function.free = rule.free or function.free
    function.owned = function.owned if rule.owned is None else rule.owned
    function.text_result |= bool(rule.text)
    function.implicit |= bool(rule.implicit)
    if rule.gil:
        function.keeps_gil, function.gil_rule = rule.gil == "keep", rule.place

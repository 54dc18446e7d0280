"""Apply a preset's rules to the declarations that they match."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator

from bindweed.errors import BindweedError
from bindweed.ir import (
    RESULT,
    SELF,
    Alias,
    Declaration,
    Enum,
    Function,
    Library,
    Lifetime,
    Record,
    Terms,
    Variable,
)
from bindweed.preset import Rule, matching

_SKIPPED = "the preset skips it: "

Matches = dict[Rule, list[Declaration]]


class Rules:
    def __init__(self, library: Library, rules: list[Rule]) -> None:
        self._library, self._rules = library, rules
        self.matches: Matches = {}
        self._for_functions: dict[Rule, bool] = {}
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
            if isinstance(each, Variable) and rule.informative is not None:
                each.informative = rule.informative
            if isinstance(each, Variable) and rule.live is not None:
                each.live = rule.live
            if (terms := _terms_of(each)) is not None:
                terms.lengths |= rule.buffers
                terms.noreturn = terms.noreturn if rule.noreturn is None else rule.noreturn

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
                if _kinds_of(each) & kinds and self._fits(rule, each):
                    self.matches.setdefault(rule, []).append(each)
                    _apply_to_any(rule, each)
                    yield rule, each

    def _fits(self, rule: Rule, each: Declaration) -> bool:
        if isinstance(each, Function):
            return matching.fits(rule, each)
        if not rule.buffers:
            return True
        terms = _terms_of(each)
        fields = each.fields if isinstance(each, Record) else []
        if not matching.has_buffers(
            rule, [f.name for f in fields] if terms is None else terms.names
        ):
            return False
        # A glob that was written for functions must not change a type that happens to fit it.
        return bool(set(self._names(each)) & set(rule.match)) or not self._meets_function(rule)

    def _meets_function(self, rule: Rule) -> bool:
        if rule not in self._for_functions:
            self._for_functions[rule] = any(
                matching.names(rule, [each.qualified]) and matching.fits(rule, each)
                for each in self._library.all_functions()
            )
        return self._for_functions[rule]

    def _names(self, each: Declaration) -> list[str]:
        names = [each.qualified]
        if isinstance(each, Record | Enum):
            names += self._typedefs.get(each.spelling, ())
        if isinstance(each, Record) and each.template:
            names.append(each.template)
        return names


def _terms_of(each: Declaration) -> Terms | None:
    return each.terms if isinstance(each, Alias | Variable) else None


def _kinds_of(each: Declaration) -> set[str]:
    if isinstance(each, Record):
        return {"template" if each.template else "class"}
    if _terms_of(each) is not None:
        return {"callback", "other"}
    return {{Function: "function", Enum: "enum"}.get(type(each), "other")}


def _kinds_for(rule: Rule) -> set[str]:
    """The kinds of declaration that all of a rule's keys apply to."""
    kinds = {"function", "class", "template", "enum", "callback", "other"}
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
    record.status = rule.status or record.status
    record.is_sequence = record.is_sequence if rule.sequence is None else rule.sequence
    for field in record.fields:
        field.length = rule.buffers.get(field.name, field.length)
        field.live = field.live if rule.live is None else rule.live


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
        if parameter.name in (*rule.inputs, *rule.outputs):
            parameter.output = parameter.name in rule.outputs
            parameter.by_value = parameter.output and parameter.name in rule.inputs
        # Of a rule for several functions, `buffers` may be meant for those that take the data.
        if not parameter.output or parameter.name in rule.outputs:
            parameter.length = rule.buffers.get(parameter.name, parameter.length)
        if parameter.name in rule.outputs and parameter.name not in rule.buffers:
            parameter.length = None
    if "result" not in function.parameter_names:
        function.result_length = rule.buffers.get("result", function.result_length)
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
    function.message = rule.message or function.message
    function.owned = rule.owned if isinstance(rule.owned, bool) else function.owned
    function.text_result |= bool(rule.text)
    function.implicit |= bool(rule.implicit)
    if rule.gil:
        function.keeps_gil, function.gil_rule = rule.gil == "keep", rule.place

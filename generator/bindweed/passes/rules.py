"""Apply a preset's rules to the declarations that they match."""

import dataclasses
import fnmatch
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import filterfalse

from bindweed import hooks
from bindweed.errors import BindweedError
from bindweed.ir import Declaration, Enum, Function, Library, Lifetime, Record, Variable
from bindweed.preset import Rule

_KINDS = {Function: "function", Record: "class", Enum: "enum"}
_MARKS = {
    "terminated": "terminated",
    "readonly": "readonly",
    "not_null": "not_null",
    "untyped": "untyped",
    "consumes": "consumed",
    "borrows": "borrowed",
    "outputs": "output",
}


class Rules:
    def __init__(self, library: Library, rules: list[Rule]) -> None:
        self._library, self._rules = library, rules
        self._matched: set[Rule] = set()
        self._typedefs: dict[str, list[str]] = defaultdict(list)
        for alias in library.aliases:
            if alias.type.kind in ("record", "enum"):
                self._typedefs[alias.type.name].append(alias.qualified)

    def apply_to_types(self) -> None:
        """First, as what is inherited depends on which classes are bound."""
        library = self._library
        for rule, each in self._matches([*library.records.values(), *library.enums.values()]):
            if isinstance(each, Record):
                _apply_to_record(rule, each)
            elif isinstance(each, Enum) and rule.flags is not None:
                each.flag = rule.flags

    def apply_to_members(self) -> None:
        members = [d for d in self._library.declarations() if not isinstance(d, Record | Enum)]
        for rule, each in self._matches(members):
            if isinstance(each, Function):
                _apply_to_function(rule, each)
            elif isinstance(each, Variable) and rule.informative is not None:
                each.informative = rule.informative

    def require_all_matched(self) -> None:
        stale = [rule for rule in self._rules if rule not in self._matched]
        if stale:
            lines = [f"{rule.origin}: {rule.title} matches nothing" for rule in stale]
            hint = "Correct or remove it; a rule for other releases says so with `versions`."
            raise BindweedError("\n".join([*lines, hint]))

    def _matches(self, declarations: list[Declaration]) -> Iterator[tuple[Rule, Declaration]]:
        named = [(name, each) for each in declarations for name in self._names(each)]
        distinct = {name for name, _ in named}
        for rule in self._rules:
            wanted, unwanted = _pattern(rule.match), _pattern(rule.excluding)
            kinds, needed = _kinds_for(rule), _names_in(rule)
            names = set(filterfalse(unwanted.match, filter(wanted.match, distinct)))
            for each in dict.fromkeys(d for name, d in named if name in names):
                if _fits(rule, each, kinds, needed):
                    self._matched.add(rule)
                    _apply_to_any(rule, each)
                    yield rule, each

    def _names(self, each: Declaration) -> list[str]:
        names = [each.qualified]
        if isinstance(each, Record | Enum):
            names += self._typedefs.get(each.spelling, ())
        if isinstance(each, Record) and each.template:
            names.append(each.template)
        return names


def _pattern(globs: Iterable[str]) -> re.Pattern[str]:
    escaped = (glob.replace("[", "[[]") for glob in globs)  # as in operator[]
    return re.compile("|".join(map(fnmatch.translate, escaped)) or "(?!)")


def _kinds_for(rule: Rule) -> set[str]:
    """The kinds of declaration that all of a rule's keys apply to."""
    kinds = {"function", "class", "template", "enum", "other"}
    for key in dataclasses.fields(rule):
        on, given = key.metadata.get("on", ""), getattr(rule, key.name) not in (None, [], {})
        if given and on and on != "selector":
            kinds &= set(on.replace("class", "class template").split())
    return kinds & {"function"} if rule.having or rule.lacking or rule.returning else kinds


def _fits(rule: Rule, each: Declaration, kinds: set[str], needed: set[str]) -> bool:
    kind = "template" if isinstance(each, Record) and each.template else _KINDS.get(type(each))
    if (kind or "other") not in kinds:
        return False
    if not isinstance(each, Function):
        return True
    if rule.returning and not fnmatch.fnmatchcase(str(each.result), rule.returning):
        return False
    available = {*(p.name for p in each.parameters), "result"}
    available |= {"self"} if each.kind in ("method", "constructor") else set()
    return (
        needed <= available
        and all(_has(each, wanted) for wanted in rule.having)
        and not any(_has(each, unwanted) for unwanted in rule.lacking)
    )


def _has(function: Function, wanted: str) -> bool:
    name, of = re.fullmatch(r"([^:]*)(?::\s*(.*))?", wanted).groups("*")  # type: ignore[union-attr]
    return any(
        fnmatch.fnmatchcase(each.name, name.strip()) and fnmatch.fnmatchcase(str(each.type), of)
        for each in function.parameters
    )


def _names_in(rule: Rule) -> set[str]:
    """A rule applies only to the overloads that have every parameter that it names."""
    calls = [rule.before, rule.after, rule.instead, *rule.replace.values()]
    names = {name for call in calls if call for name in hooks.names_in(call)}
    names |= {*rule.replace, *rule.buffers, *rule.buffers.values(), *rule.inputs}
    names |= set(rule.invalidates)
    names |= {name for key in _MARKS for name in getattr(rule, key)}
    for table in (rule.keeps, rule.inherits, rule.holds):
        names |= {*table, *(name for kept in table.values() for name in kept)}
    return names


def _apply_to_any(rule: Rule, each: Declaration) -> None:
    if rule.skip:
        each.skipped = f"the preset skips it: {rule.skip}"
    if rule.include and each.skipped.startswith("the preset"):
        each.skipped = ""
    each.python = rule.rename or each.python
    each.gives = tuple(rule.gives) or each.gives


def _apply_to_record(rule: Rule, record: Record) -> None:
    if rule.free:
        record.free, record.covered = rule.free, False
    if rule.handle and record.arguments:
        record.handle, record.covered = record.arguments[0], True
    if rule.mixin and rule.mixin not in record.mixins:
        record.mixins.append(rule.mixin)
    record.locked = record.locked if rule.locked is None else rule.locked
    record.self_contained |= bool(rule.self_contained)
    record.holds_pointers |= rule.self_contained is False


def _apply_to_function(rule: Rule, function: Function) -> None:
    for parameter in function.parameters:
        for key, mark in _MARKS.items():
            if parameter.name in getattr(rule, key):
                setattr(parameter, mark, True)
        if parameter.name in rule.inputs:
            parameter.output = False
        parameter.length = rule.buffers.get(parameter.name, parameter.length)
    for how in ("keeps", "inherits", "holds"):
        for keeper, kept in getattr(rule, how).items():
            function.lifetimes += [Lifetime(how, keeper, each) for each in kept]
    function.invalidates += rule.invalidates
    function.replace |= rule.replace
    function.before += filter(None, [rule.before])
    function.after += filter(None, [rule.after])
    function.decorators += filter(None, [rule.decorator])
    if rule.instead and function.instead not in (None, rule.instead):
        raise BindweedError(f"{rule.origin}: {rule.title}: {function.qualified} has an `instead`")
    function.instead = rule.instead or function.instead
    function.success = rule.success or function.success
    function.raises = rule.raises or function.raises
    function.free = rule.free or function.free
    function.owned = function.owned if rule.owned is None else rule.owned
    function.text_result |= bool(rule.text)
    function.implicit |= bool(rule.implicit)

"""Which names and which functions a rule selects."""

import fnmatch
import functools
import re
from collections.abc import Iterable

from bindweed.ir import Function, factors
from bindweed.preset import hooks
from bindweed.preset.model import Rule

# The keys that list parameters, and the field of `ir.Parameter` that each sets.
MARKS = {
    "terminated": "terminated",
    "readonly": "readonly",
    "not_null": "not_null",
    "untyped": "untyped",
    "arrays": "array",
    "consumes": "consumed",
    "borrows": "borrowed",
    "outputs": "output",
    "owned_outputs": "owned",
}


def names(rule: Rule, candidates: Iterable[str]) -> set[str]:
    """The qualified names that fit its `match`, and not its `excluding`."""
    wanted, unwanted = _pattern(*rule.match), _pattern(*rule.excluding)
    return {name for name in filter(wanted.match, candidates) if not unwanted.match(name)}


def fits(rule: Rule, function: Function) -> bool:
    """Whether an overload passes the rule's other selectors, and has all that the rule names."""
    if rule.returning and not _pattern(rule.returning).match(str(function.result)):
        return False
    parameters, things = _named_by(rule)
    available = set(function.parameter_names)
    implied = {"self", "result"} if function.has_self else {"result"}
    return (
        parameters <= available
        and things <= available | implied
        and all(_has(function, wanted) for wanted in rule.having)
        and not any(_has(function, unwanted) for unwanted in rule.lacking)
    )


def has_buffers(rule: Rule, available: Iterable[str]) -> bool:
    """Whether these fields, or parameters of a callback, are all that its `buffers` names."""
    return {*rule.buffers, *_counts(rule)} <= set(available)


def _counts(rule: Rule) -> set[str]:
    return {name for each in rule.buffers.values() for name in factors(each) if not name.isdigit()}


@functools.cache
def _pattern(*globs: str) -> re.Pattern[str]:
    escaped = (glob.replace("[", "[[]") for glob in globs)  # as in operator[]
    return re.compile("|".join(map(fnmatch.translate, escaped)) or "(?!)")


def _has(function: Function, wanted: str) -> bool:
    """`wanted` is `name` or `name: type`."""
    name_glob, _, type_glob = (each.strip() for each in wanted.partition(":"))
    return any(
        _pattern(name_glob).match(name) and _pattern(type_glob or "*").match(str(parameter.type))
        for name, parameter in zip(function.parameter_names, function.parameters, strict=True)
    )


@functools.cache
def _named_by(rule: Rule) -> tuple[set[str], set[str]]:
    """The names that must be parameters, and those that may also be `self` or `result`."""
    parameters = {*rule.replace, *(rule.buffers.keys() - {"result"}), *_counts(rule), *rule.inputs}
    for key in MARKS:
        parameters.update(getattr(rule, key))
    things = set(rule.invalidates)
    for hook in filter(None, [rule.before, rule.after, rule.instead, *rule.replace.values()]):
        things.update(hooks.names_in(hook))
    for table in (rule.keeps, rule.inherits, rule.holds):
        things.update(table, *table.values())
    return parameters, things

"""Find the methods that may destroy what their object has lent."""

from collections.abc import Iterator

from bindweed.ir import Function, Library
from bindweed.suggest.model import Suggestion, Topic, Value
from bindweed.suggest.words import vocabulary, words

_REMOVING = vocabulary("clear erase remove pop resize reset delete destroy")


def suggest(library: Library, functions: list[Function]) -> Iterator[Suggestion]:
    lenders = {
        each.parent for each in library.all_functions() if each.bound and _lends(library, each)
    }
    for each in functions:
        changes = each.kind == "method" and not each.const and not each.invalidates
        if changes and each.parent in lenders and _REMOVING.intersection(words(each.name)[:1]):
            keys: dict[str, Value] = {"invalidates": ["self"]}
            why = "Each may destroy an object that another method has returned a reference to."
            yield Suggestion(Topic.OWNERSHIP, each, keys, why, "The rule makes all those expire.")


def _lends(library: Library, function: Function) -> bool:
    """A method that returns its own class may only return `*this`, unless it takes a key."""
    lent = library.record(function.result)
    if function.kind != "method" or function.result.kind not in ("reference", "pointer"):
        return False
    is_chained = lent is function.parent and function.result.kind == "reference"
    return bool(lent and not function.owned and (not is_chained or function.name == "operator[]"))

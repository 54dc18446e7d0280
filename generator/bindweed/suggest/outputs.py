"""Find the pointers through which a function gives a result.

An array that is taken for an output would overflow, so a number must also be named as a single one.
"""

import re
from collections import Counter

from bindweed.ir import Function, Library, Parameter, factors
from bindweed.suggest.model import Suggestion, Topic, Value
from bindweed.suggest.verbs import CREATING, RELEASING
from bindweed.suggest.words import LENGTHS, has, is_plural, last_word, vocabulary

_OUT = vocabulary("out output result")
_GETTING = vocabulary("get query")
_SEVERAL = vocabulary("v fv iv array vector vec matrix list many all values")
_SINGLE = LENGTHS | vocabulary(
    "width height depth major minor patch version type kind mode level method status error err "
    "errnum code flags valid found"
)
_NUMBERS = vocabulary("int uint unsigned long float double bool")


def suggest(
    library: Library, functions: list[Function], lengths: list[Suggestion]
) -> list[Suggestion]:
    paired: set[tuple[object, str]] = set()
    for length in lengths:
        if isinstance(pair := length.keys.get("buffers"), dict):
            names = (name for each in (*pair, *pair.values()) for name in factors(str(each)))
            paired |= {(length.subject, name) for name in names}
    overloads = Counter(each.path for each in library.all_functions() if each.bound)
    found = []
    for function in functions:
        ruled = {each.length for each in function.parameters}
        for each in function.parameters if function.kind != "constructor" else ():
            is_taken = each.length or each.name in ruled or (function, each.name) in paired
            if each.output is None and not is_taken and (guess := _guess(function, each)):
                why, doubt = guess
                if not doubt and overloads[function.path] > 1:
                    doubt = "Overloads that differ only in their outputs would merge."
                if not doubt and (function.virtual or each.default):
                    doubt = "Check that the call may always be given one."
                keys: dict[str, Value] = {"outputs": [each.name]}
                found.append(Suggestion(Topic.OUTPUTS, function, keys, why, doubt, each.name))
    return found


def _guess(function: Function, parameter: Parameter) -> tuple[str, str] | None:
    """Why it seems to be an output, and any doubt."""
    of = parameter.type
    if of.kind != "pointer" or of.item.const or has(function.name, RELEASING):
        return None
    if of.item.kind == "pointer" and of.item.item.kind in ("record", "char"):
        return _pointer(function, parameter)
    if of.item.kind in ("bool", "enum", "float") or (
        of.item.kind == "integer" and of.item.size > 1
    ):
        return _number(function, parameter)
    return None


def _is_marked(function: Function, parameter: Parameter) -> bool:
    """As an output, by its name or by Doxygen's `@param[out]`."""
    found = re.search(rf"param\s*\[([a-z, ]+)\]\s+{re.escape(parameter.name)}\b", function.comment)
    if found:
        return found[1].strip() == "out"
    return has(parameter.name, _OUT) and not has(parameter.name, vocabulary("in inout"))


def _pointer(function: Function, parameter: Parameter) -> tuple[str, str] | None:
    target, name = parameter.type.item.item, parameter.name
    is_marked = _is_marked(function, parameter)
    counts = [each.type.kind for each in function.parameters if _is_count(each)]
    is_many = is_plural(name) or has(name, vocabulary("argv array list az"))
    if is_many and not is_marked and ("integer" in counts or target.kind == "char"):
        return None  # an array that is passed in
    why = f"{name} points to a pointer, as an output does."
    if target.kind == "char" and not target.const:
        return why, "The text may have to be freed: add `free`."
    if target.kind == "char" and "pointer" in counts:
        return why, "The text may not end with a zero."
    if "pointer" in counts or (is_many and (counts or not has(function.name, CREATING))):
        return why, "It may be an array."
    if is_marked:
        return f"{name} is marked as an output.", ""
    can_fail = function.result.kind != "void"  # else it may well set up one that it is given
    if target.kind == "record" and has(function.name, CREATING) and can_fail and not target.const:
        return f"Each makes an object, and gives it through {name}.", ""
    return why, "Check that the call does not read it."


def _is_count(parameter: Parameter) -> bool:
    of = parameter.type.item if parameter.type.kind == "pointer" else parameter.type
    return of.kind == "integer" and has(parameter.name, LENGTHS)


def _number(function: Function, parameter: Parameter) -> tuple[str, str] | None:
    name = parameter.name
    last = last_word(name)
    names_type = has(function.name, _NUMBERS) and not has(function.name, _SEVERAL)
    has_count = any(_is_count(each) and each.type.kind == "integer" for each in function.inputs)
    is_value = last in ("", "value") or last.endswith("val")
    is_single = last in _SINGLE or (names_type and is_value and not has_count)
    if not is_single and (is_plural(name) or has(name, vocabulary("array data buf buffer"))):
        return None
    why = f"{name} points to a number that the call may write."
    if not is_single:
        return why, "Check that it is one number, and that the call does not read it."
    # Beside memory that the call fills, a length often says first how much room there is.
    others = [each.type.decayed for each in function.inputs if each is not parameter]
    has_memory = any(
        of.kind == "pointer" and not of.item.const and of.item.kind != "record" for of in others
    )
    is_written = _is_marked(function, parameter) or has(function.name, _GETTING)
    if not is_written or (has_memory and last in LENGTHS):
        return why, "Check that the call does not read it."
    return f"{name} is named as one number that the call gives.", ""

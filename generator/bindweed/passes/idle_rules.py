"""Find the rules that match something, and yet clearly have no effect on it."""

from collections.abc import Callable, Iterator

from bindweed.errors import BindweedError
from bindweed.ir import Declaration, Function, Type
from bindweed.passes.rules import Matches
from bindweed.preset import Rule
from bindweed.support import progress

_NUMBERS = ("bool", "char", "integer", "float", "enum")


def _is_pointer(of: Type) -> bool:
    return of.plain.decayed.kind == "pointer"


def _is_indirect(of: Type) -> bool:
    return of.decayed.kind in ("pointer", "reference")


def _has_pointer(of: Type) -> bool:
    return any(map(_is_pointer, of.walk()))


def _takes_arrays(of: Type) -> bool:
    of = of.plain
    return (of.item if of.map and of.map.is_container else of).points_to("void")


# For each key, what a parameter that it names must be.
_PARAMETERS: dict[str, tuple[Callable[[Type], bool], str]] = {
    "buffers": (_is_pointer, "a pointer"),
    "terminated": (_is_pointer, "a pointer"),
    "readonly": (_has_pointer, "a pointer"),
    "outputs": (_is_indirect, "a pointer or reference"),
    "inputs": (_is_indirect, "a pointer or reference"),
    "not_null": (lambda of: of.plain.kind not in _NUMBERS, "a type that can be null"),
    "consumes": (lambda of: any(part.kind == "record" for part in of.walk()), "an object"),
    "arrays": (_takes_arrays, "a `void *` or a vector of them"),
}


def check(matches: Matches, strict: bool) -> None:
    """Once the emitter has left out what it cannot bind."""
    faults = []
    for rule, declarations in matches.items():
        if why := next(_reasons(rule, declarations), None):
            message = f"{rule.place} has no effect: {why}"
            # Stored presets must still work, and none of them has these keys.
            if strict or rule.arrays or rule.gil:
                faults.append(message)
            else:
                progress.say(f"warning: {message}")
    if faults:
        raise BindweedError("\n".join(faults))


def _reasons(rule: Rule, declarations: list[Declaration]) -> Iterator[str]:
    functions = [each for each in declarations if isinstance(each, Function)]
    for key, (suits, wanted) in _PARAMETERS.items():
        for name in getattr(rule, key):
            types = [p.type for each in functions for p in each.parameters if p.name == name]
            if types and not any(each.kind == "unsupported" or suits(each) for each in types):
                yield f"`{key}` needs {wanted}, and {name} is {types[0]}"
    results = [each.result for each in functions]
    if rule.text and not any(map(_is_pointer, results)):
        yield f"`text` needs a pointer, and the result is {results[0]}"
    if rule.success and all(each.kind == "void" for each in results):
        yield "`success` needs a result, and there is none"
    # The first gives the report its reason, and the others pass to derived classes.
    if not (rule.skip or rule.handle or rule.locked or rule.self_contained is not None):
        reasons = [_why_left_out(each) for each in declarations]
        if all(reasons):
            yield f"all that it matches is left out ({declarations[0].qualified}: {reasons[0]})"


def _why_left_out(each: Declaration) -> str:
    return each.skipped or (_why_left_out(each.parent) if each.parent else "")

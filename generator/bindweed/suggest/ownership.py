"""Pair the functions that make an object with the one that frees it.

Freeing too much is far worse than a leak. So a `free` rule is sure only if every function that
Python would take an object from is named as making one, and none may take an object over.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from bindweed.ir import Function, Library, Parameter, Record, Type
from bindweed.suggest.buffers import is_writable_memory
from bindweed.suggest.model import Suggestion, Topic, Value
from bindweed.suggest.verbs import (
    COPYING,
    CREATING,
    FREEING,
    REFERRING,
    RELEASING,
    SETTING,
    STORING,
)
from bindweed.suggest.words import has, vocabulary, words

_CONTINUING = REFERRING | vocabulary("set bind load continue")
_VARIANT = re.compile(r"[a-z]|\d+")  # as in `close_v2` and `gzclose_r`
_LENDING = vocabulary("get find current default global shared static instance")


@dataclass
class _Uses:
    """What the functions outside classes do with pointers to one struct."""

    names: set[str] = field(default_factory=set)  # its tag and typedefs
    results: list[Function] = field(default_factory=list)
    outputs: list[tuple[Function, Parameter, bool]] = field(default_factory=list)  # and if sure
    releases: list[Function] = field(default_factory=list)
    # After another object, which could store it: the function, that other parameter, and its own.
    passed_second: list[tuple[Function, Parameter, Parameter]] = field(default_factory=list)
    asked_of_callback: str = ""  # the function or typedef that has such a callback


def suggest(
    library: Library,
    functions: list[Function],
    lengths: list[Suggestion],
    outputs: list[Suggestion],
) -> Iterator[Suggestion]:
    functions = [each for each in functions if not each.parent]
    wrapped = {_struct(each.handle) for each in library.records.values() if each.handle}
    for spelling, uses in _uses(library, functions, outputs).items():
        record = library.records.get(spelling)
        if record and not (record.skipped or record.free or record.template or spelling in wrapped):
            yield from _for_struct(library, record, uses)
    yield from _for_text(functions)
    yield from _for_buffers(lengths)


def _struct(of: Type) -> str:
    """The struct that it points to, if any."""
    return of.item.name if of.points_to("record") else ""


def _uses(
    library: Library, functions: list[Function], outputs: list[Suggestion]
) -> dict[str, _Uses]:
    uses: dict[str, _Uses] = defaultdict(_Uses)
    sure = {(each.subject, each.parameter) for each in outputs if not each.doubt}
    for function in functions:
        if made := _struct(function.result):
            uses[made].results.append(function)
        objects = [each for each in function.inputs if _struct(each.type)]
        for each in function.parameters:
            if each.type.kind == "pointer" and (made := _struct(each.type.item)):
                is_output = bool(each.output) or (function, each.name) in sure
                uses[made].outputs.append((function, each, is_output))
            for made in _asked_of_callbacks(each.type):
                uses[made].asked_of_callback = function.name
        if objects and len(function.parameters) == 1 and has(function.name, RELEASING):
            uses[_struct(objects[0].type)].releases.append(function)
        for each in objects[1:] if objects and not objects[0].type.item.const else ():
            uses[_struct(each.type)].passed_second.append((function, objects[0], each))
    for alias in library.aliases:
        if (aliased := _struct(alias.type) or alias.type.name) in uses:
            uses[aliased].names.add(alias.name)
        for made in _asked_of_callbacks(alias.type):
            uses[made].asked_of_callback = alias.name
    return uses


def _asked_of_callbacks(of: Type) -> list[str]:
    """The structs that a callback of this type returns, or gives through its first parameter."""
    if not of.decayed.points_to("function"):
        return []
    result, *parameters = of.decayed.item.args
    given = [result, *(each.item for each in parameters[:1] if each.kind == "pointer")]
    return list(filter(None, map(_struct, given)))


def _for_struct(library: Library, record: Record, uses: _Uses) -> Iterator[Suggestion]:
    frees = _frees(record, uses)
    results = [each for each in uses.results if not each.result.item.const and not each.free]
    outputs = [
        each for each in uses.outputs if not each[1].type.item.item.const and not each[0].free
    ]
    if not frees or not (results or outputs):
        return
    free = frees[0]
    makers = [each for each in results if _makes(each, free)]
    makers += [each for each, _, is_output in outputs if is_output and _makes(each, free)]
    if record.complete:  # `free` on a function holds for every pointer that it gives
        makers = [each for each in makers if _pointers_given(each) == 1]
    doubt = _doubt(library, record, uses, frees, makers)
    name = min(uses.names | {record.name}, key=lambda each: (each not in free.text, -len(each)))

    def rule(subject: Function | Record, why: str, **keys: Value) -> Suggestion:
        return Suggestion(Topic.OWNERSHIP, subject, keys, why, doubt)

    if record.complete:  # a rule on the struct would keep Python from making one
        if not makers:
            return
        for each in makers:
            yield rule(each, f"Each makes a {name}, which {free.name} frees.", free=free.qualified)
        for each in [*results, *(each for each, _, is_output in outputs if is_output)]:
            if each not in makers and not has(each.name, _LENDING | vocabulary("init")):
                why, check = f"Each gives a {name}.", "Keep only those whose caller must free it."
                yield Suggestion(Topic.OWNERSHIP, each, {"free": free.qualified}, why, check)
    else:
        why = f"{free.name} frees a {name}, so Python can call it."
        yield rule(record, why, free=free.qualified)
    if not doubt:
        for each in results if not record.complete else ():
            if each in makers and any(_struct(p.type) for p in each.inputs):
                yield rule(each, "Each makes a new object from another.", owned=True)
            elif any(map(is_writable_memory, each.inputs)):
                yield rule(each, "Each makes an object in the caller's memory.", owned=False)
        yield from _keepers(uses)
    for each in uses.releases if not doubt or record.complete else ():
        given = each.parameters[0]
        if given.consumed or (each is free and not record.complete):
            continue
        if _verbs(each) == _verbs(free) and each in frees:
            yield rule(each, f"Each frees its {name}.", consumes=[given.name])
        elif not doubt:
            why, check = (
                f"{each.name} may free its {name} too.",
                "If so, this prevents a double free.",
            )
            yield Suggestion(Topic.OWNERSHIP, each, {"consumes": [given.name]}, why, check)


def _pointers_given(function: Function) -> int:
    outputs = sum(each.type.points_to("pointer") for each in function.parameters)
    return outputs + (function.result.kind == "pointer")


def _verbs(function: Function) -> frozenset[str]:
    return RELEASING.intersection(words(function.name))


def _frees(record: Record, uses: _Uses) -> list[Function]:
    """The functions whose names have only a verb and the type's own words, the likeliest first."""
    own = {word for name in (record.name, *uses.names) for word in words(name)}
    own |= RELEASING | {"instance"}
    found = [
        each
        for each in uses.releases
        if each.result.kind != "pointer"
        and all(word in own or _VARIANT.fullmatch(word) for word in words(each.name))
    ]
    found = [each for each in found if has(each.name, FREEING)] or found
    # `close_v2` replaces `close`.
    return sorted(found, key=lambda each: (words(each.name)[-2:-1] != ("v",), _is_variant(each)))


def _is_variant(function: Function) -> bool:
    return bool(_VARIANT.fullmatch(words(function.name)[-1]))


def _makes(function: Function, free: Function) -> bool:
    """Whether its name, or its comment, says that the caller gets a new object."""
    if any(map(is_writable_memory, function.inputs)) and has(function.name, vocabulary("init")):
        return False
    freed = _struct(free.parameters[0].type)
    changes_one = any(_struct(p.type) == freed and not p.type.item.const for p in function.inputs)
    if changes_one and not has(function.name, COPYING):
        return False  # it may return that one, or a child that it owns
    verbs = set(words(function.name)) - set(words(free.name))  # as a type may be called `parser`
    if verbs & CREATING and not verbs & (_LENDING | STORING):
        return True
    text = " ".join(function.comment.replace("*", " ").split())
    return bool(re.search(r"\b(must|should) be (freed|released)\b(?! (by the|auto))", text))


def _doubt(
    library: Library, record: Record, uses: _Uses, frees: list[Function], makers: list[Function]
) -> str:
    if other := next((each for each in frees if _verbs(each) != _verbs(frees[0])), None):
        return f"Check that it is not {other.name} that does."
    if not makers:
        return "No function is named as making one: check that the caller owns what it gets."
    if uses.asked_of_callback:
        return f"The library may take over one that the callback of {uses.asked_of_callback} gives."
    for function, first, given in uses.passed_second:
        if _may_take_over(library, function, first, given):
            return f"Check whether {function.name} keeps or takes over its {given.name}."
    if record.complete:
        return ""
    # With the rule, Python owns each output, and each result of a function that has no object.
    sources = [function for function, _, _ in uses.outputs if not has(function.name, RELEASING)]
    for each in uses.results:
        has_object = any(_struct(p.type) or is_writable_memory(p) for p in each.inputs)
        sources += [each] if not has_object and not each.result.item.const else []
    if unknown := next((each for each in sources if each not in makers), None):
        return f"Check that the caller owns what {unknown.name} gives."
    return ""


def _may_take_over(
    library: Library, function: Function, first: Parameter, given: Parameter
) -> bool:
    if given.type.item.const:
        return has(function.name, SETTING) and not has(function.name, REFERRING)
    if has(function.name, STORING):
        return not has(function.name, vocabulary("ref"))
    holder = library.records.get(_struct(first.type))
    types = [function.result, *(each.type.item for each in function.parameters if each.type.args)]
    gives_object = any(map(_struct, types))
    return bool(holder and not holder.complete and first.type != given.type and not gives_object)


def _keepers(uses: _Uses) -> Iterator[Suggestion]:
    for function, first, given in uses.passed_second:
        if has(function.name, REFERRING) and not _is_kept(function, given):
            why = f"{first.name} may refer to {given.name} afterwards, so that is freed no sooner."
            yield Suggestion(Topic.OWNERSHIP, function, {"keeps": {first.name: [given.name]}}, why)


def _is_kept(function: Function, given: Parameter) -> bool:
    return given.borrowed or any(each.kept == given.name for each in function.lifetimes)


def _for_buffers(lengths: list[Suggestion]) -> Iterator[Suggestion]:
    """A buffer that is handed to an object, which may go on reading it."""
    for each in lengths:
        function = each.subject
        if not isinstance(function, Function) or function.parent or "buffers" not in each.keys:
            continue
        first = function.parameters[0]
        given = next(p for p in function.parameters if p.name == each.parameter)
        if not _struct(first.type) or first.type.item.const or _is_kept(function, given):
            continue
        keys: dict[str, Value] = {"keeps": {first.name: [given.name]}}
        if has(function.name, vocabulary("ref")):
            why = f"{first.name} refers to {given.name} afterwards, going by the name."
            yield Suggestion(Topic.OWNERSHIP, function, keys, why)
        elif has(function.name, _CONTINUING) and given.type.decayed.item.const:
            why = f"{first.name} may go on using {given.name} after the call."
            yield Suggestion(Topic.OWNERSHIP, function, keys, why, "Check whether it is copied.")


def _for_text(functions: list[Function]) -> Iterator[Suggestion]:
    """Writable text that a library with a `free` of its own returns."""
    frees = [
        each
        for each in functions
        if re.fullmatch(r"[^\W_]+_?[Ff]ree", each.name)
        and [str(p.type) for p in each.parameters] == ["void *"]
    ]
    for each in functions if len(frees) == 1 else ():
        is_given = any(str(p.type) == "char *" for p in each.parameters)
        if str(each.result) == "char *" and not each.free and not is_given:
            yield Suggestion(
                Topic.OWNERSHIP,
                each,
                {"free": frees[0].qualified},
                f"Each returns writable text, which may be for {frees[0].name} to free.",
                "Keep only those whose documentation says so.",
            )

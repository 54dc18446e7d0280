"""Find the rules that match something, and yet clearly have no effect on it."""

from collections.abc import Callable, Iterator

from bindweed.errors import BindweedError
from bindweed.ir import Alias, Declaration, Function, Record, Type, Variable, factors
from bindweed.passes.outputs import BY_VALUE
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
    "terminated": (_is_pointer, "a pointer"),
    "readonly": (_has_pointer, "a pointer"),
    "outputs": (_is_indirect, "a pointer or reference"),
    "inputs": (_is_indirect, "a pointer or reference"),
    "not_null": (lambda of: of.plain.kind not in _NUMBERS, "a type that can be null"),
    "consumes": (lambda of: any(part.kind == "record" for part in of.walk()), "an object"),
    "arrays": (_takes_arrays, "a `void *` or a vector of them"),
    "owned_outputs": (lambda of: _is_indirect(of) and _is_pointer(of.item), "a pointer's address"),
}


def check(matches: Matches, strict: bool) -> None:
    """Once the emitter has left out what it cannot bind."""
    faults = []
    for rule, declarations in matches.items():
        if why := next(_reasons(rule, declarations), None):
            message = f"{rule.place} has no effect: {why}"
            if strict or _is_newer_than_stored_presets(rule, declarations):
                faults.append(message)
            else:
                progress.say(f"warning: {message}")
    if faults:
        raise BindweedError("\n".join(faults))


def _is_newer_than_stored_presets(rule: Rule, declarations: list[Declaration]) -> bool:
    """Those must still work, so an idle rule that the first release took is only a warning."""
    keys = (rule.arrays, rule.gil, rule.message, rule.status, rule.noreturn, rule.owned_outputs)
    if rule.sequence is not None or rule.live is not None:
        return True
    lost = [f for f in declarations if isinstance(f, Function) and f.skipped.endswith(BY_VALUE)]
    outputs = [p.type.kind for each in lost for p in each.parameters if p.name in rule.outputs]
    if {*outputs} & {"bool", "char", "integer", "float", "record"}:
        return True
    is_product = not all(each.isidentifier() for each in rule.buffers.values())
    takes_data = any(
        isinstance(each, Function) and rule.buffers.keys() <= set(each.parameter_names)
        for each in declarations
    )
    return (
        any(keys) or len(rule.signature) > 1 or is_product or bool(rule.buffers and not takes_data)
    )


def _types_in(each: Declaration) -> dict[str, Type]:
    """Of what `buffers` may name in it."""
    if isinstance(each, Function):
        return {"result": each.result} | {p.name: p.type for p in each.parameters}
    if isinstance(each, Record):
        return {field.name: field.type for field in each.fields}
    assert isinstance(each, Alias | Variable) and each.terms is not None and each.type.callback
    return dict(zip(each.terms.names, each.type.callback.args[1:], strict=True))


def _is_count(of: Type) -> bool:
    return (of.item if _is_indirect(of) else of).kind in _NUMBERS


def _unfit_buffers(rule: Rule, declarations: list[Declaration]) -> Iterator[str]:
    for data, length in rule.buffers.items():
        needs = {name: (_is_count, "a number") for name in factors(length) if not name.isdigit()}
        for name, (suits, wanted) in {data: (_is_pointer, "a pointer"), **needs}.items():
            types = [_types_in(each)[name] for each in declarations]
            if not any(each.kind == "unsupported" or suits(each) for each in types):
                yield f"`buffers` needs {wanted}, and {name} is {types[0]}"


def _reasons(rule: Rule, declarations: list[Declaration]) -> Iterator[str]:
    yield from _unfit_buffers(rule, declarations)
    functions = [each for each in declarations if isinstance(each, Function)]
    for key, (suits, wanted) in _PARAMETERS.items():
        for name in getattr(rule, key):
            types = [p.type for each in functions for p in each.parameters if p.name == name]
            if types and not any(each.kind == "unsupported" or suits(each) for each in types):
                yield f"`{key.removesuffix('_outputs')}` needs {wanted}, and {name} is {types[0]}"
    for name in rule.owned_outputs:
        if not any(p.name == name for each in functions for p in each.outputs):
            yield f"`owned` needs an output, and {name} is not under `outputs`"
    if rule.message and not any(each.success for each in functions):
        yield "`message` needs `success`"
    elif rule.message and not any(each.message for each in functions):
        yield f"`message` needs a function with text for this call, and {rule.message} is none"
    records = [each for each in declarations if isinstance(each, Record)]
    if rule.sequence is not None and not any(each.methods_named("operator[]") for each in records):
        yield "`sequence` needs a class with an `operator[]`"
    fields = [f for each in records for f in each.fields]
    fields += [each for each in declarations if isinstance(each, Variable)]
    if rule.live and not any(
        f.kind == "field" and f.type.kind in ("mapped", "record") for f in fields
    ):
        yield "`live` needs a field that is a container, or has one"
    if rule.signature and not any(each.variadic or each.is_macro for each in functions):
        yield "`signature` needs a macro, a template or a variadic function that it suits"
    results = [each.result for each in functions]
    if rule.text and not any(map(_is_pointer, results)):
        yield f"`text` needs a pointer, and the result is {results[0]}"
    gives_no_object = not any(f.outputs or f.result.kind not in _NUMBERS for f in functions)
    if rule.owned is True and functions and gives_no_object:
        yield f"`owned` needs a pointer, and the result is {results[0]}"
    if rule.success and all(each.kind == "void" for each in results):
        yield "`success` needs a result, and there is none"
    # The first gives the report its reason, and the others pass to derived classes.
    if not (rule.skip or rule.handle or rule.locked or rule.self_contained is not None):
        reasons = [_why_left_out(each) for each in declarations]
        if all(reasons):
            yield f"all that it matches is left out ({declarations[0].qualified}: {reasons[0]})"


def _why_left_out(each: Declaration) -> str:
    return each.skipped or (_why_left_out(each.parent) if each.parent else "")

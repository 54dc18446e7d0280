"""Of the overloads that take the same Python arguments, keep one: that with the most outputs."""

from collections import defaultdict

from bindweed.ir import VOID, Function, Library, Type


def prune(library: Library) -> None:
    twins: dict[object, list[Function]] = defaultdict(list)
    for function in library.all_functions():
        if function.bound:
            takes = tuple(_as_python_sees(each.taken) for each in function.inputs)
            twins[function.path, function.kind, function.const, takes].append(function)
    for functions in twins.values():
        best = max(functions, key=lambda each: _fullness(library, each))
        for function in functions:
            if function is not best:
                wider = set(_outputs(function)) <= set(_outputs(best))
                function.covered = wider and _gives_no_more(function, best)
                if not function.covered:
                    function.skipped = "another overload takes the same Python arguments"


def _gives_no_more(function: Function, best: Function) -> bool:
    """Its result must be among what the other returns."""
    outputs = [each.type.decayed.item.plain for each in best.outputs]
    return function.result == best.result or bool(
        outputs and function.result.plain in (VOID, best.result.plain, *outputs)
    )


def _as_python_sees(of: Type) -> tuple[Type, bool]:
    writable = of.kind == "reference" and not of.item.const
    return of.plain.decayed, writable


def _outputs(function: Function) -> list[object]:
    return [each.type for each in function.outputs]


def _fullness(library: Library, function: Function) -> tuple[bool, int, int]:
    rvalues = sum(each.type.kind == "rvalue" for each in function.parameters)
    return not is_fallback(library, function), len(function.outputs), -rvalues


def is_fallback(library: Library, function: Function) -> bool:
    """The first release left it out, so it must not take a call from an overload that was bound."""
    types = [function.result, *(each.type for each in function.parameters)]
    if any(part.map and part.map.formerly for each in types for part in each.walk()):
        return True
    return (
        function.variadic
        or function.braced
        or any(_needs_implied(library, each) for each in types)
        or any(
            each.left_out or (each.by_value and each.type.points_to("mapped"))
            for each in function.parameters
        )
    )


def _needs_implied(library: Library, of: Type) -> bool:
    """A pointer to an instance was bound as cffi's."""
    if of.kind == "record":
        record = library.record(of)
        return bool(record and record.implied)
    return of.kind != "pointer" and any(_needs_implied(library, each) for each in of.args)

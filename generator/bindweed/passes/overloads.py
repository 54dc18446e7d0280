"""Of the overloads that take the same Python arguments, keep one: that with the most outputs."""

from collections import defaultdict

from bindweed.ir import Function, Library, Type


def prune(library: Library) -> None:
    twins: dict[object, list[Function]] = defaultdict(list)
    for function in library.all_functions():
        if function.bound:
            takes = tuple(_as_python_sees(each.type) for each in function.inputs)
            twins[function.path, function.kind, function.const, takes].append(function)
    for functions in twins.values():
        best = max(functions, key=_fullness)
        for function in functions:
            if function is not best:
                wider = set(_outputs(function)) <= set(_outputs(best))
                function.covered = wider and (function.result == best.result or bool(best.outputs))
                if not function.covered:
                    function.skipped = "another overload takes the same Python arguments"


def _as_python_sees(of: Type) -> tuple[Type, bool]:
    writable = of.kind == "reference" and not of.item.const
    return of.plain.decayed, writable


def _outputs(function: Function) -> list[object]:
    return [each.type for each in function.outputs]


def _fullness(function: Function) -> tuple[bool, int, int]:
    """An overload that only a later row made bindable must not displace one that was bound."""
    types = [part for each in function.parameters for part in each.type.walk()]
    was_bound = not any(each.map and each.map.formerly for each in types)
    rvalues = sum(each.type.kind == "rvalue" for each in function.parameters)
    return was_bound, len(function.outputs), -rvalues

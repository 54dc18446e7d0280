"""Let a reference to a base that is not bound take the bound classes derived from it."""

from collections import defaultdict
from dataclasses import replace

from bindweed.ir import Function, Library, Record, Type, reference_to


def substitute(library: Library) -> None:
    derived_classes: dict[str, list[Record]] = defaultdict(list)
    for record in library.records.values():
        for base in record.bases if record.bound else ():
            if not library.record(base) or library.records[base.name].implied:
                derived_classes[base.name].append(record)
    scopes = [record.functions for record in library.records.values() if record.bound]
    for functions in (library.functions, *scopes):
        declared = {(each.qualified, each.signature) for each in functions}
        functions[:] = [
            overload
            for function in functions
            for overload in _overloads(library, function, derived_classes) or [function]
            if overload is function or (overload.qualified, overload.signature) not in declared
        ]


def _is_class(of: Type) -> bool:
    return of.kind == "record" or bool(of.map and of.map.formerly == "record")


def _overloads(
    library: Library, function: Function, derived_classes: dict[str, list[Record]]
) -> list[Function]:
    """One for each derived class. A virtual gets none, nor a function with two such parameters."""
    found = [
        each
        for each in function.parameters
        if each.type.kind == "reference"
        and _is_class(each.type.item)
        and each.type.item.name in derived_classes
    ]
    if len(found) != 1 or function.virtual or found[0].default:
        return []
    [wanted] = found
    overloads = [function] if wanted.type.item.map or library.record(wanted.type) else []
    for record in derived_classes[wanted.type.item.name]:
        derived = reference_to(record.type, const=wanted.type.item.const)
        parameters = [
            replace(each, type=derived if each is wanted else each.type)
            for each in function.parameters
        ]
        overloads.append(function.copy_with(parameters))
    return overloads

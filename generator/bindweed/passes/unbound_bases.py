"""Let a reference to a base that is not bound take the bound classes derived from it."""

from collections import defaultdict
from dataclasses import replace

from bindweed.ir import Function, Library, Record, Type, reference_to


def substitute(library: Library) -> None:
    heirs: dict[str, list[Record]] = defaultdict(list)
    for record in library.records.values():
        for base in record.bases if record.bound else ():
            if not library.record(base) or library.records[base.name].implied:
                heirs[base.name].append(record)
    scopes = [record.functions for record in library.records.values() if record.bound]
    for functions in (library.functions, *scopes):
        declared = {(each.qualified, each.signature) for each in functions}
        functions[:] = [
            overload
            for function in functions
            for overload in _overloads(library, function, heirs) or [function]
            if overload is function or (overload.qualified, overload.signature) not in declared
        ]


def _is_class(of: Type) -> bool:
    return of.kind == "record" or bool(of.map and of.map.formerly == "record")


def _overloads(
    library: Library, function: Function, heirs: dict[str, list[Record]]
) -> list[Function]:
    """One for each heir. None for a virtual, or where several such parameters would multiply."""
    found = [
        each
        for each in function.parameters
        if each.type.kind == "reference"
        and _is_class(each.type.item)
        and each.type.item.name in heirs
    ]
    if len(found) != 1 or function.virtual or found[0].default:
        return []
    [wanted] = found
    overloads = [function] if wanted.type.item.map or library.record(wanted.type) else []
    for heir in heirs[wanted.type.item.name]:
        derived = reference_to(heir.type, const=wanted.type.item.const)
        parameters = [
            replace(each, type=derived if each is wanted else each.type)
            for each in function.parameters
        ]
        overloads.append(function.copy_with(parameters))
    return overloads

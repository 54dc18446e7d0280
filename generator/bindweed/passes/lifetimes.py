"""What must keep what alive, and who frees a returned pointer, where no rule says.

A header does not say where a pointer goes, so these err on the side of keeping.
"""

from bindweed.ir import Function, How, Library, Lifetime, Parameter, Record, Type
from bindweed.passes.inheritance import is_copy_or_move


def infer(library: Library) -> None:
    frees = {f"::{record.free}" for record in library.records.values() if record.free}
    for function in library.all_functions():
        if function.spelling in frees and function.parameters:
            function.parameters[0].consumed = True
        if function.owned is None:
            function.owned = _makes_handle(library, function)
        stated = {(each.keeper, each.kept) for each in function.lifetimes}
        inferred = _inferred(library, function)
        function.lifetimes += [each for each in inferred if (each.keeper, each.kept) not in stated]


def _makes_handle(library: Library, function: Function) -> bool:
    """A function that is given an object may well return one that this other owns."""
    made = library.record(function.result)
    given = function.kind == "method" or any(library.record(p.type) for p in function.inputs)
    return bool(
        function.free or (made and made.free and not given and not function.result.item.const)
    )


def _holds_pointers(record: Record | None) -> bool:
    return bool(record and (record.holds_pointers or record.free) and not record.self_contained)


def points_elsewhere(library: Library, of: Type) -> bool:
    """Whether a value of this type is no good without some other memory."""
    if of.name in ("function", "shared_ptr") and of.kind == "std":
        return False
    if of.kind == "record":
        return _holds_pointers(library.record(of))
    if of.kind == "pointer" or of.name == "string_view":
        return True
    return any(points_elsewhere(library, each) for each in of.args)


def _result_borrows(library: Library, function: Function, of: Type) -> bool:
    if of.kind == "pointer" and (of.item.kind == "char" or function.text_result):
        return False  # text is copied
    if of.kind == "reference":
        return (
            of.item.kind == "record"
            or any(t.name == "unique_ptr" for t in of.walk())
            or (points_elsewhere(library, of.item))
        )
    return of.name == "function" or (of.name != "string_view" and points_elsewhere(library, of))


def _is_callback(of: Type) -> bool:
    return of.decayed.kind == "pointer" and of.decayed.item.kind == "function"


def _how_kept(library: Library, parameter: Parameter) -> How | None:
    """For a parameter that the callee may store."""
    of = parameter.type.decayed
    if parameter.borrowed or parameter.consumed:
        return None
    by_value = of.kind != "reference" and of.plain.kind == "record"
    if by_value or any(each.name == "unique_ptr" for each in of.walk()):
        return "copies" if points_elsewhere(library, of) else None
    return "keeps" if of.plain.kind == "record" or points_elsewhere(library, of) else None


def _inferred(library: Library, function: Function) -> list[Lifetime]:
    record = function.parent
    kept = [(p, how) for p in function.inputs if (how := _how_kept(library, p))]
    found = []
    results = [function.result, *(each.type.item for each in function.outputs)]
    if any(_result_borrows(library, function, each) for each in results):
        found += [Lifetime("keeps", "result", "self")] * (function.kind == "method")
        found += [Lifetime(how, "result", p.name) for p, how in kept]
    if record and is_copy_or_move(function, record):
        return [Lifetime("copies", "self", function.parameters[0].name)]
    stores = function.kind == "constructor" or (function.kind == "method" and not function.const)
    objects = [
        p.name for p in function.inputs if p.type.plain.kind != "std" and library.record(p.type)
    ]
    for parameter, how in kept:
        name, is_object = parameter.name, any(map(library.record, parameter.type.walk()))
        if _is_callback(parameter.type):
            has_self = function.kind in ("method", "constructor")
            found.append(
                Lifetime("keeps", "self" if has_self else next(iter(objects), "module"), name)
            )
        elif function.kind == "constructor" and record and record.handle and not is_object:
            is_handle = parameter.type.kind == "pointer" and parameter.type.item.kind == "record"
            found += [Lifetime("keeps", "self", name)] * (is_handle and not function.sharing)
        elif stores and _holds_pointers(record) and not function.sharing:
            # Only the last buffer, or a method that is fed in a loop would keep them all.
            last_only = function.kind == "method" and not is_object
            found.append(Lifetime("holds" if last_only else how, "self", name))
    return found

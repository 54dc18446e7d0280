"""What must keep what alive, and who frees a returned pointer, where no rule says.

A header does not say where a pointer goes, so these err on the side of keeping.
"""

from bindweed.ir import (
    MODULE,
    RESULT,
    SELF,
    Function,
    How,
    Library,
    Lifetime,
    Parameter,
    Record,
    Type,
)
from bindweed.passes import fields, storage
from bindweed.passes.inheritance import is_copy_or_move


def infer(library: Library) -> None:
    frees = {
        f"::{library.in_cpp(record.free)}" for record in library.records.values() if record.free
    }
    for function in library.all_functions():
        if function.spelling in frees and function.parameters:
            function.parameters[0].consumed = True
        if function.owned is None:
            function.owned = _makes_object(library, function)
        stated = {(each.keeper, each.kept) for each in function.lifetimes}
        inferred = _inferred(library, function)
        inferred += [each for each in _for_converted(library, function) if each not in inferred]
        function.lifetimes += [each for each in inferred if (each.keeper, each.kept) not in stated]
        _mark_lasting(function, {kept for _, kept in stated})


def _makes_object(library: Library, function: Function) -> bool:
    """A function that is given an object may well return one that this other owns."""
    made = library.record(function.result)
    given = function.kind == "method" or any(library.is_object(p.type) for p in function.inputs)
    return bool(
        function.free or (made and made.free and not given and not function.result.item.const)
    )


def _holds_pointers(record: Record | None) -> bool:
    return bool(record and (record.holds_pointers or record.free) and not record.self_contained)


def points_elsewhere(library: Library, of: Type) -> bool:
    """Whether a value of this type is no good without some other memory."""
    if of.map and (of.map.is_callable or of.map.holder == "shared"):
        return False
    if of.kind == "record":
        return _holds_pointers(library.record(of))
    if of.kind == "pointer" or (of.map and of.map.borrows):
        return True
    return any(points_elsewhere(library, each) for each in of.args)


def _result_borrows(library: Library, function: Function, of: Type) -> bool:
    is_c_text = of.kind == "pointer" and (of.item.kind == "char" or function.text_result)
    is_view = function.result_length or any(each.length for each in function.outputs)
    if (is_c_text and (of.item.const or not is_view)) or (of.map and of.map.is_text):
        return False  # text is copied
    if of.kind == "reference":
        return of.item.kind == "record" or of.has_unique_ptr or points_elsewhere(library, of.item)
    return bool(of.map and of.map.is_callable) or points_elsewhere(library, of)


def _is_converted(parameter: Parameter) -> bool:
    """Whether the callee gets the address of a value that is made for the call."""
    if parameter.borrowed or parameter.array or parameter.output:
        return False
    of = parameter.type
    if of.callback or of.is_stream:
        return False
    is_value = of.plain.kind in ("mapped", "bool", "char", "integer", "float", "enum")
    return parameter.by_value or (of.kind == "reference" and is_value and not of.has_unique_ptr)


def _for_converted(library: Library, function: Function) -> list[Lifetime]:
    """As in `view(const std::string &text)`, where the string lives only for the call."""
    found = []
    record = function.parent if function.has_self and not function.const else None
    results = [function.result, *(each.type.item for each in function.outputs)]
    results = [each for each in results if _result_borrows(library, function, each)]
    objects = [each for each in function.inputs if library.is_object(each.type)]
    for given in filter(_is_converted, function.inputs):
        of = given.taken.plain
        keepers = {RESULT: results, SELF: [record.type] if record else []}
        if objects and not function.has_self and _is_writable(objects[0].type):
            keepers[objects[0].name] = [objects[0].type.item]
        for keeper, types in keepers.items():
            if not any(storage.could_point_into(library, each, of) for each in types):
                continue
            holder = None if keeper == RESULT else library.record(types[0])
            given.lasting = True
            if not holder or function.kind == "constructor" or _collects(library, holder, given):
                found.append(Lifetime("keeps", keeper, given.name))
            else:
                found.append(_last_buffer(function, keeper, given))
    return found


def _collects(library: Library, record: Record, given: Parameter) -> bool:
    is_text = given.taken.is_text and storage.collects_text(library, record)
    return is_text or storage.collects(library, record, given.type)


def _mark_lasting(function: Function, kept_by_rules: set[str]) -> None:
    """A rule that keeps a container of objects means those, and any other the value itself."""
    for each in filter(_is_converted, function.inputs):
        has_objects = any(part.kind in ("record", "pointer") for part in each.taken.walk())
        each.lasting |= each.name in kept_by_rules and not has_objects


def _is_writable(of: Type) -> bool:
    return of.kind in ("pointer", "reference") and not of.item.const


def _how_kept(library: Library, parameter: Parameter) -> How | None:
    """For a parameter that the callee may store."""
    of = parameter.taken.decayed
    if parameter.borrowed or parameter.consumed:
        return None
    by_value = of.kind != "reference" and of.plain.kind == "record"
    if by_value or of.has_unique_ptr:
        return "copies" if points_elsewhere(library, of) else None
    return "keeps" if of.plain.kind == "record" or points_elsewhere(library, of) else None


def _inferred(library: Library, function: Function) -> list[Lifetime]:
    if function.parent and is_copy_or_move(function, function.parent):
        return [Lifetime("copies", SELF, function.parameters[0].name)]
    given = {each: how for each in function.inputs if (how := _how_kept(library, each))}
    stored = (_stored(library, function, each, how) for each, how in given.items())
    return [*_for_result(library, function, given), *filter(None, stored)]


def _for_result(
    library: Library, function: Function, given: dict[Parameter, How]
) -> list[Lifetime]:
    results = [function.result, *(each.type.item for each in function.outputs)]
    if not any(_result_borrows(library, function, each) for each in results):
        return []
    sources: dict[str, How] = {SELF: "keeps"} if function.kind == "method" else {}
    sources |= {each.name: how for each, how in given.items()}
    found = [Lifetime(how, RESULT, name) for name, how in sources.items()]
    if function.result.kind == "record":  # its pointers may be copies of theirs
        objects = {SELF, *(each.name for each in given if library.record(each.type))}
        kept = [name for name, how in sources.items() if how == "keeps" and name in objects]
        found += [Lifetime("copies", RESULT, name) for name in kept]
    return found


def _stored(library: Library, function: Function, given: Parameter, how: How) -> Lifetime | None:
    """What keeps an argument that the call may store a pointer to."""
    of, record = given.type, function.parent
    objects = [p for p in function.inputs if library.is_object(p.type)]
    if of.decayed.points_to("function"):
        first_object = objects[0].name if objects else MODULE
        return Lifetime("keeps", SELF if function.has_self else first_object, given.name)
    is_object = any(map(library.record, of.walk()))
    if not function.has_self:
        return _stored_in_field(library, function, objects[0], given) if objects else None
    if not record or function.const:
        return None
    if given.stored is not None:
        return Lifetime("keeps", SELF, given.name) if given.stored else None
    if not _holds_pointers(record):
        return None
    if how == "copies" or not storage.may_point_to(library, record, of):
        return Lifetime("copies", SELF, given.name) if is_object else None
    if is_object or function.kind == "constructor" or storage.collects(library, record, of):
        return Lifetime("keeps", SELF, given.name)
    return _last_buffer(function, SELF, given)


def _last_buffer(function: Function, keeper: str, given: Parameter) -> Lifetime:
    """Only the last, or a function that is fed in a loop would keep them all."""
    return Lifetime("holds", keeper, given.name, slot=f"{function.name}({given.name})")


def _stored_in_field(
    library: Library, function: Function, target: Parameter, given: Parameter
) -> Lifetime | None:
    """As in `span_init(span *s, const int *data)`, where `span` has a field of that type."""
    record = library.record(target.type)
    if not record or not _is_writable(target.type) or given is target or target.consumed:
        return None
    is_object = library.record(given.type)
    if record.free and is_object:  # who needs whom among handles is for the preset to say
        return None
    if not fields.has_room_for(library, record, given.taken):
        return None
    if is_object or fields.has_room_for(library, record, given.taken, many=True):
        return Lifetime("keeps", target.name, given.name)
    return _last_buffer(function, target.name, given)

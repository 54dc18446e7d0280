"""Find the virtual methods that a Python subclass of each class may override."""

from bindweed.ir import Function, Library, Record


def collect(library: Library) -> None:
    for record in library.records.values():
        subclassable = "polymorphic" in record.traits and "final" not in record.traits
        if subclassable and not record.exception and not record.free:
            record.overridable = [each for each in _last_overriders(record) if not each.final]
        for function in record.functions:
            # A protected constructor is for subclasses, and a private virtual only for overriding.
            for_subclasses = function.kind == "constructor" and record.overridable
            function.covered |= not function.public and not for_subclasses


def _last_overriders(record: Record) -> list[Function]:
    found: dict[object, Function] = {}
    for holder in record.lineage:
        for function in holder.functions:
            known = found.get(function.signature)
            derived = known and known.parent in holder.ancestors
            if function.virtual and (not known or derived):
                found[function.signature] = function
    return list(found.values())

"""Give each class its Python bases, and the members that Python's inheritance cannot bring."""

from dataclasses import replace

from bindweed.errors import BindweedError
from bindweed.ir import Function, Library, Record, Type

DEEPEST_INHERITANCE = 200


def resolve(library: Library) -> None:
    depths: dict[Record, int] = {}
    models: dict[Record, type] = {}

    def visit(record: Record) -> int:
        if record not in depths:
            depths[record] = 0
            bases = [library.records[b.name] for b in record.bases if b.name in library.records]
            depths[record] = 1 + max(map(visit, bases), default=0)
            if depths[record] > DEEPEST_INHERITANCE:
                raise BindweedError(
                    f"{record.qualified}: past the limit of {DEEPEST_INHERITANCE} bases in a line"
                )
            _mark_overrides(record, bases)
            _inherit(record, bases)
            models[record] = _model(record, models)
            ancestors = (each for base in record.python_bases for each in base.lineage)
            record.ancestors = list(dict.fromkeys(ancestors))
        return depths[record]

    for record in library.records.values():
        visit(record)


def _model(record: Record, models: dict[Record, type]) -> type:
    """Python refuses bases that order their own bases differently. The last then only lends."""
    while True:
        try:
            return type("model", tuple(models[base] for base in record.python_bases), {})
        except TypeError:
            _flatten(record, record.python_bases.pop())


def _mark_overrides(record: Record, bases: list[Record]) -> None:
    """Inside a template, clang cannot tell what overrides a method of a dependent base."""
    if record.template:
        above = (f for base in bases for holder in base.lineage for f in holder.functions)
        virtual = {each.signature for each in above if each.virtual}
        for function in record.functions:
            function.virtual |= function.signature in virtual


def _inherit(record: Record, bases: list[Record]) -> None:
    for named, name in record.usings:
        for base in bases:
            if named is None or named in [each.type for each in base.lineage]:
                _bring(record, base, name)
    direct = []
    for base in bases:
        if base.bound:
            direct.append(base)
            if base.implied:  # rules name its members as the derived class's
                _flatten(record, base)
        else:
            _flatten(record, base)
            direct += base.python_bases
        record.locked |= base.locked
        record.has_key_type |= base.has_key_type
        if record.is_sequence is None:
            record.is_sequence = base.is_sequence
        record.self_contained |= base.self_contained
        record.holds_pointers |= base.holds_pointers
    indirect = {ancestor for base in direct for ancestor in base.ancestors}
    record.python_bases = [base for base in dict.fromkeys(direct) if base not in indirect]


def is_copy_or_move(function: Function, record: Record) -> bool:
    first = function.parameters[0].type if function.parameters else None
    return bool(
        function.kind == "constructor"
        and first
        and first.plain == record.type
        and all(each.default for each in function.parameters[1:])
    )


def _bring(record: Record, base: Record, name: str) -> None:
    """`using base::name`; with no name, its constructors."""
    if name:
        found = base.methods_named(name)
    else:
        found = [each for each in base.functions if each.kind == "constructor" and each.parameters]
        found = [each for each in found if not is_copy_or_move(each, base)]
    declared = {each.signature for each in record.functions}
    for function in found:
        copy = function.copy_into(record)
        if name:
            copy.qualified = function.qualified  # so that rules for the base's method hold here
        else:
            copy.keeps_gil &= record.quick_members
        if copy.signature not in declared:
            record.functions.append(copy)


def _flatten(record: Record, base: Record) -> None:
    """A base that is not bound, as a template's instance seldom is, lends its members."""
    hidden = {each.name for each in (*record.functions, *record.fields)}
    for function in base.functions:
        if function.kind != "constructor" and function.name not in hidden:
            copy = function.copy_into(record)
            for parameter in copy.parameters:
                parameter.type = _as_derived(parameter.type, base, record)
            record.functions.append(copy)
    for field in base.fields:
        if field.name not in hidden:
            qualified = f"{record.qualified}::{field.name}"
            record.fields.append(
                replace(field, parent=record, qualified=qualified, bit_offset=None)
            )


def _as_derived(of: Type, base: Record, record: Record) -> Type:
    if of.kind == "record":
        return replace(of, name=record.spelling) if of.name == base.spelling else of
    if of.kind in ("reference", "rvalue", "pointer"):
        return replace(of, args=(_as_derived(of.item, base, record),))
    return of

"""Results and fields whose length a rule gives, and arrays that the header gives none."""

from bindweed.emit import lengths
from bindweed.emit.output import Unbindable
from bindweed.emit.shim_arguments import Arguments
from bindweed.ir import Function, Library, Record, Type, Variable


def result(
    free: str | None,
    function: Function,
    arguments: Arguments,
    of: Type,
    value: str,
    length: str,
    is_owned: bool,
) -> tuple[str, str]:
    """Its caster, and the expression for its slot."""
    given = f"{value}, {lengths.product(length, arguments.count)}"
    made = f"bindweed::counted({given})"
    if is_owned:
        if not free:
            raise Unbindable("the preset says that its result is owned, but names no `free`")
        made = f"bindweed::counted({given}).freed_by<::{free}>()"
    return lengths.counted(of), made + ".as_text()" * function.text_result


def field(library: Library, variable: Variable, value: str) -> tuple[str, str]:
    of, record = variable.type, variable.parent
    is_flexible = of.kind == "array" and not of.size
    # An object that Python made, or copied, ends before a flexible member.
    may_be_bare = is_flexible and record and not _is_allocated_by_library(library, record)
    if not variable.length or not record:
        pointer = f"bindweed::Same<{of.decayed}>({value})"
        return str(
            of.decayed
        ), f"slots_[0].box->owned ? nullptr : {pointer}" if may_be_bare else pointer
    spellings = {each.name: each.spelling for each in record.fields}
    count = lengths.product(variable.length, lambda name: f"self_.{spellings[name]}")
    made = f"bindweed::counted(({of.decayed}){value}, {count})"
    if of.kind == "array":
        room = "slots_[0].box->owned ? 0 : SIZE_MAX" if may_be_bare else of.size or "SIZE_MAX"
        made += f".within({room}, slots_[0].box->readonly)"
    return lengths.counted(of), made


def _is_allocated_by_library(library: Library, record: Record) -> bool:
    return bool(record.free) or any(
        library.record(of) is record
        for each in library.all_functions()
        if each.owned or any(output.owned for output in each.outputs)
        for of in (each.result, *(output.type.item for output in each.outputs))
    )

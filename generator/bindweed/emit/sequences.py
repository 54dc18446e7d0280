"""Pointer and array parameters that also take a sequence, or a NumPy array of structs."""

import functools
from dataclasses import replace

from bindweed.emit.output import Unbindable, number_name
from bindweed.emit.python_types import PythonTypes
from bindweed.ir import Function, Library, Parameter, Record, Type

_HEADER = "<bindweed/casters/pointed_items.hpp>"
_NUMBERS = ("bool", "integer", "float", "enum")
_BUFFER = "_typeshed.ReadableBuffer"


def _item(library: Library, function: Function, parameter: Parameter) -> Type | None:
    """The type of each item, if the parameter takes a sequence."""
    of = parameter.type.decayed
    is_special = parameter.by_value or parameter.consumed or parameter.array or function.sharing
    is_array = parameter.type.kind == "array"
    if of.kind != "pointer" or is_special or (function.variable and is_array):
        return None
    item, record = of.item, library.record(of)
    is_read = item.const or parameter.readonly or is_array
    if item.kind == "pointer":
        return None if item.item.kind in ("function", "array", "mapped", "unsupported") else item
    if item.kind == "array":
        is_matrix = item.size and item.item.kind in _NUMBERS and _is_of_numbers(item)
        return item if is_matrix and (is_read or item.item.const) else None
    if item.kind == "mapped":
        return item if item.const and (parameter.length or is_array) and not of.is_stream else None
    if record and (record.free or "copy" not in record.traits):
        return None
    if record:  # one that is no plain data is seldom in an array, and its copy may not compile
        is_meant = "plain" in record.traits or parameter.length or is_array
        return item if is_meant and is_read and _holds_items(record) else None
    return item if is_read and _is_of_numbers(item) and not of.is_wide_text else None


def _holds_items(record: Record) -> bool:
    """A copy of a struct with a flexible member would be cut short."""
    return not any(each.kind == "array" and not each.size for each in record.data_types)


def _is_of_numbers(of: Type) -> bool:
    return _is_of_numbers(of.item) if of.kind == "array" else of.kind in _NUMBERS and of.size <= 8


def _has_own_caster(item: Type) -> bool:
    return item.kind not in ("array", "mapped")


def _struct_in(library: Library, function: Function, parameter: Parameter) -> Record | None:
    """The struct, if the parameter takes an array of its layout."""
    of = parameter.type.decayed
    is_special = parameter.by_value or parameter.consumed or function.variable
    record = library.record(of) if of.kind == "pointer" and not is_special else None
    return record if record and layout(library, record) else None


def annotation(types: PythonTypes, function: Function, parameter: Parameter) -> str:
    """Empty if it takes neither."""
    item = _item(types.library, function, parameter)
    struct = _struct_in(types.library, function, parameter)
    if not item and not struct:
        return ""
    of = parameter.type.decayed
    choices = [types.of(of).accepts if _has_own_caster(of.item) else "None"]
    choices += [_BUFFER] * bool(struct or (item and item.kind == "array"))
    if item:
        try:
            each = types.of(_loaded(item)).accepts
        except Unbindable:
            raise Unbindable(f"{of} has no Python form") from None
        choices.append(f"collections.abc.Sequence[{each}]")
    types.use_caster(_HEADER)
    return " | ".join(choices)


def _loaded(item: Type) -> Type:
    """Text for a `char **` is copied, so it need not be writable."""
    return replace(item, args=(replace(item.item, const=True),)) if item.points_to("char") else item


def caster(library: Library, function: Function, parameter: Parameter, plain: str) -> str:
    """`plain` is the caster of all else that it takes."""
    of, item = parameter.type.decayed, _item(library, function, parameter)
    if of.kind != "pointer":
        return plain
    declared = parameter.type.size if parameter.type.kind == "array" else 0
    if not _has_own_caster(of.item) and item:
        plain = f"bindweed::Bare<{of.item}, {0 if parameter.length else declared}>"
    if _struct_in(library, function, parameter):
        plain = f"bindweed::OrRecords<{of.item}>"
    if not item:
        return plain
    length = f", {declared}, {str(not parameter.length).lower()}" if declared else ""
    return f"bindweed::OrSequence<{plain}, {of.item}{length}>"


@functools.cache
def layout(library: Library, record: Record) -> list[tuple[str, int, str, int]]:
    """The name, offset, number type and count of each field, if all are numbers at any depth."""
    if "plain" not in record.traits or record.free or record.bases or record.has_private_data:
        return []
    found: list[tuple[str, int, str, int]] = []
    for field in record.fields:
        of, count = field.type, 1
        while of.kind == "array":
            of, count = of.item, count * of.size
        if field.bit_offset is None or field.bit_width or field.overlaid or not 0 < count < 4096:
            return []
        offset, inner = field.bit_offset // 8, library.record(of) if of.kind == "record" else None
        if inner and (parts := layout(library, inner)):
            for start in range(offset, offset + count * inner.size, inner.size):
                found += [(field.name, start + at, kind, many) for _, at, kind, many in parts]
        elif of.kind == "char" or _is_of_numbers(of):
            found.append(
                (field.name, offset, number_name(of.item if of.kind == "enum" else of), count)
            )
        else:
            return []
    return found if record.keyword == "struct" and len(found) <= 64 else []

"""Classes that wrap a shared C handle, with `get` and `reset`. No other pass knows of them."""

from dataclasses import replace

from bindweed.errors import BindweedError
from bindweed.ir import Function, Library, Record
from bindweed.passes.inheritance import is_copy_or_move
from bindweed.passes.rules import Matches


def find(matches: Matches) -> None:
    """Before inheritance, so that each instance of the template lends its members."""
    for rule, declarations in matches.items():
        for each in declarations if rule.handle else ():
            if isinstance(each, Record) and each.arguments:
                each.handle, each.covered = each.arguments[0], True


def mark(library: Library) -> None:
    """Mark the members that could make two objects free one C handle, and what they keep."""
    seen: set[Record] = set()
    for record in library.records.values():
        _inherit(library, record, seen)
        if not record.handle:
            continue
        if record.bound and not record.methods_named("get"):
            raise BindweedError(f"`handle` for {record.qualified}: it has no method `get`")
        for function in record.functions:
            _mark_sharing(record, function)
            _mark_stored(library, function)


def _inherit(library: Library, record: Record, seen: set[Record]) -> None:
    if record not in seen:
        seen.add(record)
        for base in filter(None, (library.records.get(each.name) for each in record.bases)):
            _inherit(library, base, seen)
            record.handle = record.handle or base.handle
            record.handle_root |= bool(base.handle) and not base.bound


def _mark_sharing(record: Record, function: Function) -> None:
    types = [replace(each.type, const=False) for each in function.parameters]
    takes_handle = types[:1] == [record.handle]
    has_weak_flag = [each.kind for each in types[1:]] == ["bool"]
    if function.kind == "constructor" and types and types[0].points_to("record"):
        function.parameters[0].not_null = True  # more likely a slip than an empty handle
    if is_copy_or_move(function, record):
        function.sharing = "copy"
    elif takes_handle and function.name == "reset":
        function.sharing = "reset"
    elif takes_handle and function.kind == "constructor":
        # Further down, a constructor that cannot borrow is taken to clone the handle.
        function.sharing = "adopt" if has_weak_flag or record.handle_root else ""


def _mark_stored(library: Library, function: Function) -> None:
    """A handle shares its owner, and the C library copies all but other handles."""
    for parameter in function.parameters:
        if function.sharing:
            parameter.stored = False
        elif function.kind == "constructor" and not any(map(library.record, parameter.type.walk())):
            parameter.stored = parameter.type.points_to("record")

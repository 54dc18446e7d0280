"""What a class could store a pointer to, going by the types of its members, private ones too."""

import functools
from dataclasses import dataclass, field

from bindweed.ir import Library, Record, Type

_BYTES = {"char", "signed char", "unsigned char"}


@dataclass
class Reach:
    anything: bool = False  # through a `void *`, or a member that the header does not show
    targets: set[str] = field(default_factory=set)
    in_containers: set[str] = field(default_factory=set)  # any number of pointers to these


def _target(of: Type) -> str:
    """The name of what a pointer, reference or view is of; "" for any other type."""
    if of.map and of.map.borrows and not of.map.is_stream:
        return "char" if of.map.is_text else "void"
    if of.kind not in ("pointer", "reference", "array") or of.item.kind == "function":
        return ""
    return "char" if of.item.name in _BYTES else of.item.name or "pointer"


@functools.cache
def _reach(library: Library, record: Record) -> Reach:
    reach = Reach(anything=bool(record.free))
    seen, queue = {record}, [record]
    while queue:
        for member in queue.pop().data_types:
            for part in member.walk():
                if part.kind != "array" and (target := _target(part)):
                    reach.targets.add(target)
                    if member.kind in ("mapped", "array"):
                        reach.in_containers.add(target)
                inner = library.records.get(part.name) if part.kind == "record" else None
                hidden = part.kind == "record" and not (inner and inner.complete)
                reach.anything |= hidden or part.kind in ("void", "unsupported")
                if row := part.map:
                    reach.anything |= bool(row.formerly) or (row.borrows and not row.is_text)
                if inner and inner not in seen:
                    seen.add(inner)
                    queue.append(inner)
    reach.anything |= not reach.targets  # then a rule has said that it holds pointers
    return reach


def _targets_in(library: Library, of: Type) -> set[str]:
    names = {_target(part) for part in of.walk()} - {""}
    records = filter(None, map(library.records.get, names))
    return names | {base.spelling for record in records for base in record.ancestors}


def may_point_to(library: Library, record: Record, of: Type) -> bool:
    reach, targets = _reach(library, record), _targets_in(library, of)
    has_members = any(map(library.records.get, targets))  # it may keep a pointer into the object
    into_object = has_members and bool(reach.targets - library.records.keys())
    return reach.anything or into_object or bool(targets & {*reach.targets, "void"})


def collects(library: Library, record: Record, of: Type) -> bool:
    """Whether it could point to many of these at once."""
    return bool(_targets_in(library, of) & _reach(library, record).in_containers)


def could_point_into(library: Library, holder: Type, converted: Type) -> bool:
    """Whether a value of the type `holder` could point to a string, container or number."""
    parts = list(converted.walk())
    inside = {"char" if each.is_text or each.name in _BYTES else each.name for each in parts}
    inside |= {each.name for each in parts} | {"void"}
    for part in holder.walk():
        record = library.records.get(part.name) if part.kind == "record" else None
        if record and (record.holds_pointers or record.free) and not record.self_contained:
            reach = _reach(library, record)
            if not record.handle and (reach.anything or reach.targets & inside):
                return True
        if _target(part) in inside - {""} or (part.map and part.map.is_callable):
            return True
    return False


def collects_text(library: Library, record: Record) -> bool:
    return "char" in _reach(library, record).in_containers

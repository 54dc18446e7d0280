"""What a class could store a pointer to, going by the types of its members, private ones too."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import or_

from bindweed.ir import Library, Record, Type
from bindweed.support import graphs

_BYTES = {"char", "signed char", "unsigned char"}


@dataclass(frozen=True)
class _Names:
    """A set of names as bits. In a chain of structs each reaches all the rest, and sets of strings
    would take time and memory that grow with the square of its length."""

    bits: int
    places: dict[str, int]  # of each name's bit, shared by all the sets of one library

    def __contains__(self, name: str) -> bool:
        return name in self.places and bool(self.bits >> self.places[name] & 1)

    def __and__(self, names: set[str]) -> set[str]:
        return set(filter(self.__contains__, names))


@dataclass(frozen=True)
class Reach:
    anything: bool  # through a `void *`, or a member that the header does not show
    non_classes: bool  # some target is no class
    targets: _Names
    in_containers: _Names  # any number of pointers to these


def _target(of: Type) -> str:
    """The name of what a pointer, reference or view is of; "" for any other type."""
    if of.map and of.map.borrows and not of.map.is_stream:
        return "char" if of.map.is_text else "void"
    if of.kind not in ("pointer", "reference", "array") or of.item.kind == "function":
        return ""
    return "char" if of.item.name in _BYTES else of.item.name or "pointer"


def _reach(library: Library, record: Record) -> Reach:
    reach = _reaches(library)[record]
    # With no target, a rule has said that it holds pointers.
    return replace(reach, anything=True) if record.free or not reach.targets.bits else reach


@functools.lru_cache(maxsize=1)
def _reaches(library: Library) -> dict[Record, Reach]:
    """Classes that lead to each other have one reach, which includes that of all they lead to."""
    inner = {each: list(_classes_in(library, each)) for each in library.records.values()}
    places: dict[str, int] = {}
    reaches: dict[Record, Reach] = {}
    for group in graphs.components(inner):
        parts = [_own_reach(library, each, places) for each in group]
        parts += [reaches[other] for each in group for other in inner[each] if other in reaches]
        reach = Reach(
            any(each.anything for each in parts),
            any(each.non_classes for each in parts),
            _Names(functools.reduce(or_, (each.targets.bits for each in parts)), places),
            _Names(functools.reduce(or_, (each.in_containers.bits for each in parts)), places),
        )
        reaches |= dict.fromkeys(group, reach)
    return reaches


def _classes_in(library: Library, record: Record) -> Iterator[Record]:
    parts = (part for member in record.data_types for part in member.walk())
    return filter(None, (library.records.get(each.name) for each in parts if each.kind == "record"))


def _own_reach(library: Library, record: Record, places: dict[str, int]) -> Reach:
    """Of its members alone, without looking into the classes among them."""
    anything, non_classes, targets, in_containers = False, False, 0, 0
    for member in record.data_types:
        for part in member.walk():
            if part.kind != "array" and (target := _target(part)):
                bit = 1 << places.setdefault(target, len(places))
                targets |= bit
                in_containers |= bit if member.kind in ("mapped", "array") else 0
                non_classes |= target not in library.records
            inner = library.records.get(part.name) if part.kind == "record" else None
            hidden = part.kind == "record" and not (inner and inner.complete)
            anything |= hidden or part.kind in ("void", "unsupported")
            if row := part.map:
                anything |= bool(row.formerly) or (row.borrows and not row.is_text)
    return Reach(anything, non_classes, _Names(targets, places), _Names(in_containers, places))


def _targets_in(library: Library, of: Type) -> set[str]:
    names = {_target(part) for part in of.walk()} - {""}
    records = filter(None, map(library.records.get, names))
    return names | {base.spelling for record in records for base in record.ancestors}


def may_point_to(library: Library, record: Record, of: Type) -> bool:
    reach, targets = _reach(library, record), _targets_in(library, of)
    has_members = any(map(library.records.get, targets))  # it may keep a pointer into the object
    into_object = has_members and reach.non_classes
    return reach.anything or into_object or "void" in targets or bool(reach.targets & targets)


def collects(library: Library, record: Record, of: Type) -> bool:
    """Whether it could point to many of these at once."""
    return bool(_reach(library, record).in_containers & _targets_in(library, of))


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

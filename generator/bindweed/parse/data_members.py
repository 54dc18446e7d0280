"""Note what a class is made of, private parts too: lifetimes and copying depend on it."""

from bindweed.ir import Library, Record, Type


def note_field(library: Library, record: Record, of: Type, public: bool) -> None:
    record.data_types.append(of)
    record.holds_pointers |= any(_refers_elsewhere(library, part) for part in of.walk())
    record.holds_unique |= any(_is_unique(library, part) for part in of.walk())
    record.has_private_data |= not public


def note_base(library: Library, record: Record, base: Type, public: bool) -> None:
    known = library.records.get(base.name)
    record.data_types.append(base)
    record.holds_pointers |= bool(known and known.holds_pointers)
    record.holds_unique |= _is_unique(library, base)
    record.has_private_data |= not public


def _is_unique(library: Library, of: Type) -> bool:
    inner = library.records.get(of.name)
    return bool((of.map and of.map.holder == "unique") or (inner and inner.holds_unique))


def _refers_elsewhere(library: Library, of: Type) -> bool:
    if of.kind == "record":
        inner = library.records.get(of.name)
        return not inner or inner.holds_pointers
    if of.map:
        return of.map.borrows or of.map.holder == "unique" or of.map.formerly == "record"
    is_iterator = of.kind == "unsupported" and ("iterator" in of.name or "reference" in of.name)
    return is_iterator or of.kind in ("pointer", "reference")

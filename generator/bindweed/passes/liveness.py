"""`live` holds at any depth: for the fields of the objects that a live field has by value."""

from collections.abc import Iterator

from bindweed.ir import Library, Record, Type


def spread(library: Library) -> None:
    queue = [each for record in library.records.values() for each in record.fields if each.live]
    while queue:
        for record in _held_in(library, queue.pop().type):
            for field in (each for holder in record.lineage for each in holder.fields):
                if field.live is None:
                    field.live = True
                    queue.append(field)


def _held_in(library: Library, of: Type) -> Iterator[Record]:
    if of.kind == "record" and (record := library.record(of)):
        yield record
    if of.kind in ("mapped", "array") and not of.callback:
        for each in of.args:
            yield from _held_in(library, each)

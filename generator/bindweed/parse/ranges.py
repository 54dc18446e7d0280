"""Find the classes that a range-based `for` could walk."""

from collections.abc import Iterator

from bindweed.ir import Library, Record


def find(library: Library) -> Iterator[tuple[Record, str]]:
    """Each with the expression for its first iterator, where {} stands for the object."""
    free = {
        each.parameters[0].type.plain.name: each.spelling
        for each in library.functions
        if each.name == "begin" and len(each.parameters) == 1
    }
    has_begin: dict[str, bool] = {}
    for name, record in sorted(library.records.items(), key=lambda pair: bool(pair[1].bases)):
        inherits = any(has_begin.get(base.name, True) for base in record.bases)
        has_begin[name] = inherits or any(each.name == "begin" for each in record.functions)
        if name in free:
            yield record, f"{free[name]}({{}})"
        elif has_begin[name] and record.complete and not record.covered:
            yield record, "{}.begin()"

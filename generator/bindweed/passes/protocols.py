"""Give a class `iter()` and `len()`, from its `begin()`, `end()` and `size()`."""

from dataclasses import replace

from bindweed.ir import (
    RESULT,
    SELF,
    Function,
    Library,
    Lifetime,
    Parameter,
    Record,
    Type,
    TypeMap,
    pointer_to,
    reference_to,
)

_HEADER = "<bindweed/casters/ranges.hpp>"
_WALK = TypeMap("bindweed::Walk", "object", "", _HEADER, is_template=False)
_STEP = TypeMap("bindweed::Step", "", "collections.abc.Iterator[{0}]", _HEADER)


def add(library: Library) -> None:
    free: dict[tuple[str, str], list[Function]] = {}
    for each in library.functions:
        if each.name in ("begin", "end") and len(each.parameters) == 1:
            free.setdefault((each.name, each.parameters[0].type.plain.name), []).append(each)
    for record in filter(lambda each: each.bound and not each.exception, library.records.values()):
        ends = [
            free.get((name, record.spelling)) or _callable(record, name)
            for name in ("begin", "end")
        ]
        is_range = all(ends) and all(map(_is_unruled, ends[0] + ends[1])) and bool(record.items)
        subscripts = [each for each in record.methods_named("operator[]") if each.bound]
        if is_range and not _counts_otherwise(record, subscripts):
            record.functions += _walkers(library, record, ends[0][0], ends[1][0])
        if (is_range or subscripts) and (size := _size(record)):
            record.functions.append(_length(record, size))


def is_indexable(record: Record, subscript: Function) -> bool:
    """Whether `size()` bounds its `operator[]`."""
    methods = (each for holder in record.lineage for each in holder.functions)
    sized = any(f.name == "size" and f.const and f.public and not f.parameters for f in methods)
    is_sequence = not record.has_key_type if record.is_sequence is None else record.is_sequence
    return sized and is_sequence and subscript.parameters[0].type.plain.kind == "integer"


def _callable(record: Record, name: str) -> list[Function]:
    found = record.methods_named(name)
    return [f for f in found if f.kind == "method" and f.public and not f.parameters]


def _is_unruled(function: Function) -> bool:
    """The walk would pass a rule by."""
    return not function.hooks and not function.skipped.startswith("the preset")


def _counts_otherwise(record: Record, subscripts: list[Function]) -> bool:
    """Python walks such a class through `[]`, and must go on seeing those items."""
    items = {each.plain for each in record.items.values()}
    indexed = {each.result.plain for each in subscripts if is_indexable(record, each)}
    return bool(indexed) and not indexed & items


def _size(record: Record) -> Function | None:
    found = [f for f in _callable(record, "size") if f.bound and f.result.plain.kind == "integer"]
    return next((f for f in found if f.python != "__len__" and not f.success), None)


def _length(record: Record, size: Function) -> Function:
    length = size.copy_into(record)
    length.python, length.before, length.after = "__len__", size.before, size.after
    length.operator, length.virtual, length.pure = "{0}.size()", False, False
    return length


def _walkers(library: Library, record: Record, begin: Function, end: Function) -> list[Function]:
    """One for a const object, and one for any other if its items can then be changed."""
    items = dict(record.items)
    if len(items) == 2 and not library.record(_as_given(items[False])):
        del items[False]
    ends = [
        f"{f.spelling}(all_)" if f.kind == "function" else f"all_.{f.name}()" for f in (begin, end)
    ]
    getters = ", ".join(f"[](auto &all_) {{{{ return {each}; }}}}" for each in ends)
    walkers = []
    for is_const, item in items.items():
        given = _as_given(item)
        walker = Function(
            kind="method",
            name="begin",
            qualified=f"{record.qualified}::begin",
            declared_as=begin.qualified,
            namespaces=record.namespaces,
            parent=record,
            python="__iter__",
            const=is_const,
            iterates=True,
            parameters=[Parameter("walk", reference_to(Type("mapped", _WALK.pattern, map=_WALK)))],
            result=Type("mapped", _STEP.pattern, (given,), map=_STEP),
            operator=f"{{1}}.next<{given}>({{0}}, {getters})",
        )
        if any(each.kind in ("record", "pointer") for each in given.walk()):
            walker.lifetimes.append(Lifetime("keeps", RESULT, SELF))
        walkers.append(walker)
    return walkers


def _as_given(item: Type) -> Type:
    of = item.plain
    if of.map and of.map.holder == "unique":
        return pointer_to(of.item)
    return replace(of, args=tuple(each.plain for each in of.args)) if of.name == "std::pair" else of

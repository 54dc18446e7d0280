"""Whether a struct has a field for an argument, at any depth. C code shows no more than that."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from bindweed.ir import Library, Record, Type
from bindweed.support.graphs import reachable

_BYTES = ("char", "signed char", "unsigned char")


def _key(of: Type) -> str:
    """The same for types that C code stores in one another, but for `const`."""
    if of.kind == "reference":
        of = replace(of, kind="pointer")
    if of.kind != "pointer":
        return str(of.plain)
    name = "char" if of.item.name in _BYTES else _key(of.item)
    return f"{'const ' * of.item.const}{name} *"


def _keys_for(given: Type) -> Iterator[str]:
    """Those of the fields that could take it."""
    given = given.decayed
    yield (key := _key(given))
    if given.kind == "reference":
        yield _key(given.item)
    if given.kind in ("pointer", "reference"):
        yield f"const {key}"
        if given.item.const and given.item.kind != "record":
            yield "const char *" if given.item.kind == "void" else "const void *"


class _Structs:
    """Each table goes from a key to the structs that have such a field themselves."""

    def __init__(self, library: Library) -> None:
        self.single: dict[str, set[str]] = defaultdict(set)
        self.in_array: dict[str, set[str]] = defaultdict(set)
        for record in library.records.values():
            for of in record.data_types:
                table = self.in_array if of.kind == "array" else self.single
                while of.kind == "array":
                    of = of.item
                table[_key(of)].add(record.spelling)
        self._embedders: dict[str, set[str]] = defaultdict(set)
        self._referrers: dict[str, set[str]] = defaultdict(set)
        for name in library.records:
            self._embedders[name] = self.single[name] | self.in_array[name]
            self._referrers[name] = self._embedders[name] | self.single[f"{name} *"]
        self._known: dict[tuple[str, bool, bool], set[str]] = {}

    def having(self, key: str, many: bool, through_pointers: bool) -> set[str]:
        if (key, many, through_pointers) not in self._known:
            edges = self._referrers if through_pointers else self._embedders
            edges[""] = self.in_array[key] | (set() if many else self.single[key])
            self._known[key, many, through_pointers] = reachable(edges, "")
        return self._known[key, many, through_pointers]


_structs = functools.cache(_Structs)


def has_room_for(library: Library, record: Record, given: Type, many: bool = False) -> bool:
    """With `many`, in an array. Linked structs all reach each other, so an object must be near."""
    is_buffer = not library.record(given)
    structs = _structs(library)
    return any(record.spelling in structs.having(key, many, is_buffer) for key in _keys_for(given))

"""Pair each pointer with the parameter that gives its length."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from bindweed.ir import Function, Library, Parameter, Type, factors
from bindweed.suggest.model import Suggestion, Topic, Value
from bindweed.suggest.verbs import RELEASING
from bindweed.suggest.words import (
    BYTES,
    COUNTS,
    LENGTHS,
    SIZES,
    has,
    is_plural,
    meanings,
    vocabulary,
    words,
)

_DATA = vocabulary("buf data src dst dict bytes blob array pixels content contents workspace")
_TEXT = vocabulary("str text sql xml json name path")
_CONTEXT = vocabulary("user userdata userptr payload ctx context arg opaque client cookie handle")
_DECORATION = vocabulary("p ptr z a max of the items elems elements memb chars")
_CONTAINERS = vocabulary("buf data start array list")
# The size of one of these says nothing of how many there are.
_UNITS = vocabulary("block chunk window elem element item page struct word sample type stride")
_ALLOCATING = vocabulary("realloc reallocate resize free dealloc deallocate mmap munmap")

_NOT_SURE = "Check that it is."


class Pair(NamedTuple):
    pointer: Parameter
    length: str
    why: str
    doubt: str


def suggest(library: Library, function: Function) -> Iterator[Suggestion]:
    pairing = _Pairing(library, function.name, function.parameters, function.inputs)
    by_name = {each.name: each for each in function.parameters}
    for pointer, length, why, doubt in pairing.pairs():
        keys: dict[str, Value] = {"buffers": {pointer.name: length}}
        if length in by_name and _may_be_terminated(pointer, by_name[length]):
            keys["terminated"] = [pointer.name]
            why += " -1 is let through, as for text it often means up to the zero."
        yield Suggestion(Topic.LENGTHS, function, keys, why, doubt, pointer.name)
    for pointer in pairing.pointers if not has(function.name, RELEASING) else ():
        if _is_byte(_item(pointer)) and _holds_data(pointer) and not _is_text(pointer):
            yield Suggestion(
                Topic.LENGTHS,
                function,
                {"skip": "the length of its buffer is not checked"},
                "Each takes a buffer, and no parameter seems to give its length.",
                "Skip it, unless every caller knows how much it uses.",
                pointer.name,
            )


def pairs_among(library: Library, owner: str, parts: list[Parameter]) -> Iterator[Pair]:
    """Among a callback's parameters or a struct's fields, where a length is never a pointer."""
    usable = [each for each in parts if each.type.kind != "pointer" or not _may_be_length(each)]
    return _Pairing(library, owner, parts, usable).pairs()


def is_writable_memory(parameter: Parameter) -> bool:
    of = parameter.type.decayed
    writable = of.kind == "pointer" and _is_byte(of.item) and not of.item.const
    return writable and _holds_data(parameter)


class _Pairing:
    """Takes pairs out of `pointers` and `lengths`, those with the best evidence first."""

    def __init__(
        self, library: Library, owner: str, parts: list[Parameter], usable: list[Parameter]
    ) -> None:
        self._owner = owner
        self._all_lengths = list(filter(_may_be_length, usable))
        taken = {name for each in parts if each.length for name in factors(each.length)}
        self.lengths = [each for each in self._all_lengths if each.name not in taken]
        pointers = (each for each in usable if _may_be_buffer(library, each))
        self.pointers = [each for each in pointers if each not in self._all_lengths]
        self._next = dict(itertools.pairwise(parts))
        self._named_pairs = sum(bool(each.length) for each in parts)

    def pairs(self) -> Iterator[Pair]:
        yield from self._products()
        for step in (
            self._same_name,
            self._plain_length,
            self._similar_name,
            self._last,
            self._any,
        ):
            for pointer in list(self.pointers):
                if found := step(pointer):
                    length, why, doubt = found
                    self.pointers.remove(pointer)
                    self.lengths = [each for each in self.lengths if each is not length]
                    why = why.format(pointer.name, length.name)
                    doubt = doubt or _doubt(self._owner, pointer, length)
                    yield Pair(pointer, length.name, why, doubt)

    def _products(self) -> Iterator[Pair]:
        """As in fread's `(buffer, size, nitems)`."""
        for pointer in [each for each in self.pointers if _is_byte(_item(each))]:
            size = self._next.get(pointer)
            count = self._next.get(size) if size else None
            both = [e for e in (size, count) if e and e in self.lengths and not _subject(e)]
            if [each.type.kind for each in both] == ["integer", "integer"]:
                size, count = both
                if has(size.name, SIZES) and has(count.name, COUNTS):
                    self.pointers.remove(pointer)
                    self.lengths = [each for each in self.lengths if each not in both]
                    why = f"{size.name} and {count.name} follow {pointer.name}, as in fread."
                    yield Pair(pointer, f"{size.name} * {count.name}", why, "")

    def _same_name(self, pointer: Parameter) -> tuple[Parameter, str, str] | None:
        """As in `src` and `srcSize`."""
        wanted = _subject(pointer)
        return self._named(pointer, [each for each in self.lengths if _subject(each) == wanted])

    def _similar_name(self, pointer: Parameter) -> tuple[Parameter, str, str] | None:
        """As in `dst` and `targetDstSize`, if that could mean no other pointer."""
        found = [
            each
            for each in self.lengths
            if _subject(each) & _subject(pointer)
            and (
                self._next.get(pointer) is each
                or sum(bool(_subject(each) & _subject(other)) for other in self.pointers) == 1
            )
        ]
        named = self._named(pointer, found)
        if named and not (_holds_data(pointer) or self._next.get(pointer) is named[0]):
            return named[0], "{1} may be the length of {0}.", _NOT_SURE
        return named

    def _named(
        self, pointer: Parameter, found: list[Parameter]
    ) -> tuple[Parameter, str, str] | None:
        if _item(pointer).kind == "void":  # `nbSamples` counts no bytes of `samples`
            found = [each for each in found if not _counts_things(each)]
        if not found or not _subject(pointer):
            return None
        limits = [each for each in found if has(each.name, vocabulary("capacity cap max"))]
        chosen = limits or found
        self._named_pairs += 1
        self.lengths = [each for each in self.lengths if each not in found]
        doubt = "Another parameter may be, instead." if chosen[1:] else ""
        return chosen[0], "{1} is named as the length of {0}.", doubt

    def _plain_length(self, pointer: Parameter) -> tuple[Parameter, str, str] | None:
        """As in `(data, len)`."""
        length = self._next.get(pointer)
        if length is None or length not in self.lengths or _subject(length):
            return None
        if _item(pointer).kind == "record" and not _is_many(pointer):
            return None
        if self._next.get(length) in self.lengths and not _subject(self._next[length]):
            return (
                length,
                "{1} and the next parameter follow {0}.",
                "Its length may be their product.",
            )
        if length.type.kind == "pointer" or not _reads_as_length(pointer, length):
            return length, "{1} may be the length of {0}.", _NOT_SURE
        return length, "{1} follows {0}, and is named as a length.", ""

    def _last(self, pointer: Parameter) -> tuple[Parameter, str, str] | None:
        """As in `(dst, dstCapacity, src, compressedSize)`, where nothing else is left."""
        data = list(filter(_holds_data, self.pointers))
        if data != [pointer] or len(self.lengths) != 1 or not _is_byte(_item(pointer)):
            return None
        [length] = self.lengths
        if length.type.kind == "pointer" or has(length.name, _UNITS | COUNTS):
            return None
        follows = self._next.get(pointer) is length and not _is_text(pointer)
        if follows or (self._named_pairs and _item(pointer).const):
            return length, "{1} is the only length that is left for {0}.", ""
        return None

    def _any(self, pointer: Parameter) -> tuple[Parameter, str, str] | None:
        following = self._next.get(pointer)
        is_data = _holds_data(pointer) or _is_many(pointer)
        is_read = _item(pointer).const and _item(pointer).kind != "record"
        if following and following.type.kind == "integer":
            is_unnamed = following.positional and pointer.positional
            if is_unnamed and str(following.type) == "unsigned long" and _is_read_data(pointer):
                return following, "{1} is a size_t that follows the data {0}.", ""
            is_length = following in self.lengths and (is_data or not _counts_things(following))
            if is_length or (is_read and is_unnamed):
                return following, "{1} may be the length of {0}.", _NOT_SURE
        shared = [e for e in self._all_lengths if not _subject(e) and e.type.kind == "integer"]
        if len(shared) == 1 and (is_data or (is_read and not _is_text(pointer))):
            return shared[0], "{1} may be the length of {0}.", _NOT_SURE
        return None


def _item(pointer: Parameter) -> Type:
    return pointer.type.decayed.item


def _is_byte(of: Type) -> bool:
    return of.kind in ("void", "char") or (of.kind == "integer" and of.size == 1)


def _is_text(pointer: Parameter) -> bool:
    return _item(pointer).kind == "char" and _item(pointer).const


def _is_read_data(pointer: Parameter) -> bool:
    return _item(pointer).kind == "void" and _item(pointer).const


def _holds_data(pointer: Parameter) -> bool:
    is_memory = _item(pointer).kind != "record" and not has(pointer.name, _CONTEXT)
    return is_memory and bool(meanings(pointer.name) & _DATA)


def _is_many(pointer: Parameter) -> bool:
    is_array = pointer.type.kind == "array" or has(pointer.name, vocabulary("array"))
    is_settings = has(pointer.name, vocabulary("opts options params settings prefs stats flags"))
    return is_array or (is_plural(pointer.name) and not is_settings and not _is_text(pointer))


def _may_be_buffer(library: Library, parameter: Parameter) -> bool:
    of = parameter.type.decayed
    if of.kind != "pointer" or parameter.length or parameter.array or parameter.type.size:
        return False
    if of.item.kind == "record":
        record = library.record(of)
        return bool(record and record.size and "plain" in record.traits and _is_many(parameter))
    if of.item.kind == "void" and not of.item.const and has(parameter.name, _CONTEXT):
        return False
    return of.item.kind in ("void", "char", "integer", "float", "bool", "enum")


def _may_be_length(parameter: Parameter) -> bool:
    of = parameter.type
    if of.kind == "pointer" and not of.item.const and of.item.size > 1:
        of = of.item
    return of.kind == "integer" and has(parameter.name, LENGTHS)


def _subject(parameter: Parameter) -> frozenset[str]:
    """What its name is about: `dict`, for both `dictBuffer` and `maxDictSize`."""
    found = meanings(parameter.name) - LENGTHS - _DECORATION
    if words(parameter.name)[-2:] == ("in", "bytes"):
        found -= meanings("in")
    return frozenset() if parameter.positional else (found - _CONTAINERS or found)


def _counts_things(length: Parameter) -> bool:
    return has(length.name, COUNTS) and not has(length.name, BYTES) and bool(_subject(length))


def _reads_as_length(pointer: Parameter, length: Parameter) -> bool:
    """`(path, size)` may make a file of that size, and `(value, n)` may get the nth value."""
    if has(length.name, BYTES | {"len", "length"}) and _is_byte(_item(pointer)):
        return not has(pointer.name, vocabulary("path file filename"))
    if _is_text(pointer):
        return _holds_data(pointer) or (has(length.name, SIZES) and "str" in meanings(pointer.name))
    return _item(pointer).const or _is_byte(_item(pointer)) or _is_many(pointer)


def _doubt(owner: str, pointer: Parameter, length: Parameter) -> str:
    item = _item(pointer)
    if not _is_byte(item) and has(length.name, SIZES | BYTES):
        return "Check that it counts items, and not bytes."
    if has(length.name, vocabulary("bit bits")) or has(length.name, _UNITS) != has(
        pointer.name, _UNITS
    ):
        return "Check what it counts."
    is_filled = length.type.kind == "pointer" and not item.const
    if is_filled and has(owner, vocabulary("get query")):
        return "Check that the call reads the length, and does not only write it."
    if item.kind == "void" and has(owner, _ALLOCATING):
        return "It may be the size of other memory."
    if item.kind == "void" and meanings(pointer.name) & _TEXT and not length.type.is_unsigned:
        return "Check that a negative length has no meaning."
    if _is_text(pointer) and has(length.name, vocabulary("max")):
        return "It may be only a limit, which shorter text need not reach."
    if _is_text(pointer) and _counts_things(length):
        return "Check what it counts."
    return ""


def _may_be_terminated(pointer: Parameter, length: Parameter) -> bool:
    if not _is_text(pointer) or length.type.kind != "integer":
        return False
    is_named_text = pointer.positional or bool(meanings(pointer.name) & _TEXT)
    return "-1" in (length.default or "") or (is_named_text and not length.type.is_unsigned)

"""Read a C or C++ name as English words."""

import functools
import re

SIZES = frozenset({"size", "sz", "capacity", "cap"})  # of wide items, in bytes or in items
BYTES = frozenset({"byte", "bytes", "cb"})
COUNTS = frozenset({"n", "num", "nb", "number", "count", "cnt"})
LENGTHS = SIZES | BYTES | COUNTS | {"len", "length"}

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
# Words that C runs together with another, as in `buflen`, `gzclose` and `nitems`.
_JOINED = re.compile(
    r"(\w+?)(len|length|size|count|buf|buffer|close|open|free|destroy|create|code)"
    r"|(n|num)(bytes?|items|elems?|elements|memb|chars)"
    r"|(dup)(handle)"
)
_WHOLE = re.compile(r"re(size|open|create)|(ac|dis)count|(dis|en)close|(en|de|op|uni|bar)code")
_SUFFIXES = frozenset({"out", "output", "result", "ptr"})
_SYNONYMS = {
    "source": "src", "input": "src", "in": "src",
    "destination": "dst", "dest": "dst", "output": "dst", "out": "dst",
    "dictionary": "dict", "buffer": "buf", "buff": "buf", "string": "str", "message": "msg",
}  # fmt: skip


@functools.cache
def words(name: str) -> tuple[str, ...]:
    """`("max", "buf", "len")` for `maxBuflen`."""
    found: list[str] = []
    for word in map(str.lower, _WORD.findall(name)):
        joined = not _WHOLE.fullmatch(word) and _JOINED.fullmatch(word)
        found += filter(None, joined.groups()) if joined else [word]
    return tuple(found)


def has(name: str, wanted: frozenset[str]) -> bool:
    return not wanted.isdisjoint(words(name))


@functools.cache
def meanings(name: str) -> frozenset[str]:
    """Its words, with one spelling for those that mean the same."""
    return frozenset(_SYNONYMS.get(word, word) for word in words(name))


def last_word(name: str) -> str:
    """Of those that say what it is: `values`, for `values_out`."""
    return next((each for each in reversed(words(name)) if each not in _SUFFIXES), "")


def is_plural(name: str) -> bool:
    last = last_word(name)
    return last.endswith("s") and not last.endswith(("ss", "us", "is"))


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())

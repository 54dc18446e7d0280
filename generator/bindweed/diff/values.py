"""Tell the values that are meant to move between releases from those that callers rely on."""

import re

from bindweed.diff.api_index import Member
from bindweed.support.dotted import last_name

_MARKER_WORDS = frozenset({"last", "end", "max", "count", "num", "total", "sentinel"})
# C enums often close with one of these, to fix their width.
_WIDTH_VALUES = frozenset(2**bits - 1 for bits in (15, 16, 31, 32))


def is_end_marker(member: Member) -> bool:
    """Whether it is named like one and stands last; `pooling_max` is only named like one."""
    values = [other.value for other in member.enum.members if other.value not in _WIDTH_VALUES]
    return bool(_words(member.path) & _MARKER_WORDS) and member.value >= max(values, default=0)


def is_version(path: str) -> bool:
    return "version" in _words(path)


def _words(path: str) -> set[str]:
    name = last_name(path)
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}

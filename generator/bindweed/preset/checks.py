"""Check a value from a TOML file or the command line. `place` is how a message names it."""

import difflib
import re
from collections.abc import Collection
from typing import Any, NamedTuple

from bindweed.errors import BindweedError


class Pattern(NamedTuple):
    regex: str
    description: str


def text(value: object, pattern: Pattern, place: str) -> str:
    if not isinstance(value, str) or not re.fullmatch(pattern.regex, value, re.ASCII):
        raise wrong(value, pattern.description, place)
    return value


def table(value: object, place: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    """A copy of the table. If `keys` are given, it may have no others."""
    if not isinstance(value, dict):
        raise wrong(value, "a table", place)
    for key in value:
        if keys is not None and key not in keys:
            [nearest] = difflib.get_close_matches(key, keys, n=1, cutoff=0)
            raise BindweedError(f"{place} has an unknown key {key!r}; did you mean {nearest!r}?")
    return dict(value)


def listed(value: object) -> list[Any]:
    """A single value stands for a list of one."""
    return value if isinstance(value, list) else [value]


def wrong(value: object, wanted: str, place: str) -> BindweedError:
    return BindweedError(f"{place} must be {wanted}, not {value!r}")

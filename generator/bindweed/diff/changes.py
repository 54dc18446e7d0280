"""The result of a comparison. Its field names are the keys of `bindweed diff --format json`."""

from dataclasses import dataclass
from typing import Literal

Action = Literal["removed", "changed", "added"]


@dataclass(frozen=True)
class Change:
    name: str  # as Python spells it, package included
    action: Action
    what: str  # a kind of declaration ("class"), or the part that changed ("default")
    breaking: bool
    old: str | None = None
    new: str | None = None


@dataclass(frozen=True)
class Difference:
    package: str
    old_version: str | None
    new_version: str | None
    changes: tuple[Change, ...]  # breaking ones first

    @property
    def breaking(self) -> bool:
        return any(change.breaking for change in self.changes)

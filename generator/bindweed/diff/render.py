"""Write a difference as Markdown for a pull request, or as JSON."""

import dataclasses
import json
import re

from bindweed.diff.changes import Change, Difference
from bindweed.support.dotted import last_name, parent

_JSON_FORMAT = 1


def as_json(difference: Difference) -> str:
    document = {"format": _JSON_FORMAT, "breaking": difference.breaking}
    return json.dumps(document | dataclasses.asdict(difference), indent=1) + "\n"


def as_markdown(difference: Difference) -> str:
    title = f"# API changes in {_code(difference.package)}"
    if difference.old_version and difference.new_version:
        title += f", {_code(difference.old_version)} → {_code(difference.new_version)}"
    breaks = sum(change.breaking for change in difference.changes)
    summary = f"{breaks} breaking, {len(difference.changes) - breaks} compatible."
    blocks = [title, summary if difference.changes else "No changes."]

    sections: dict[str, list[Change]] = {}
    for change in difference.changes:
        heading = f"{'Breaking' if change.breaking else 'Compatible'}: {change.action}"
        sections.setdefault(heading, []).append(change)
    for heading, changes in sections.items():
        blocks += [f"## {heading}", "\n".join(map(_item, _grouped(changes)))]
    return "\n\n".join(blocks) + "\n"


def _grouped(changes: list[Change]) -> list[list[Change]]:
    """One new enumerator can renumber hundreds, so those of one enum share an item."""
    groups: dict[object, list[Change]] = {}
    for change in changes:
        key = parent(change.name) if change.what == "enumerator" else change
        groups.setdefault(key, []).append(change)
    return list(groups.values())


def _item(group: list[Change]) -> str:
    first = group[0]
    if len(group) == 1:
        return f"- {_code(first.name)}: {first.what}{_values(first)}"
    members = (_code(last_name(change.name)) + _values(change) for change in group)
    return f"- {_code(parent(first.name))}: {len(group)} enumerators: {', '.join(members)}"


def _values(change: Change) -> str:
    values = [_code(value) for value in (change.old, change.new) if value is not None]
    if change.what == "signature":
        return f"\n  - was {values[0]}\n  - now {values[1]}"
    return f" {' → '.join(values)}" if values else ""


def _code(text: str) -> str:
    """A code span that nothing in `text` can end, nor use to drive a terminal."""
    text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence, padding = "`" * (longest + 1), " " if longest else ""
    return f"{fence}{padding}{text}{padding}{fence}"

"""Find the fields that read wrongly without a rule: pointers with a length, and containers."""

from collections.abc import Iterator

from bindweed.ir import Library, Parameter, Record
from bindweed.suggest import buffers
from bindweed.suggest.model import Suggestion, Topic, Value


def suggest(library: Library) -> Iterator[Suggestion]:
    for record in library.records.values():
        if record.bound and not record.exception and not record.module.startswith("_"):
            yield from _lengths(library, record)
            yield from _containers(record)


def _lengths(library: Library, record: Record) -> Iterator[Suggestion]:
    if record.keyword == "union" or record.template:
        return
    fields = [each for each in record.fields if each.bound and not each.overlaid]
    parts = [Parameter(each.name, each.type, length=each.length) for each in fields]
    for pair in buffers.pairs_among(library, record.name, parts):
        # Fields that merely stand in one struct are much weaker evidence than parameters are.
        if not pair.doubt:
            keys: dict[str, Value] = {"buffers": {pair.pointer.name: pair.length}}
            is_text = pair.pointer.type.points_to("char")
            doubt = "Check that 0 does not mean up to the zero byte." if is_text else ""
            yield Suggestion(Topic.LENGTHS, record, keys, pair.why, doubt)


def _containers(record: Record) -> Iterator[Suggestion]:
    for each in record.fields:
        if each.bound and each.is_container and each.live is None and not each.type.const:
            why = "Each is a container field. With the rule, a change to it is written back."
            yield Suggestion(Topic.COPIES, each, {"live": True}, why)

"""The rules that a library's names and types suggest, for `bindweed init` and for REPORT.md."""

from bindweed.ir import Library
from bindweed.suggest import buffers, callbacks, fields, lending, outputs, ownership, statuses
from bindweed.suggest.left_out import rule_that_binds
from bindweed.suggest.model import Suggestion, Topic, open_to_rules
from bindweed.suggest.rules import DraftRule, merge

__all__ = ["DraftRule", "Suggestion", "Topic", "merge", "rule_that_binds", "suggestions"]


def suggestions(library: Library) -> list[Suggestion]:
    """For what is bound, once the emitter has run. What a rule already says is not repeated."""
    functions = list(filter(open_to_rules, library.all_functions()))
    lengths = [each for function in functions for each in buffers.suggest(library, function)]
    returned = outputs.suggest(library, functions, lengths)
    return [
        *lengths,
        *fields.suggest(library),
        *callbacks.suggest(library),
        *ownership.suggest(library, functions, lengths, returned),
        *lending.suggest(library, functions),
        *returned,
        *statuses.suggest(library, functions, returned),
    ]

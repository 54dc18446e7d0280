"""The steps from what the headers declare to what Python gets. Each fills in part of the IR."""

from bindweed.ir import Library
from bindweed.passes import (
    callbacks,
    constructors,
    flags,
    gil,
    handles,
    implied,
    inheritance,
    lifetimes,
    liveness,
    mapped_classes,
    messages,
    naming,
    operators,
    outputs,
    overloads,
    protocols,
    statuses,
    unbound_bases,
    virtuals,
)
from bindweed.passes.rules import Matches, Rules
from bindweed.preset import Preset


def run(library: Library, preset: Preset) -> Matches:
    """Returns what each rule matched."""
    rules = Rules(library, preset.rules)
    rules.apply_to_types()
    handles.find(rules.matches)
    implied.settle(library)
    inheritance.resolve(library)
    unbound_bases.substitute(library)
    constructors.add_implicit(library)
    virtuals.collect(library)
    handles.mark(library)
    naming.number_unnamed_parameters(library)
    rules.apply_to_members()
    rules.require_all_matched()
    implied.protect_ruled_members(library)
    mapped_classes.leave_out_members(library)
    flags.infer(library)
    liveness.spread(library)
    callbacks.spread_terms(library)
    outputs.infer(library)
    operators.translate(library)
    statuses.mark(library)
    messages.resolve(library)
    lifetimes.infer(library)
    protocols.add(library)
    naming.assign(library, preset)
    overloads.prune(library)
    gil.decide(library)
    return rules.matches

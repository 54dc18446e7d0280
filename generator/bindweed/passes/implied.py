"""Instances that are bound only because the headers use them must not undo what a preset says."""

from bindweed.ir import Declaration, Function, Library


def settle(library: Library) -> None:
    """Before inheritance: one that cannot be instantiated, or that a rule has taken over."""
    for record in library.records.values():
        if record.implied and (not record.size or record.handle):
            record.covered = True
        record.implied &= not record.covered and not record.free


def protect_ruled_members(library: Library) -> None:
    """Rules name an unbound base's members in each derived class, so it must offer no way round."""
    for record in library.records.values():
        lent: list[Declaration] = [*record.functions, *record.fields]
        ruled = {each.name for each in lent if _is_ruled(each)}
        for base in (each for each in record.ancestors if each.implied):
            for member in (*base.functions, *base.fields):
                if member.name in ruled and not member.skipped:
                    member.skipped = f"the preset has a rule for it in {record.qualified}"


def _is_ruled(each: Declaration) -> bool:
    is_guarded = isinstance(each, Function) and (each.hooks or each.decorators)
    return bool(is_guarded) or each.skipped.startswith("the preset")

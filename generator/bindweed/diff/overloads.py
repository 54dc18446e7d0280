"""Compare the overloads of one callable: does each call that worked still do the same?"""

from collections.abc import Iterator
from difflib import SequenceMatcher

from bindweed.api import Function, Parameter, Signature
from bindweed.diff.annotations import Types
from bindweed.diff.changes import Change
from bindweed.docs.signatures import with_slash


def compare_overloads(name: str, old: Function, new: Function, types: Types) -> Iterator[Change]:
    unclaimed = list(new.signatures)
    lost = []
    for before in old.signatures:
        successors = [after for after in new.signatures if _serves(before, after, types)]
        if not successors:
            lost.append(before)
            continue
        successor = max(
            successors, key=lambda after: (_same(before, after, types), _likeness(before, after))
        )
        if successor in unclaimed:
            unclaimed.remove(successor)
        if not _same(before, successor, types):
            yield Change(name, "changed", "signature", False, _show(before), _show(successor))

    # Which new overload replaces a lost one only decides how the break is shown.
    pairs = [(before, after) for before in lost for after in unclaimed]
    for before, after in sorted(pairs, key=lambda pair: -_likeness(*pair)):
        if before in lost and after in unclaimed:
            lost.remove(before)
            unclaimed.remove(after)
            yield from _breaks(name, before, after, types)
    for before in lost:
        yield Change(name, "removed", "overload", True, old=_show(before))
    for after in unclaimed:
        yield Change(name, "added", "overload", False, new=_show(after))


def _serves(old: Signature, new: Signature, types: Types) -> bool:
    return _takes_calls(old, new, types) and not _changed_defaults(old, new)


def _takes_calls(old: Signature, new: Signature, types: Types) -> bool:
    count = len(old.parameters)
    return (
        len(new.parameters) >= count
        and all(_takes(*pair, types) for pair in zip(old.parameters, new.parameters, strict=False))
        and all(extra.default is not None for extra in new.parameters[count:])
        and (old.returns == "None" or types.narrowed(old.returns, new.returns))
        and not _outputs_moved(old, new)
    )


def _takes(old: Parameter, new: Parameter, types: Types) -> bool:
    keyword_kept = old.positional_only or (old.name == new.name and not new.positional_only)
    was_untyped = old.annotation == "object"  # which never said that any value would do
    return keyword_kept and (was_untyped or types.widened(old.annotation, new.annotation))


def _outputs_moved(old: Signature, new: Signature) -> bool:
    return old.outputs != new.outputs and set(old.outputs) == set(new.outputs)


def _changed_defaults(old: Signature, new: Signature) -> list[tuple[Parameter, Parameter]]:
    return [
        (before, after)
        for before, after in zip(old.parameters, new.parameters, strict=False)
        if before.default is not None and _spelling(before) != _spelling(after)
    ]


def _spelling(parameter: Parameter) -> str | None:
    default = parameter.default
    if default is None or '"' in default or "'" in default:
        return default
    return "".join(default.split())


def _same(old: Signature, new: Signature, types: Types) -> bool:
    return (
        len(old.parameters) == len(new.parameters)
        and types.same(old.returns, new.returns)
        and all(
            before.positional_only == after.positional_only
            and _spelling(before) == _spelling(after)
            and types.same(before.annotation, after.annotation)
            for before, after in zip(old.parameters, new.parameters, strict=True)
        )
    )


def _breaks(name: str, old: Signature, new: Signature, types: Types) -> Iterator[Change]:
    if _takes_calls(old, new, types):
        for before, after in _changed_defaults(old, new):
            yield Change(name, "changed", "default", True, _parameter(before), _parameter(after))
    elif _outputs_moved(old, new):
        yield Change(
            name, "changed", "outputs", True, ", ".join(old.outputs), ", ".join(new.outputs)
        )
    else:
        yield Change(name, "changed", "signature", True, _show(old), _show(new))


def _likeness(old: Signature, new: Signature) -> float:
    before, after = (
        [word for parameter in side.parameters for word in (parameter.name, parameter.annotation)]
        for side in (old, new)
    )
    return SequenceMatcher(None, before, after).ratio()


def _parameter(parameter: Parameter) -> str:
    default = "" if parameter.default is None else f" = {parameter.default}"
    return f"{parameter.name}: {parameter.annotation}{default}"


def _show(signature: Signature) -> str:
    parts = with_slash(signature.parameters, [_parameter(each) for each in signature.parameters])
    return f"({', '.join(parts)}) -> {signature.returns}".replace("collections.abc.", "")

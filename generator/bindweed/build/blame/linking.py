"""Find the shim functions that need a symbol which no library has."""

import re
from collections import defaultdict
from pathlib import Path

from bindweed.build.incremental import Compiled
from bindweed.emit import Output
from bindweed.errors import BindweedError
from bindweed.platform import binaries
from bindweed.support.graphs import reachable

MISSING = " is declared, but missing from the library"


def not_linking(
    missing: set[str], shim: Compiled, others: list[Path], emitted: Output
) -> dict[str, str]:
    """Follow the relocations back from each missing symbol to the shim functions that need it."""
    users: dict[str, set[str]] = defaultdict(set)
    _add_users(users, shim.objects[-1:])
    stale = {binaries.section_of(each) for each in shim.superseded}
    for sections in users.values():
        sections.difference_update(sections & stale)
    _add_users(users, shim.objects[:-1])
    # A symbol that the shim does not use is the preset's own fault.
    in_shim = {each for each in missing if users.get(each)}
    _add_users(users, others if missing & binaries.undefined_symbols(others) else [])
    hooks = {hook for function in emitted.functions.values() for hook in function.hooks}
    hooked = {symbol for symbol, function in emitted.functions.items() if function.hooks}
    names = binaries.demangled(sorted(missing))
    functions = {
        place: each for each in emitted.functions for place in (each, binaries.section_of(each))
    }
    failed: dict[str, str] = {}
    for symbol, name in zip(sorted(missing), names, strict=True):
        reached = reachable(users, symbol)
        needing = {functions[each] for each in reached & functions.keys()}
        plain = re.sub(r"\[abi:\w+\]", "", name.partition("(")[0])
        if not needing or plain in hooks or (needing & hooked and symbol not in in_shim):
            raise BindweedError(f"cannot link: no library has {name}")
        failed |= dict.fromkeys(needing, plain + MISSING)
    return failed


def _add_users(users: dict[str, set[str]], objects: list[Path]) -> None:
    for used, user in binaries.uses(objects) if objects else ():
        users[used].add(user)

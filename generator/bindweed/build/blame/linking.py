"""Find the shim functions that need a symbol which no library has."""

import re
from collections import defaultdict
from pathlib import Path

from bindweed.build.incremental import Compiled
from bindweed.emit import Output
from bindweed.errors import BindweedError
from bindweed.support.graphs import reachable
from bindweed.support.programs import output_of

MISSING = " is declared, but missing from the library"


def not_linking(
    missing: set[str], shim: Compiled, others: list[Path], emitted: Output
) -> dict[str, str]:
    """Follow the relocations back from each missing symbol to the shim functions that need it."""
    users: dict[str, set[str]] = defaultdict(set)
    _add_users(users, shim.objects[-1:])
    stale = {f".text.{each}" for each in shim.superseded}
    for sections in users.values():
        sections.difference_update(sections & stale)
    _add_users(users, shim.objects[:-1])
    # A symbol that the shim does not use is the preset's own fault.
    in_shim = {each for each in missing if users.get(each)}
    _add_users(users, others if missing & undefined_in(others) else [])
    hooks = {hook for function in emitted.functions.values() for hook in function.hooks}
    hooked = {symbol for symbol, function in emitted.functions.items() if function.hooks}
    names = output_of(["c++filt", *sorted(missing)], "cannot name symbols").splitlines()
    failed: dict[str, str] = {}
    for symbol, name in zip(sorted(missing), names, strict=True):
        reached = reachable(users, symbol)
        needing = {each.removeprefix(".text.") for each in reached} & emitted.functions.keys()
        plain = re.sub(r"\[abi:\w+\]", "", name.partition("(")[0])
        if not needing or plain in hooks or (needing & hooked and symbol not in in_shim):
            raise BindweedError(f"cannot link: no library has {name}")
        failed |= dict.fromkeys(needing, plain + MISSING)
    return failed


def undefined_in(objects: list[Path]) -> set[str]:
    return set(output_of(["nm", "--undefined-only", *objects], "cannot read the objects").split())


def _add_users(users: dict[str, set[str]], objects: list[Path]) -> None:
    """A symbol is used by the sections that refer to it, and a section by its symbols."""
    if not objects:
        return
    failure = "cannot read the compiled shim"
    for line in output_of(["objdump", "-t", *objects], failure).splitlines():
        left, _, right = line.partition("\t")
        if right and "*UND*" not in left:
            users[left.split()[-1]].add(right.split()[-1])
    section = ""
    for line in output_of(["objdump", "-r", *objects], failure).splitlines():
        if line.startswith("RELOCATION RECORDS"):
            section = line[line.index("[") + 1 : -2]
        elif " R_" in line and section != ".eh_frame" and not section.startswith(".debug"):
            symbol = re.sub(r"[-+]0x\w+$", "", line.split()[-1])
            users[symbol].add(section)

"""Find the shim functions that need a symbol which no library has."""

import re
from collections import defaultdict
from pathlib import Path

from bindweed.emit import Output
from bindweed.errors import BindweedError
from bindweed.support.graphs import reachable
from bindweed.support.programs import output_of


def not_linking(missing: set[str], objects: list[Path], emitted: Output) -> dict[str, str]:
    """Follow the relocations back from each missing symbol to the shim functions that need it."""
    users = _users_by_section(objects)
    hooks = {hook for function in emitted.functions.values() for hook in function.hooks}
    in_shim = _users_by_section(objects[:1]).keys()  # the others are the preset's own faults
    hooked = {symbol for symbol, function in emitted.functions.items() if function.hooks}
    names = output_of(["c++filt", *sorted(missing)], "cannot name symbols").splitlines()
    failed: dict[str, str] = {}
    for symbol, name in zip(sorted(missing), names, strict=True):
        reached = reachable(users, symbol)
        needing = {each.removeprefix(".text.") for each in reached} & emitted.functions.keys()
        plain = re.sub(r"\[abi:\w+\]", "", name.partition("(")[0])
        if not needing or plain in hooks or (needing & hooked and symbol not in in_shim):
            raise BindweedError(f"cannot link: no library has {name}")
        failed |= dict.fromkeys(needing, f"{plain} is declared, but missing from the library")
    return failed


def _users_by_section(objects: list[Path]) -> dict[str, set[str]]:
    """For each section or undefined symbol, the sections that refer to it."""
    failure = "cannot read the compiled shim"
    sections = {}
    for line in output_of(["objdump", "-t", *objects], failure).splitlines():
        left, _, right = line.partition("\t")
        if right and "*UND*" not in left:
            sections[right.split()[-1]] = left.split()[-1]
    users: dict[str, set[str]] = defaultdict(set)
    section = ""
    for line in output_of(["objdump", "-r", *objects], failure).splitlines():
        if line.startswith("RELOCATION RECORDS"):
            section = line[line.index("[") + 1 : -2]
        elif " R_" in line and section != ".eh_frame" and not section.startswith(".debug"):
            symbol = re.sub(r"[-+]0x\w+$", "", line.split()[-1])
            users[sections.get(symbol, symbol)].add(section)
    return users

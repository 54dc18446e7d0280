"""Trace a failed compile or link to the shim functions at fault, so that they alone are lost."""

import bisect
import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from bindweed import toolchain
from bindweed.errors import BindweedError
from bindweed.plan import Plan
from bindweed.programs import output_of

# The compiler's own words differ between its versions, and the report must not.
_REFUSED = "the C++ compiler refuses the code that would call it"
_PIECE = re.compile(r"^(?:bindweed::word|struct) (bw_\w+).*?^}[^\n]*\n", re.MULTILINE | re.DOTALL)


def not_compiling(
    error: toolchain.CompileError, shim: Path, flags: Sequence[str], plan: Plan
) -> dict[str, str]:
    text = shim.read_text(encoding="utf-8")
    culprits = _named_in(error.output, shim, text) or _by_halving(text, flags, plan)
    if not culprits or any(plan.functions[c].hooks for c in culprits if c in plan.functions):
        raise error  # a fault of the headers or of the preset's own C++
    return dict.fromkeys(culprits, _REFUSED)


def _named_in(output: str, shim: Path, text: str) -> list[str]:
    """The pieces that an error is in, or that a failed template was required from."""
    offsets = [0, *(found.end() for found in re.finditer("\n", text))]
    pieces = list(_PIECE.finditer(text))
    starts = [each.start() for each in pieces]
    culprits, suspect = [], None
    for line in output.splitlines():
        if place := re.match(rf"{re.escape(str(shim))}:(\d+):\d+: +(?!note)", line):
            index = bisect.bisect(starts, offsets[int(place[1]) - 1])
            suspect = pieces[index - 1][1] if index else None
        if ": error: " in line and suspect:
            culprits.append(suspect)
    return culprits


def _by_halving(text: str, flags: Sequence[str], plan: Plan) -> list[str]:
    """An error in an implicit member, such as a copy constructor, names no line of the shim."""

    def compiles(symbols: Sequence[str]) -> bool:
        left_out = plan.functions.keys() - symbols
        with tempfile.NamedTemporaryFile("w", suffix=".cpp", encoding="utf-8") as trial:
            trial.write(_PIECE.sub(lambda piece: "" if piece[1] in left_out else piece[0], text))
            trial.flush()
            try:
                toolchain.run(["-fsyntax-only", "-w", *flags, trial.name], "compile")
            except toolchain.CompileError:
                return False
        return True

    def failing(symbols: Sequence[str]) -> list[str]:
        if compiles(symbols):
            return []
        middle = len(symbols) // 2
        return failing(symbols[:middle]) + failing(symbols[middle:]) if middle else list(symbols)

    return failing(list(plan.functions)) if compiles([]) else []


def not_linking(missing: set[str], objects: list[Path], plan: Plan) -> dict[str, str]:
    """Follow the relocations back from each missing symbol to the shim functions that need it."""
    users = _users_by_section(objects)
    hooks = {hook for function in plan.functions.values() for hook in function.hooks}
    in_shim = _users_by_section(objects[:1]).keys()  # the others are the preset's own faults
    hooked = {symbol for symbol, function in plan.functions.items() if function.hooks}
    names = output_of(["c++filt", *sorted(missing)], "cannot name symbols").splitlines()
    failed: dict[str, str] = {}
    for symbol, name in zip(sorted(missing), names, strict=True):
        reached: set[str] = set()
        queue = [symbol]
        while queue:
            new = users[queue.pop()] - reached
            reached |= new
            queue += new
        needing = {each.removeprefix(".text.") for each in reached} & plan.functions.keys()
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

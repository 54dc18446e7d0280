"""Find the shim functions that the compiler refuses."""

import bisect
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bindweed.emit import Plan
from bindweed.support import toolchain

# The compiler's own words differ between its versions, and the report must not.
_REFUSED = "the C++ compiler refuses the code that would call it"
# A piece is one function, or one subclass that overrides virtual methods.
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

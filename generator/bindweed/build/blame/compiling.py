"""Find the shim functions that the compiler refuses."""

import bisect
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bindweed.build.incremental import Refused
from bindweed.emit import Output
from bindweed.errors import BindweedError
from bindweed.support import toolchain

_REFUSED = "the C++ compiler refuses the code that would call it"
_NO_CASTER = "bindweed has no caster"
# A piece is one function, or one subclass that overrides virtual methods.
_PIECE = re.compile(r"^(?:void \*|struct )(bw_\w+).*?^}[^\n]*\n", re.MULTILINE | re.DOTALL)
_ERROR = re.compile(r": (?:fatal )?error: (.*)")
_FOLDERS = re.compile(r"""(?<=[\s'"(<])/[^\s'":][^'":]*/""")


def not_compiling(
    refused: Refused, flags: Sequence[str], emitted: Output, strict: bool
) -> dict[str, str]:
    """Returns why, by symbol. With `strict`, that is an error."""
    error, text = refused.error, refused.text
    _require_casters(error.output)
    culprits = _named_in(error.output, refused.file, text) or _by_halving(text, flags, emitted)
    if not culprits or any(emitted.functions[c].hooks for c in culprits if c in emitted.functions):
        raise error  # a fault of the headers or of the preset's own C++
    if strict:
        lines = [f"{symbol}: {message}" for symbol, message in culprits.items()]
        raise BindweedError("\n".join(["the C++ compiler refuses generated code:", *lines]))
    return {symbol: f"{_REFUSED}: {message}" for symbol, message in culprits.items()}


def _require_casters(output: str) -> None:
    """A missing caster is a fault of bindweed or of the preset, and never of the library."""
    lines = output.splitlines()
    for number, line in enumerate(lines):
        if _NO_CASTER in line and _ERROR.search(line):
            which = [each for each in lines[:number] if "In instantiation of" in each][-1:]
            raise BindweedError("\n".join(["cannot compile the shim:", *which, line]))


def _first_message(output: str) -> str:
    """Without folders, as it goes into a report that is committed."""
    found = _ERROR.search(output)
    return _FOLDERS.sub("", found[1]) if found else "no message"


def _named_in(output: str, shim: Path, text: str) -> dict[str, str]:
    """The pieces that an error is in, or that a failed template was required from."""
    offsets = [0, *(found.end() for found in re.finditer("\n", text))]
    pieces = list(_PIECE.finditer(text))
    starts = [each.start() for each in pieces]
    culprits: dict[str, str] = {}
    suspect = None
    for line in output.splitlines():
        if place := re.match(rf"{re.escape(str(shim))}:(\d+):\d+: +(?!note)", line):
            index = bisect.bisect(starts, offsets[int(place[1]) - 1])
            suspect = pieces[index - 1][1] if index else None
        if ": error: " in line and suspect:
            culprits.setdefault(suspect, _first_message(line))
    return culprits


def _by_halving(text: str, flags: Sequence[str], emitted: Output) -> dict[str, str]:
    """An error in an implicit member, such as a copy constructor, names no line of the shim."""

    def refusal(symbols: Sequence[str]) -> str | None:
        left_out = emitted.functions.keys() - symbols
        with tempfile.NamedTemporaryFile("w", suffix=".cpp", encoding="utf-8") as trial:
            trial.write(_PIECE.sub(lambda piece: "" if piece[1] in left_out else piece[0], text))
            trial.flush()
            try:
                toolchain.run(["-fsyntax-only", "-w", *flags, trial.name], "compile")
            except toolchain.CompileError as error:
                return _first_message(error.output)
        return None

    def failing(symbols: Sequence[str]) -> dict[str, str]:
        message, middle = refusal(symbols), len(symbols) // 2
        if message is None:
            return {}
        if not middle:
            return dict.fromkeys(symbols, message)
        return failing(symbols[:middle]) | failing(symbols[middle:])

    return failing(list(emitted.functions)) if refusal([]) is None else {}

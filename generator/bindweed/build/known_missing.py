"""Remember which functions the library lacks, so that a later run need not link to find out."""

import json
import re

from bindweed.build.blame.linking import MISSING
from bindweed.emit import Output
from bindweed.preset import Preset
from bindweed.preset.inputs import Inputs
from bindweed.support import cache, toolchain
from bindweed.support.file_states import states


class KnownMissing:
    """Make it once `inputs` has the headers and the libraries, as it holds only for those."""

    def __init__(self, preset: Preset, inputs: Inputs) -> None:
        request = inputs.flags, inputs.std, inputs.language, list(inputs.headers)
        key = toolchain.digest(request, states(sorted(inputs.read | inputs.tried)))
        self._file = cache.folder("missing") / f"{key}.json"
        self._applies = not preset.natives  # whose sources may come to define one

    def among(self, emitted: Output) -> dict[str, str]:
        """Why, by symbol, for each function that has not changed since it failed to link."""
        known = json.loads((self._applies and cache.load(self._file)) or b"{}")
        texts = {symbol: _text(emitted, symbol) for symbol in known.keys() & emitted.functions}
        return {each: known[each][1] for each in sorted(texts) if known[each][0] == texts[each]}

    def record(self, emitted: Output, failed: dict[str, str]) -> None:
        """Only what a function calls by name: another rule may change what it needs indirectly."""
        known = {}
        for symbol in failed.keys() & emitted.functions:
            name, is_missing, _ = failed[symbol].partition(MISSING)
            text = _text(emitted, symbol)
            if is_missing and name.rpartition("::")[2] in re.findall(r"\w+", text):
                known[symbol] = text, failed[symbol]
        if known and self._applies:
            cache.store(self._file, json.dumps(known).encode())


def _text(emitted: Output, symbol: str) -> str:
    return "; ".join(map(str, emitted.functions[symbol].statements))

"""The sample cases of each workaround, by the path of its file under presets/onednn/workarounds."""

import re
from pathlib import Path

from packaging.specifiers import SpecifierSet

from . import arithmetic, graph, layouts, long_sums, post_ops, quantization, recurrent

_FOLDER = Path(__file__).parents[3] / "presets" / "onednn" / "workarounds"

SAMPLES = {
    name: sample
    for module in (layouts, post_ops, quantization, arithmetic, long_sums, recurrent, graph)
    for name, sample in module.SAMPLES.items()
}


def stated_releases():
    """For each workaround, the releases of oneDNN that its file says have the fault."""
    texts = {file: file.read_text() for file in sorted(_FOLDER.rglob("*.cpp"))}
    return {
        str(file.relative_to(_FOLDER).with_suffix("")): SpecifierSet(stated[1])
        for file, text in texts.items()
        if (stated := re.search("^// Releases: (.+)", text, re.MULTILINE))
    }

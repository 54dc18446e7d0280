"""Draft a preset from headers, for `bindweed init`."""

import itertools
import os
from pathlib import Path

from bindweed import parse, passes, suggest
from bindweed.build import libraries, pkg_config
from bindweed.emit import Emitter
from bindweed.errors import BindweedError
from bindweed.generate import package_folder
from bindweed.ir import Library
from bindweed.preset import Preset, inputs
from bindweed.suggest.rules import toml

_INTRODUCTION = """\
# Drafted by `bindweed init` from names and types. A rule that is commented out may be wrong: check
# it in the library's documentation first. The package's REPORT.md lists what is still unchecked."""
_OPTIONS = ("pkg_config", "libraries", "include_dirs", "library_dirs", "defines", "language", "std")


def draft(preset: Preset) -> str:
    """The text of `preset` with rules added. It works from any folder."""
    package_folder(preset, Path())
    settings, preset = _settings(preset), pkg_config.applied(preset)
    for name in preset.libraries:
        libraries.find(name, list(map(Path, preset.library_dirs)))
    library = parse.read(inputs.locate(preset, None), preset).library
    passes.run(library, preset)
    Emitter(library, preset, "bindweed_runtime", {})  # it leaves out what has no Python form
    text = "\n".join([_INTRODUCTION, *settings, "", *_rules(library), ""])
    try:
        text.encode()
    except UnicodeEncodeError:
        raise BindweedError("a preset is UTF-8, and one of these paths is not") from None
    return text


def _settings(preset: Preset) -> list[str]:
    nearby = [(each.name, each.folder / each.name) for each in preset.headers]
    values = {
        "format": 1,
        "package": preset.package,
        "headers": [os.path.abspath(path) if path.is_file() else name for name, path in nearby],
    }
    values |= {key: getattr(preset, key) for key in _OPTIONS}
    return [f"{key} = {toml(value)}" for key, value in values.items() if value]


def _rules(library: Library) -> list[str]:
    rules = suggest.merge(library, suggest.suggestions(library))
    lines: list[str] = []
    for topic, group in itertools.groupby(rules, lambda each: each.topic):
        lines += ["", f"    # --- {topic.name.capitalize()} ---"]
        lines += [f"    {line}" for rule in group for line in rule.lines()]
    return ["rule = [", *lines[1:], "]"]

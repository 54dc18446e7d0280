"""Links from names in the headers' comments to the library's own site: a preset's `doc_links`."""

import json
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path

FILE = "_build/doc_links.json"


def dumps(templates: Mapping[str, str], version: str | None) -> str:
    filled = dict(templates)
    for part, number in zip(
        ["{major}", "{minor}", "{patch}"], (version or "").split("."), strict=False
    ):
        filled = {glob: url.replace(part, number) for glob, url in filled.items()}
    return json.dumps(filled) + "\n"


class OutsideLinks:
    def __init__(self, package: Path) -> None:
        file = package / FILE
        self._templates: dict[str, str] = json.loads(file.read_bytes()) if file.exists() else {}

    def address(self, name: str) -> str | None:
        """By the first glob that fits."""
        fitting = (url for glob, url in self._templates.items() if fnmatchcase(name, glob))
        url = next(fitting, None) if name.isidentifier() else None
        return url and url.replace("{name}", name)

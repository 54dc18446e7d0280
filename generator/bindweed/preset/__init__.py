"""A preset: what a library's headers cannot say about how to bind it."""

import dataclasses

from bindweed.errors import BindweedError
from bindweed.preset.model import Entry, Header, Native, OwnType, Preset, Renamed, Rule
from bindweed.preset.reading import check, load

__all__ = [
    "Header",
    "Native",
    "OwnType",
    "Preset",
    "Renamed",
    "Rule",
    "check",
    "for_version",
    "load",
]


def for_version(preset: Preset, version: tuple[int, ...] | None) -> Preset:
    """The preset without the tables that are for other releases of the library."""
    from packaging.specifiers import SpecifierSet

    def applies(entry: Entry) -> bool:
        if entry.versions and version is None:
            raise BindweedError(f"{entry.origin}: `versions` needs the preset's `version_macros`")
        return all(".".join(map(str, version or ())) in SpecifierSet(v) for v in entry.versions)

    return dataclasses.replace(
        preset,
        rules=list(filter(applies, preset.rules)),
        natives=list(filter(applies, preset.natives)),
        types=list(filter(applies, preset.types)),
        pythons=list(filter(applies, preset.pythons)),
        exports=list(filter(applies, preset.exports)),
        aliases=list(filter(applies, preset.aliases)),
    )

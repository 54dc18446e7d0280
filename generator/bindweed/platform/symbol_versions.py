"""Let a library take libstdc++'s newer symbols by name alone.

A package brings these symbols in its own copy of libstdc++. But auditwheel takes every version
that a library asks for as a demand on the system, and would give the wheel too new a tag.
"""

import io
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

_NEWEST_OF_MANYLINUX_2_28 = {"GLIBCXX": (3, 4, 24), "CXXABI": (1, 3, 11)}
_VERSION = re.compile(r"(GLIBCXX|CXXABI)_([\d.]+)")
_UNVERSIONED = 1
_ENTRY = "<IHHI"  # the start of an Elf64_Vernaux: hash, flags, index and name


def drop_newer(library: Path) -> None:
    content = bytearray(library.read_bytes())
    elf: Any = ELFFile(io.BytesIO(content))
    needs = dict(_needs(elf))
    newer = {offset: entry for offset, entry in needs.items() if _is_newer(entry.name)}
    older = [e for at, e in needs.items() if at not in newer and _VERSION.fullmatch(e.name)]
    if not (newer and older):
        return
    for offset, entry in newer.items():
        # An entry cannot go without moving the others, so it repeats an older one.
        fields = older[0]["vna_hash"], 0, entry["vna_other"], older[0]["vna_name"]
        struct.pack_into(_ENTRY, content, offset, *fields)
    dropped = {entry["vna_other"] for entry in newer.values()}
    table = elf.get_section_by_name(".gnu.version")
    for number, (index,) in enumerate(struct.iter_unpack("<H", table.data())):
        if index in dropped:
            struct.pack_into("<H", content, table["sh_offset"] + 2 * number, _UNVERSIONED)
    library.write_bytes(content)


def _needs(elf: Any) -> Iterator[tuple[int, Any]]:
    """Each version that it asks for, with the entry's offset in the file."""
    section = elf.get_section_by_name(".gnu.version_r")
    start = section["sh_offset"] if section else 0
    for file, entries in section.iter_versions() if section else ():
        offset = start + file["vn_aux"]
        for entry in entries:
            yield offset, entry
            offset += entry["vna_next"]
        start += file["vn_next"]


def _is_newer(version: str) -> bool:
    found = _VERSION.fullmatch(version)
    return bool(
        found and tuple(map(int, found[2].split("."))) > _NEWEST_OF_MANYLINUX_2_28[found[1]]
    )

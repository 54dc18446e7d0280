"""Copies of shared libraries that can be loaded beside any other copy of the same libraries."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from bindweed.platform import binaries, linking
from bindweed.support import cache, publish
from bindweed.support.file_states import states

INDEX = "names.json"

# Raise this when the copies change, so that old ones are not taken from the cache.
_RECIPE = 3


def prepare(libraries: Sequence[Path]) -> tuple[Path, list[str]]:
    """Return a cached folder of copies, and the names that `libraries` have in it.

    The copies are stripped, and include whatever the libraries need from their own folders.
    """
    stamps = libraries, states(each for file in libraries for each in with_all_it_needs(file))
    key = hashlib.sha256(ascii((_RECIPE, stamps)).encode()).hexdigest()[:16]
    target = cache.folder("bundles") / key
    with publish.locked(target):
        if not cache.is_whole(target):
            with cache.staged(target) as folder:
                copied: dict[Path, str] = {}
                names = [_copy(file, folder, copied) for file in libraries]
                (folder / INDEX).write_text(json.dumps(names))
    return target, json.loads((target / INDEX).read_text())


def with_all_it_needs(library: Path) -> list[Path]:
    """The library, and those in its folder that it needs at any remove."""
    files = [library]
    for file in files:  # grows as it is walked
        files += [needed for needed in _needed_beside(file) if needed not in files]
    return files


def _copy(library: Path, folder: Path, copied: dict[Path, str]) -> str:
    original = library.resolve()
    if original in copied:
        return copied[original]
    name = copied[original] = _private_name(library)
    copy = folder / name
    binaries.copy_stripped(original, copy)
    needs = _needed_beside(library)
    has_own_runtime = library.with_name(linking.CXX_RUNTIME) in needs
    if has_own_runtime:
        from bindweed.platform import symbol_versions  # slow to load, and seldom needed

        symbol_versions.drop_newer(copy)
    binaries.rename(copy, {needed.name: _copy(needed, folder, copied) for needed in needs})
    if has_own_runtime:
        # Two libstdc++ that both run share some of their locale data, and streams then crash.
        # With the system's first in line, ours gives only the symbols that the system's lacks.
        binaries.need_first(copy, linking.CXX_RUNTIME)
    return name


def _needed_beside(library: Path) -> list[Path]:
    """A process must have one unwinder, and every system has it."""
    names = binaries.needed_by(library)
    files = (library.parent / name for name in names if name != linking.UNWINDER)
    return [file for file in files if file.exists()]


def _private_name(library: Path) -> str:
    """`libx.so.1` becomes `libx-1a2b3c4d.so.1`, after its content and that of all it needs."""
    soname = Path(binaries.soname_of(library) or library.name).name
    # Under its public name, it is shared with PyTorch and others: one thread pool a process.
    if soname in linking.OPENMP_RUNTIMES:
        return soname
    digest = hashlib.sha256()
    for file in with_all_it_needs(library):
        digest.update(file.read_bytes())
    return linking.marked(soname, digest.hexdigest()[:8])

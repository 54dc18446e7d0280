"""Fetch the library that a preset's `[source]` table names, as a prefix in the user's cache.

A prefix has `include/`, `lib/` and `licenses/`, wherever its files came from.
"""

import hashlib
import shutil
from collections.abc import Mapping
from pathlib import Path

from bindweed import platform
from bindweed.sources.table import Archives, CondaPackage, Source, is_version
from bindweed.support import cache, progress, publish

__all__ = ["fetch", "move_pin"]

# Raise this when a prefix's layout changes, so that old ones are not taken from the cache.
_LAYOUT = 1
_CHECKSUM_FILE = "sha256"


def fetch(table: Mapping[str, object], release: str | None, origin: Path) -> Path:
    """Return the prefix of `release`, or of the pin. `origin` is the file that gave `table`."""
    source = Source.read(table, origin)
    return _fetch(source, _select(source, release))


def move_pin(origin: Path, release: str) -> None:
    """Make `release` the pin in the TOML file `origin`, which changes in no other way."""
    import tomlkit

    document = tomlkit.parse(origin.read_bytes().decode("utf-8-sig"))
    source = Source.read(document.unwrap().get("source", {}), origin)
    wanted = _select(source, release)
    prefix = _fetch(source, wanted)
    table = document["source"]
    assert isinstance(table, dict)
    table["version"] = wanted.version
    if isinstance(wanted, CondaPackage):
        checksum = (prefix / _CHECKSUM_FILE).read_text()
        if platform.CONDA_PLATFORM == platform.USUAL_CONDA_PLATFORM:
            table["sha256"] = checksum
        else:
            table["sha256"] = tomlkit.inline_table().add(platform.CONDA_PLATFORM, checksum)
    else:
        table.pop("sha256", None)  # archives carry their own checksums
    publish.write(origin, tomlkit.dumps(document).encode())


def _select(source: Source, release: str | None) -> CondaPackage | Archives:
    wanted = source.select(release)
    if isinstance(wanted, CondaPackage) and not is_version(wanted.version):
        from bindweed.sources import conda

        raise source.unknown(wanted.version, conda.versions(wanted))
    return wanted


def _fetch(source: Source, wanted: CondaPackage | Archives) -> Path:
    key = hashlib.sha256(ascii((_LAYOUT, wanted.identity)).encode()).hexdigest()[:12]
    if platform.CONDA_PLATFORM != platform.USUAL_CONDA_PLATFORM:  # machines may share a cache
        key += f"-{platform.CONDA_PLATFORM}"
    prefix = cache.folder("sources") / f"{wanted.name}-{wanted.version}-{key}"
    if not _holds(prefix, wanted):
        with publish.locked(prefix):
            if not _holds(prefix, wanted):
                _download(source, wanted, prefix)
    return prefix


def _holds(prefix: Path, wanted: CondaPackage | Archives) -> bool:
    if not cache.is_whole(prefix):
        return False
    if isinstance(wanted, CondaPackage) and wanted.sha256:
        return (prefix / _CHECKSUM_FILE).read_text() == wanted.sha256
    return True


def _download(source: Source, wanted: CondaPackage | Archives, prefix: Path) -> None:
    from bindweed.sources import archives, conda  # most runs find the prefix in the cache

    progress.say(f"fetching {wanted.name} {wanted.version}")
    with cache.staged(prefix) as folder:
        scratch = folder / "scratch"
        for part in (scratch, folder / "include", folder / "lib", folder / "licenses"):
            part.mkdir()
        if isinstance(wanted, CondaPackage):
            (folder / _CHECKSUM_FILE).write_text(conda.install(source, wanted, scratch, folder))
        else:
            archives.install(wanted, source.origin, scratch, folder)
        shutil.rmtree(scratch)

"""Make a prefix from wheels or Debian packages, fetched by the machine's own pip or apt."""

import hashlib
import shutil
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

from bindweed import platform
from bindweed.errors import BindweedError
from bindweed.platform.programs import output_of
from bindweed.sources.table import OWN_BUILD_ADVICE, Archives

# With its lists and cache in the working folder and no hooks, apt needs no root.
_APT_CONFIG = """\
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
Acquire::Languages "none";
"""


def install(release: Archives, origin: Path, scratch: Path, prefix: Path) -> None:
    """Download and check the archives, and move the parts that the preset names to `prefix`."""
    try:
        _install(release, origin, scratch, prefix)
    except BindweedError as error:
        if platform.CONDA_PLATFORM == platform.USUAL_CONDA_PLATFORM:
            raise
        raise BindweedError(
            f"{error}\nThis is {platform.CONDA_PLATFORM}, and {origin} may name the archives of "
            f"another platform. {OWN_BUILD_ADVICE}"
        ) from None


def _install(release: Archives, origin: Path, scratch: Path, prefix: Path) -> None:
    unpacked = scratch / "unpacked"
    unpacked.mkdir()
    command = _pip() if release.registry == "pypi" else _apt(scratch)
    for number, (package, expected) in enumerate(release.checksums.items()):
        folder = scratch / str(number)
        folder.mkdir()
        output_of([*command, package], f"cannot download {package}", cwd=folder)
        (archive,) = folder.iterdir()
        with archive.open("rb") as file:
            actual = hashlib.file_digest(file, "sha256").hexdigest()
        if actual != expected:
            raise BindweedError(
                f"wrong checksum for {archive.name}: {origin} expects {expected}, got {actual}"
            )
        _unpack(archive, unpacked)
    for part, globs in release.parts.items():
        for glob in globs:
            matches = sorted(unpacked.glob(glob))
            if not matches:
                raise BindweedError(
                    f"{origin}: {glob!r} matches nothing in release {release.version}"
                )
            for path in matches:
                shutil.move(path, prefix / part / path.name)


def _pip() -> list[str]:
    return [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"]


def _apt(scratch: Path) -> list[str]:
    (scratch / "lists" / "partial").mkdir(parents=True)
    (scratch / "apt.conf").write_text(_APT_CONFIG)
    apt = ["apt-get", "-c", str(scratch / "apt.conf")]
    apt += ["-o", f"Dir::State::Lists={scratch / 'lists'}", "-o", f"Dir::Cache={scratch}"]
    # One broken source among the machine's fails the update; the download is the judge.
    with suppress(BindweedError):
        output_of([*apt, "update"], "cannot read Debian's package lists")
    return [*apt, "download"]


def _unpack(archive: Path, into: Path) -> None:
    if archive.suffix == ".deb":
        output_of(["dpkg-deb", "--extract", archive, into], f"cannot unpack {archive.name}")
    else:
        with zipfile.ZipFile(archive) as wheel:
            wheel.extractall(into)

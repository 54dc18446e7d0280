"""A preset's `[source]` table, checked. docs/install.md describes its keys."""

import re
from pathlib import Path
from typing import NamedTuple

from bindweed import platform
from bindweed.errors import BindweedError
from bindweed.preset import checks
from bindweed.preset.checks import Pattern

OWN_BUILD_ADVICE = "To use a build of your own, name its folder with --root."

_KEYS = ("conda", "version", "build", "sha256", "channel", "releases")
_PARTS = ("include", "lib", "licenses")
_REGISTRIES = ("pypi", "debian")

# These texts become arguments of pip and apt, conda match specs and folder names.
_NAME = r"[A-Za-z0-9_][\w.+-]*"
_VERSION = r"[0-9][\w.+]*"
_PATTERNS = {
    "conda": Pattern(_NAME, "a package name"),
    "version": Pattern(_VERSION, 'a version in quotes, such as "1.2.3"'),
    "build": Pattern(r"[\w.+*]+", 'a build string, which may hold "*"'),
    "sha256": Pattern(r"[0-9a-f]{64}", "a SHA-256 checksum of 64 lower-case hex digits"),
    "channel": Pattern(r".+", "a channel's name or URL"),
    "pypi": Pattern(rf"{_NAME}=={_VERSION}", '"NAME==VERSION"'),
    "debian": Pattern(rf"{_NAME}=[0-9][\w.+:~-]*", '"NAME=VERSION"'),
    "glob": Pattern(r"(?!/|(.*/)?\.\.(/|$)).+", "a pattern of paths inside the archives"),
}


class CondaPackage(NamedTuple):
    """A release that a conda channel has, with the libraries that it depends on."""

    name: str
    version: str
    build: str
    channel: str
    sha256: str | None

    @property
    def identity(self) -> object:
        return (self.channel, self.build)


class Archives(NamedTuple):
    """A release that is put together from wheels or Debian packages."""

    version: str
    registry: str
    checksums: dict[str, str]
    parts: dict[str, list[str]]

    @property
    def name(self) -> str:
        return next(iter(self.checksums)).partition("=")[0]

    @property
    def identity(self) -> object:
        return tuple(self)


class Source(NamedTuple):
    """Where each release of a library comes from, and which one is pinned."""

    origin: Path
    version: str
    conda: CondaPackage | None
    releases: list[Archives]

    @staticmethod
    def read(table: object, origin: Path) -> "Source":
        place = f"{origin}: source"
        keys = checks.table(table, place, _KEYS)
        listed = checks.table(keys.pop("releases", {}), f"{place}.releases")
        checksums = _checksums(keys.pop("sha256", {}), f"{place}.sha256")
        texts = {key: _text(value, key, f"{place}.{key}") for key, value in keys.items()}
        if "version" not in texts:
            raise BindweedError(f"{place} needs a version")
        if "conda" not in texts and not listed:
            raise BindweedError(f"{place} needs a conda package or a releases table")
        conda = None
        if "conda" in texts:
            build, channel = texts.get("build", "*"), texts.get("channel", "conda-forge")
            checksum = checksums.get(platform.CONDA_PLATFORM)
            conda = CondaPackage(texts["conda"], texts["version"], build, channel, checksum)
        releases = [
            _archives(version, entry, f'{place}.releases."{version}"')
            for version, entry in listed.items()
        ]
        return Source(origin, texts["version"], conda, releases)

    def select(self, release: str | None) -> CondaPackage | Archives:
        """Say where `release` comes from; the pin, if it is None."""
        version = self.version if release is None else release
        for archives in self.releases:
            if _same(archives.version, version):
                return archives
        if self.conda is None:
            raise self.unknown(version, [])
        if _same(version, self.version):
            return self.conda
        return self.conda._replace(version=version, sha256=None)

    def unknown(self, version: str, in_channel: list[str]) -> BindweedError:
        """The error for a release that does not exist."""
        versions = {*in_channel, *(archives.version for archives in self.releases)}
        ordered = sorted(versions, key=lambda text: [int(n) for n in re.findall(r"\d+", text)])
        name = self.conda.name if self.conda else f"the library of {self.origin}"
        if platform.CONDA_PLATFORM != platform.USUAL_CONDA_PLATFORM:
            # Most archives in a preset are for the usual platform, so they would mislead here.
            available = ", ".join(each for each in ordered if each in in_channel) or "none"
            return BindweedError(
                f"there is no release {version!r} of {name} for {platform.CONDA_PLATFORM}; "
                f"available: {available}. {OWN_BUILD_ADVICE}"
            )
        return BindweedError(
            f"there is no release {version!r} of {name}; available: {', '.join(ordered) or 'none'}"
        )


def _checksums(value: object, place: str) -> dict[str, str]:
    """By conda's name of the platform."""
    if not isinstance(value, dict):
        return {platform.USUAL_CONDA_PLATFORM: _text(value, "sha256", place)}
    return {key: _text(each, "sha256", f"{place}.{key}") for key, each in value.items()}


def is_version(text: str) -> bool:
    return bool(re.fullmatch(_VERSION, text, re.ASCII))


def _same(first: str, second: str) -> bool:
    """Whether two versions differ in nothing but trailing zeros, as 3.2 and 3.2.0 do."""
    return re.sub(r"(\.0)+$", "", first) == re.sub(r"(\.0)+$", "", second)


def _archives(version: str, entry: object, place: str) -> Archives:
    _text(version, "version", place)
    keys = checks.table(entry, place, (*_REGISTRIES, *_PARTS))
    registries = [name for name in _REGISTRIES if keys.get(name)]
    if len(registries) != 1:
        raise BindweedError(f"{place} needs packages under either pypi or debian")
    registry = registries[0]
    inner = f"{place}.{registry}"
    checksums = {
        _text(package, registry, inner): _text(checksum, "sha256", f'{inner}."{package}"')
        for package, checksum in checks.table(keys[registry], inner).items()
    }
    parts = {}
    for part in _PARTS:
        globs = checks.listed(keys.get(part, []))
        parts[part] = [_text(glob, "glob", f"{place}.{part}") for glob in globs]
    return Archives(version, registry, checksums, parts)


def _text(value: object, holds: str, place: str) -> str:
    return checks.text(value, _PATTERNS[holds], place)

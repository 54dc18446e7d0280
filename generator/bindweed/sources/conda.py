"""Make a prefix from conda packages. No conda is needed, and no package's script is run."""

import json
import shutil
from pathlib import Path
from typing import Any

from bindweed import platform
from bindweed.errors import BindweedError
from bindweed.sources import rattler_python
from bindweed.sources.table import CondaPackage, Source
from bindweed.support import cache


def versions(package: CondaPackage) -> list[str]:
    """List the versions of `package` that its channel has."""
    return list(_ask(package, None)["versions"])


def install(source: Source, package: CondaPackage, scratch: Path, prefix: Path) -> str:
    """Fill `prefix` with `package` and its dependencies, and return its checksum."""
    answer = _ask(package, scratch)
    if not answer["checksums"]:
        raise source.unknown(package.version, answer["versions"])
    if answer["unpacked"] is None:
        raise BindweedError(
            f"wrong checksum for {package.name} {package.version}: {source.origin} expects "
            f"{package.sha256}, but {package.channel} has {', '.join(answer['checksums'])}"
        )
    for unpacked in sorted(scratch.iterdir()):
        _merge(unpacked / "include", prefix / "include")
        _merge(unpacked / "lib", prefix / "lib")
        for licenses in ("info/licenses", "share/licenses"):
            _merge(unpacked / licenses, prefix / "licenses" / unpacked.name)
    return str(answer["unpacked"])


def _merge(folder: Path, into: Path) -> None:
    if folder.is_dir():
        shutil.copytree(folder, into, symlinks=True, dirs_exist_ok=True)


def _ask(package: CondaPackage, scratch: Path | None) -> Any:
    request = package._asdict() | {
        "platform": platform.CONDA_PLATFORM,
        "index_cache": str(cache.folder("conda-index")),
        "scratch": scratch and str(scratch),
    }
    child = Path(__file__).with_name("conda_child.py")
    failure = f"cannot download {package.name} from {package.channel}"
    return json.loads(rattler_python.run(child, json.dumps(request), failure=failure))

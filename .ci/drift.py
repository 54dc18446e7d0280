"""Fail unless a committed package equals a fresh generation. Usage: drift.py PRESET PACKAGE_DIR"""

import difflib
import sys
import tempfile
from pathlib import Path

from bindweed.errors import BindweedError
from bindweed.generate import generate

_SHOWN_LINES = 20
# As in .gitignore. git is not asked, since a source archive is no repository.
_PRODUCTS = ("__pycache__", "_libs", "_extras", "_build", "_docs.py", "_link.py", "*.pyi", "*.so")


def _sources(package: Path) -> dict[Path, bytes]:
    files = (file.relative_to(package) for file in package.rglob("*") if file.is_file())
    return {
        name: (package / name).read_bytes()
        for name in files
        if not any(Path(part).match(glob) for part in name.parts for glob in _PRODUCTS)
    }


def differences(committed: Path, fresh: Path) -> list[str]:
    """Describe each source file in which two packages differ."""
    old, new = _sources(committed), _sources(fresh)
    found = [f"{committed / name} is missing" for name in sorted(new.keys() - old.keys())]
    found += [f"{committed / name} is not generated" for name in sorted(old.keys() - new.keys())]
    for name in sorted(old.keys() & new.keys()):
        if old[name] != new[name]:
            before, after = (side[name].decode(errors="replace").split("\n") for side in (old, new))
            lines = list(difflib.unified_diff(before, after, lineterm=""))[2:_SHOWN_LINES]
            found.append("\n".join([f"{committed / name} differs:", *lines]))
    return found


def main(preset: str, committed: str) -> str | None:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            fresh = generate(Path(preset), Path(scratch), strict=True)
        except BindweedError as error:
            return f"bindweed: {error}"
        found = differences(Path(committed), fresh)
    if found:
        return "\n".join([*found, f"{committed} is stale: run `make generate` and commit it"])
    print(f"{committed} equals a fresh generation")
    return None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

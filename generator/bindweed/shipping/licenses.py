"""Put the licence of all that a wheel holds into its metadata."""

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bindweed.platform.programs import output_of

_DEBIAN_DOCS = Path("/usr/share/doc")
# Debian's copyright files refer to these, and do not repeat them.
_COMMON_LICENSE = re.compile(rb"/usr/share/common-licenses/[\w.+-]*\w")


def add(wheel: Path, named: Sequence[Path] = ()) -> list[str]:
    """Rewrite the wheel. Returns its libraries, if one has no known licence and none is `named`."""
    tool: list[str | Path] = [sys.executable, "-P", "-m", "wheel"]
    with tempfile.TemporaryDirectory() as scratch:
        output_of([*tool, "unpack", "--dest", scratch, wheel], f"cannot unpack {wheel.name}")
        (tree,) = Path(scratch).iterdir()
        (info,) = tree.glob("*.dist-info")
        packages = _system_packages(info)
        files = _of_generated_packages(tree) | _of_debian_packages(packages)
        files |= {f"named/{number}/{file.name}": file for number, file in enumerate(named, 1)}
        _record(info, files)
        output_of([*tool, "pack", "--dest-dir", scratch, tree], f"cannot pack {wheel.name}")
        shutil.move(next(Path(scratch).glob("*.whl")), wheel)

        copied = [*tree.glob("*.libs/*")]
        if not any(tree.glob("*/_libs/licenses")):
            copied += tree.glob("*/_libs/*")
    known = [each for each in packages if f"{each}/copyright" in files]
    return [] if named or len(known) >= len(copied) else sorted(each.name for each in copied)


def _of_generated_packages(tree: Path) -> dict[str, Path]:
    runtime = next(tree.glob("*/_runtime/LICENSE"), None)
    files = {"bindweed/LICENSE": runtime} if runtime else {}
    for folder in tree.glob("*/_libs/licenses"):
        files |= {str(f.relative_to(folder)): f for f in folder.rglob("*") if f.is_file()}
    return files


def _system_packages(info: Path) -> list[str]:
    """For each library that auditwheel took from the system, the package that it belongs to."""
    bills = (json.loads(each.read_bytes()) for each in info.glob("sboms/auditwheel.cdx.json"))
    parts = (part for bill in bills for part in bill["components"])
    return [part["name"] for part in parts if not part["purl"].startswith("pkg:pypi/")]


def _of_debian_packages(packages: list[str]) -> dict[str, Path]:
    notices = {f"{name}/copyright": _DEBIAN_DOCS / name / "copyright" for name in packages}
    notices = {name: file for name, file in notices.items() if file.is_file()}
    cited = (
        path for file in notices.values() for path in _COMMON_LICENSE.findall(file.read_bytes())
    )
    texts = (Path(each.decode()) for each in cited)
    return notices | {f"common-licenses/{file.name}": file for file in texts if file.is_file()}


def _record(info: Path, files: dict[str, Path]) -> None:
    fields, gap, description = (info / "METADATA").read_text(encoding="utf-8").partition("\n\n")
    lines = [fields.rstrip("\n")]
    for name, file in sorted(files.items()):
        (info / "licenses" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, info / "licenses" / name)
        lines.append(f"License-File: {name}")
    (info / "METADATA").write_text("\n".join(lines) + (gap or "\n") + description, encoding="utf-8")

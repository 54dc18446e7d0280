"""Generate a standalone package, and pack it with the libraries that it needs."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hatchling.builders.wheel import WheelBuilder

from bindweed import platform
from bindweed.build import bundle, pkg_config
from bindweed.errors import BindweedError
from bindweed.generate import generate
from bindweed.platform import binaries, linking
from bindweed.platform.programs import output_of
from bindweed.preset import Preset
from bindweed.shipping import licenses
from bindweed.support import progress, publish

_REQUIREMENT = "cffi>=1.17.1"
_PYTHONS = ">=3.11"
_ONLY_FOR_BUILDING = ("_shim", "_build")


class _Builder(WheelBuilder):
    def get_default_build_data(self) -> dict[str, Any]:
        compiled = {"pure_python": False, "tag": platform.WHEEL_TAG}
        return super().get_default_build_data() | compiled | {"dependencies": [_REQUIREMENT]}


def build(
    preset: Preset,
    pyproject: dict[str, Any],
    project: Path | None,
    out: Path,
    *,
    release: str | None = None,
    root: Path | None = None,
    strict: bool = False,
) -> Path:
    """Write a wheel into `out`. `pyproject` describes it, with paths relative to `project`."""
    for file in preset.licenses:
        if not Path(file).is_file():
            raise BindweedError(f"cannot find the licence {file}")
    preset = pkg_config.applied(preset)
    folders = [Path(each) for each in preset.library_dirs]
    folders += linking.library_folders(root.absolute()) if root else []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        pack = _packer(pyproject, project or scratch, scratch / preset.package, preset.package)
        package = generate(
            preset, scratch, release=release, root=root, standalone=True, strict=strict
        )
        bundle.forget_outside_paths(package)
        for name in _ONLY_FOR_BUILDING:
            shutil.rmtree(package / name)
        (package / publish.MARKER).unlink()
        progress.say("packing the wheel")
        wheel = _with_its_libraries(pack(scratch / ".packed"), folders, scratch / ".repaired")
        if unknown := licenses.add(wheel, [Path(each) for each in preset.licenses]):
            progress.say(
                f"warning: the wheel may lack the licence of {', '.join(unknown)}; "
                "name it with --license, or under `licenses` in the preset"
            )
        out.mkdir(parents=True, exist_ok=True)
        with publish.drafted(out / wheel.name) as draft:
            shutil.copyfile(wheel, draft)
    return out / wheel.name


def _packer(
    pyproject: dict[str, Any], project: Path, package: Path, name: str
) -> Callable[[Path], Path]:
    """It checks the description now, so that a mistake in it costs no compile."""
    table = pyproject
    for key in ("tool", "hatch", "build", "targets", "wheel"):
        table = table.setdefault(key, {})
    if not table.keys() & {"packages", "include", "only-include"}:  # it has no code of its own
        table |= {"bypass-selection": True, "exclude": ["*"]}
    table.setdefault("force-include", {})[str(package)] = name
    pyproject.setdefault("project", {}).setdefault("requires-python", _PYTHONS)
    builder = _Builder(str(project), config=pyproject)
    try:
        builder.metadata.validate_fields()
    except (OSError, TypeError, ValueError) as error:
        raise BindweedError(f"cannot describe the wheel: {error}") from None
    return lambda folder: Path(next(builder.build(directory=str(folder), versions=["standard"])))


def _with_its_libraries(wheel: Path, folders: list[Path], out: Path) -> Path:
    """auditwheel copies in each library that not every Linux has, and finds the true tag."""
    patchelf = Path(binaries.patchelf_path()).parent
    environment = {
        "PATH": os.pathsep.join([str(patchelf), *os.get_exec_path()]),
        "AUDITWHEEL_LD_LIBRARY_PATH": os.pathsep.join(map(str, folders)),
    }
    command: list[str | Path] = [sys.executable, "-P", "-m", "auditwheel", "repair"]
    command += ["--plat", "auto", "--wheel-dir", out, wheel]
    output_of(command, "cannot make a manylinux wheel", environment=environment)
    (repaired,) = out.iterdir()
    return repaired

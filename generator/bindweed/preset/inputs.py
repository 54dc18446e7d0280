"""Find a preset's headers, and say how both libclang and the compiler are to include them."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from bindweed.errors import BindweedError
from bindweed.preset import Preset
from bindweed.support import toolchain

LARGEST_HEADER = 32 << 20


@dataclass
class Inputs:
    headers: dict[str, Path]  # by the name that #include gives them
    flags: list[str]
    language: str | None
    std: str | None
    bound_natives: dict[str, Path] = field(default_factory=dict)
    hook_headers: list[str] = field(default_factory=list)
    read: set[Path] = field(default_factory=set)  # every header and source used so far
    tried: set[Path] = field(default_factory=set)  # every path that was searched for a library

    @property
    def c_std(self) -> str:
        return self.std if self.std and "++" not in self.std else "gnu17"

    @property
    def shim_std(self) -> str:
        """The shim needs C++17 itself."""
        return self.std if self.std and "++2" in self.std else "gnu++17"


def locate(preset: Preset, prefix: Path | None) -> Inputs:
    folders = [Path(each).absolute() for each in preset.include_dirs]
    folders += [prefix.absolute() / "include"] if prefix else []
    system = toolchain.system_include_dirs()
    # With a prefix, the system's copy of a header would belong to another library file.
    searched = folders if prefix else [*folders, *system]
    headers: dict[str, Path] = {}
    local: list[Path] = []
    for header in [*preset.headers, *preset.optional_headers]:
        name, nearby = header.name, header.folder / header.name
        found = next((d / name for d in searched if (d / name).is_file()), None)
        if nearby.is_file():
            local.append(Path(os.path.abspath(nearby)))
        elif found:
            headers[name] = found
        elif header in preset.headers:
            places = ", ".join(map(str, [header.folder.absolute(), *folders]))
            raise BindweedError(f"cannot find the header {name} in {places}")
    flags = [f"-I{folder}" for folder in folders if folder.resolve() not in system]
    if local:
        # By a path that is the same wherever the tree is, and never in place of a system header.
        common = Path(os.path.commonpath([path.parent for path in local]))
        names = {str(path.relative_to(common)): path for path in local}
        headers |= names
        flags += ["-iquote", str(common)]
        # GCC searches a folder that it is given twice only in the later place, where another
        # copy of the header would win.
        if not any((d / name).is_file() for d in [*folders, *system] for name in names):
            flags += ["-idirafter", str(common)]
    if not headers:
        raise BindweedError("no headers to bind: name some, or give a preset that does")
    check_sizes(headers.values())
    flags += [f"-D{define}" for define in preset.defines]
    return Inputs(headers, flags, preset.language, preset.std)


def check_sizes(headers: Iterable[Path]) -> None:
    for path in headers:
        if path.stat().st_size > LARGEST_HEADER:
            raise BindweedError(f"{path}: a header may have at most {LARGEST_HEADER >> 20} MiB")


def add_natives(inputs: Inputs, preset: Preset) -> None:
    """The preset's own C++, once its tables for other releases are gone."""
    for native in preset.natives:
        for path in [*native.headers, *native.bind, *native.sources]:
            if not Path(path).is_file():
                raise BindweedError(f"{native.origin}: cannot find {path}")
        inputs.hook_headers += [os.path.relpath(path, preset.folder) for path in native.headers]
        for path in native.bind:
            inputs.bound_natives[os.path.relpath(path, preset.folder)] = Path(path)
    for each in preset.types:
        if not Path(each.header).is_file():
            raise BindweedError(f"{each.origin}: cannot find {each.header}")
    if preset.natives or preset.types:
        inputs.flags += [f"-I{preset.folder}", f"-I{toolchain.INCLUDE}"]

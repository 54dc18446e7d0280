"""The options that name a library's headers, which `generate` and `init` share."""

import argparse
from pathlib import Path

from bindweed import preset as presets


def add_headers(parser: argparse.ArgumentParser, *, required: bool) -> None:
    count, help = "+" if required else "*", "a file, or a name on the include path"
    parser.add_argument("headers", nargs=count, metavar="HEADER", help=help)
    parser.add_argument("--package", required=required, metavar="NAME", help="the name to import")


def add_compiler_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument

    def add_repeated(option: str, dest: str, metavar: str, help: str) -> None:
        add(option, dest=dest, action="append", default=[], metavar=metavar, help=help)

    add_repeated("-l", "libraries", "LIB", "link to this library")
    add_repeated("-I", "include_dirs", "DIR", "look for headers there")
    add_repeated("-L", "library_dirs", "DIR", "look for libraries there")
    add_repeated("-D", "defines", "X", "define a macro")
    add_repeated("--pkg-config", "pkg_config", "NAME", "take -I, -D, -L and -l from pkg-config")
    add("--language", choices=["c", "c++"], help="by default a .h is C, if it can be")
    add("--std", help="such as c11 or c++20")


def added_to(preset: presets.Preset, args: argparse.Namespace) -> presets.Preset:
    for name in _checked(args.headers, "header", "a header"):
        preset.headers.append(presets.Header(name, Path()))
    preset.include_dirs += map(_absolute, _checked(args.include_dirs, "path", "-I"))
    preset.library_dirs += map(_absolute, _checked(args.library_dirs, "path", "-L"))
    preset.libraries += _checked(args.libraries, "library", "-l")
    preset.defines += _checked(args.defines, "define", "-D")
    preset.pkg_config += _checked(args.pkg_config, "module", "--pkg-config")
    for key, holds in [("package", "name"), ("language", "language"), ("std", "std")]:
        if (value := getattr(args, key)) is not None:
            presets.check(value, holds, f"--{key}")
            setattr(preset, key, value)
    return preset


def _checked(values: list[str], holds: str, option: str) -> list[str]:
    for value in values:
        presets.check(value, holds, option)
    return values


def _absolute(path: str) -> str:
    return str(Path(path).absolute())

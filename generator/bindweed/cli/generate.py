"""Bind and compile headers as a Python package."""

import argparse
from pathlib import Path

from bindweed import preset as presets
from bindweed.generate import generate

STRICT_HELP = "fail if the compiler refuses any generated code, or a rule has no effect"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument

    def add_repeated(option: str, dest: str, metavar: str, help: str) -> None:
        add(option, dest=dest, action="append", default=[], metavar=metavar, help=help)

    add("headers", nargs="*", metavar="HEADER", help="a file, or a name on the include path")
    add("--package", metavar="NAME", help="the name to import")
    add("--out", type=Path, required=True, metavar="DIR", help="the package becomes DIR/NAME")
    add("--preset", type=Path, metavar="FILE", help="a TOML file; the other options add to it")
    add_repeated("-l", "libraries", "LIB", "link to this library")
    add_repeated("-I", "include_dirs", "DIR", "look for headers there")
    add_repeated("-L", "library_dirs", "DIR", "look for libraries there")
    add_repeated("-D", "defines", "X", "define a macro")
    add("--language", choices=["c", "c++"], help="by default a .h is C, if it can be")
    add("--std", help="such as c11 or c++20")
    add("--release", metavar="VERSION", help="fetch this release instead of the preset's pin")
    add("--root", type=Path, metavar="PREFIX", help="use the library there, and fetch nothing")
    add("--standalone", action="store_true", help="copy the runtime into the package")
    add("--no-compile", action="store_true", help="write the sources only")
    add("--strict", action="store_true", help=STRICT_HELP)


def run(args: argparse.Namespace) -> int:
    generate(
        _preset_of(args),
        args.out,
        release=args.release,
        root=args.root,
        standalone=args.standalone,
        compile=not args.no_compile,
        strict=args.strict,
    )
    return 0


def _preset_of(args: argparse.Namespace) -> presets.Preset:
    """The preset, if one is named, with the other options added to it."""
    preset = presets.load(args.preset) if args.preset else presets.Preset()
    for name in _checked(args.headers, "header", "a header"):
        preset.headers.append(presets.Header(name, Path()))
    preset.include_dirs += map(_absolute, _checked(args.include_dirs, "path", "-I"))
    preset.library_dirs += map(_absolute, _checked(args.library_dirs, "path", "-L"))
    preset.libraries += _checked(args.libraries, "library", "-l")
    preset.defines += _checked(args.defines, "define", "-D")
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

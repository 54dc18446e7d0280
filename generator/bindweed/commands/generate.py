"""Bind and compile headers as a Python package."""

import argparse
import keyword
from pathlib import Path

from bindweed import preset as presets
from bindweed.errors import BindweedError
from bindweed.generate import generate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("headers", nargs="*", metavar="HEADER")
    add("--package", metavar="NAME", help="the name to import")
    add("--out", type=Path, required=True, metavar="DIR", help="the package becomes DIR/NAME")
    add("--preset", type=Path, metavar="FILE", help="a TOML file; the other options add to it")
    add("-l", dest="libraries", action="append", default=[], metavar="LIB", help="link to it")
    add("-I", dest="include_dirs", action="append", default=[], metavar="DIR", help="find headers")
    add(
        "-L", dest="library_dirs", action="append", default=[], metavar="DIR", help="find libraries"
    )
    add("-D", dest="defines", action="append", default=[], metavar="X", help="define a macro")
    add("--language", choices=["c", "c++"], help="by default a .h is C, if it can be")
    add("--std", help="such as c11 or c++20")
    add("--release", metavar="VERSION", help="fetch this release instead of the preset's pin")
    add(
        "--root", type=Path, metavar="PREFIX", help="use the library installed there; fetch nothing"
    )
    add("--standalone", action="store_true", help="copy the runtime into the package")
    add("--no-compile", action="store_true", help="write the sources only")


def run(args: argparse.Namespace) -> int:
    preset = presets.load(args.preset) if args.preset else presets.Preset()
    for key, holds, option in [
        ("headers", "path", "a header"),
        ("libraries", "library", "-l"),
        ("include_dirs", "path", "-I"),
        ("library_dirs", "path", "-L"),
        ("defines", "define", "-D"),
    ]:
        for value in getattr(args, key):
            presets.check(value, holds, option)
            is_here = key == "headers" and Path(value).is_file()
            getattr(preset, key).append(str(Path(value).absolute()) if is_here else value)
    for key, holds in [("package", "name"), ("language", "language"), ("std", "std")]:
        if getattr(args, key) is not None:
            presets.check(getattr(args, key), holds, f"--{key}")
            setattr(preset, key, getattr(args, key))
    if not preset.package or keyword.iskeyword(preset.package):
        raise BindweedError(
            "name the package, with --package or in the preset, as Python can import it"
        )
    generate(
        preset,
        args.out,
        release=args.release,
        root=args.root,
        standalone=args.standalone,
        compile=not args.no_compile,
    )
    return 0

"""Bind and compile headers as a Python package."""

import argparse
from pathlib import Path

from bindweed import preset as presets
from bindweed.cli import header_options
from bindweed.generate import generate

STRICT_HELP = "fail if the compiler refuses any generated code, or a rule has no effect"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_package_options(parser, out_help="the package becomes DIR/NAME")


def add_package_options(parser: argparse.ArgumentParser, *, out_help: str) -> None:
    add = parser.add_argument
    header_options.add_headers(parser, required=False)
    add("--out", type=Path, required=True, metavar="DIR", help=out_help)
    add("--preset", type=Path, metavar="FILE", help="a TOML file; the other options add to it")
    header_options.add_compiler_options(parser)
    add("--release", metavar="VERSION", help="fetch this release instead of the preset's pin")
    add("--root", type=Path, metavar="PREFIX", help="use the library there, and fetch nothing")
    add("--standalone", action="store_true", help="copy the runtime into the package")
    add("--no-compile", action="store_true", help="write the sources only")
    add("--strict", action="store_true", help=STRICT_HELP)


def preset_of(args: argparse.Namespace) -> presets.Preset:
    preset = presets.load(args.preset) if args.preset else presets.Preset()
    return header_options.added_to(preset, args)


def run(args: argparse.Namespace) -> int:
    generate(
        preset_of(args),
        args.out,
        release=args.release,
        root=args.root,
        standalone=args.standalone,
        compile=not args.no_compile,
        strict=args.strict,
    )
    return 0

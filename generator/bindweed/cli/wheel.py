"""Build a wheel of a package, with the libraries that it needs inside."""

import argparse
from pathlib import Path

from bindweed.cli import generate
from bindweed.errors import BindweedError
from bindweed.generate import package_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    generate.add_package_options(parser, out_help="the folder that gets the wheel")
    add = parser.add_argument
    add("--version", required=True, metavar="X", help="the wheel's version")
    add("--name", help="the name to install; by default the package's")
    add("--license", action="append", default=[], metavar="FILE", help="a licence to include")


def run(args: argparse.Namespace) -> int:
    from bindweed.shipping import wheels  # which `--help` does not need

    if args.no_compile:
        raise BindweedError("a wheel must be compiled: leave out --no-compile")
    preset = generate.preset_of(args)
    preset.licenses += [str(Path(each).absolute()) for each in args.license]
    package_folder(preset, args.out)
    project = {"name": args.name or preset.package.strip("_"), "version": args.version}
    options = {"release": args.release, "root": args.root, "strict": args.strict}
    print(wheels.build(preset, {"project": project}, None, args.out, **options))
    return 0

"""Build a site with the reference of a generated package and, if given, a manual."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("package", type=Path, help="the folder of a generated package")
    parser.add_argument("--manual", type=Path, help="a folder of Markdown pages, with an index.md")
    parser.add_argument("--out", type=Path, default=Path("site"), help="default: site")


def run(args: argparse.Namespace) -> int:
    from bindweed.docs.site.build import build  # `bindweed --help` must work without Sphinx

    build(args.package, args.manual, args.out)
    print(args.out / "index.html")
    return 0

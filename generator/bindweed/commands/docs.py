"""Build a site with the reference of a generated package and, if given, a manual."""

import argparse
from pathlib import Path

from bindweed.errors import BindweedError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("package", type=Path, help="the folder of a generated package")
    parser.add_argument("--manual", type=Path, help="a folder of Markdown pages, with an index.md")
    parser.add_argument("--out", type=Path, default=Path("site"), help="default: site")


def run(args: argparse.Namespace) -> int:
    try:
        from bindweed.docs.site.build import build

        build(args.package, args.manual, args.out)
    except ModuleNotFoundError as error:
        raise BindweedError(
            f"building a site needs {error.name}: install bindweed with its `docs` extra"
        ) from None
    print(args.out / "index.html")
    return 0

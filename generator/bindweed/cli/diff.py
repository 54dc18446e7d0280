"""List what changed between two api.json files; exit 1 if a caller could break."""

import argparse
from pathlib import Path

from bindweed import diff
from bindweed.api import api_json

_WRITERS = {"markdown": diff.as_markdown, "json": diff.as_json}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, help="the earlier api.json, or its package's folder")
    parser.add_argument("new", type=Path, help="the later one")
    parser.add_argument("--format", choices=_WRITERS, default="markdown", help="default: markdown")


def run(args: argparse.Namespace) -> int:
    old, new = (
        api_json.load(path / "api.json" if path.is_dir() else path) for path in (args.old, args.new)
    )
    difference = diff.compare(old, new)
    print(_WRITERS[args.format](difference), end="")
    return int(difference.breaking)

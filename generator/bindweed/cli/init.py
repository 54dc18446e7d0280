"""Print a preset for some headers, with the rules that their names and types suggest."""

import argparse
import sys

from bindweed.cli import header_options
from bindweed.preset import Preset
from bindweed.support import toolchain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    header_options.add_headers(parser, required=True)
    header_options.add_compiler_options(parser)


def run(args: argparse.Namespace) -> int:
    from bindweed.draft import draft  # which `--help` does not need

    toolchain.require()
    text = draft(header_options.added_to(Preset(), args))
    sys.stdout.buffer.write(text.encode())  # TOML is UTF-8, whatever the locale
    return 0

"""The `bindweed` command. A subcommand's module has `add_arguments(parser)` and `run(args)`."""

from bindweed.cli.entry import main

__all__ = ["main"]

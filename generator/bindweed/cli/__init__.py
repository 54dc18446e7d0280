"""Subcommands of `bindweed`: each module has `add_arguments(parser)` and `run(args) -> int`."""

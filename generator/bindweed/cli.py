"""The `bindweed` command."""

import argparse
import gc
import importlib
import sys

from bindweed.errors import BindweedError

_COMMANDS = ("generate", "diff", "upgrade", "docs")
_GENERATOR_EXTRA = ("clang", "jinja2", "packaging", "tomlkit")
_FAILED = 2  # 1 is `diff`'s verdict
_INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    gc.set_threshold(100_000)  # nearly all that a command makes lives until it ends
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(
        prog="bindweed", description="Python bindings from C and C++ headers."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    try:
        # Only the command that is asked for is loaded.
        for name in [each for each in _COMMANDS if each in arguments[:1]] or _COMMANDS:
            module = importlib.import_module(f"bindweed.commands.{name}")
            command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
        args = parser.parse_args(arguments)
        status: int = args.run(args)
    except (BindweedError, OSError) as error:
        return _fail(str(error), _FAILED)
    except ModuleNotFoundError as error:
        if error.name not in _GENERATOR_EXTRA:
            raise
        return _fail(f"{error.name} is missing: install bindweed-dnnl[generator]", _FAILED)
    except RecursionError:
        return _fail("the headers nest or instantiate templates too deeply", _FAILED)
    except KeyboardInterrupt:
        return _fail("interrupted", _INTERRUPTED)
    return status


def _fail(message: str, status: int) -> int:
    print(f"bindweed: {message}", file=sys.stderr)
    return status

"""Choose the subcommand, run it, and turn a failure into one line and an exit status."""

import argparse
import gc
import importlib
import io
import os
import sys
from importlib.util import find_spec

from bindweed.errors import BindweedError

_COMMANDS = ("init", "generate", "wheel", "diff", "upgrade", "docs")
# The modules that bindweed imports from each extra of pyproject.toml.
_EXTRAS = {
    **dict.fromkeys(("clang", "hatchling", "jinja2", "packaging", "tomlkit"), "generator"),
    **dict.fromkeys(("docutils", "latex2mathml", "sphinx"), "docs"),
}
_FAILED = 2  # 1 is the verdict of `diff`, and of the tests that `upgrade` runs
_INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    gc.set_threshold(100_000)  # nearly all that a command makes lives until it ends
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the locale may lack a character
    try:
        args = _parse(sys.argv[1:] if arguments is None else arguments)
        status: int = args.run(args)
    except (BindweedError, OSError) as error:
        return _fail(str(error))
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        if not (extra := _EXTRAS.get(module)):
            raise
        distribution = "bindweed-dnnl" if extra == "generator" or find_spec("dnnl") else "bindweed"
        return _fail(f"{module} is missing: install {distribution}[{extra}]")
    except (UnicodeDecodeError, UnicodeEncodeError) as error:
        return _fail(f"{_line_with(error)} is not UTF-8, as a path or an option must be")
    except RecursionError:
        return _fail("the headers nest or instantiate templates too deeply")
    except KeyboardInterrupt:
        return _fail("interrupted", _INTERRUPTED)
    return status


def _parse(arguments: list[str]) -> argparse.Namespace:
    """No option may be abbreviated: a later one could make the abbreviation ambiguous."""
    parser = argparse.ArgumentParser(
        prog="bindweed", description="Python bindings from C and C++ headers.", allow_abbrev=False
    )
    commands = parser.add_subparsers(dest="command", required=True)
    asked_for = [name for name in arguments[:1] if name in _COMMANDS]
    for name in asked_for or _COMMANDS:  # loading the others would slow every start
        module = importlib.import_module(f"bindweed.cli.{name}")
        summary = module.__doc__
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser.parse_args(arguments)


def _line_with(error: UnicodeDecodeError | UnicodeEncodeError) -> str:
    before, rest = map(os.fsencode, (error.object[: error.start], error.object[error.start :]))
    line = before.rpartition(b"\n")[2] + rest.partition(b"\n")[0]
    return line.decode(errors="backslashreplace")


def _fail(message: str, status: int = _FAILED) -> int:
    print(f"bindweed: {message}", file=sys.stderr)
    return status

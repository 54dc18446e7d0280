"""Move a preset's pin to another release: regenerate, list the API changes, run the tests."""

import argparse
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bindweed import diff, sources
from bindweed import preset as presets
from bindweed.api import api_json
from bindweed.cli.generate import STRICT_HELP
from bindweed.errors import BindweedError
from bindweed.generate import generate, package_folder
from bindweed.platform.programs import words_of
from bindweed.support import publish


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("release", help="the version to pin")
    parser.add_argument("--preset", type=Path, required=True, metavar="FILE", help="a TOML file")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="holds the package")
    parser.add_argument("--test", metavar="COMMAND", help="run this once the pin has moved")
    parser.add_argument("--strict", action="store_true", help=STRICT_HELP)
    # Internal: the Makefile's own way back, with {} for the previous version.
    parser.add_argument("--undo", help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> int:
    test = words_of(args.test or "", "--test")
    package = package_folder(presets.load(args.preset), args.out)
    with publish.locked(package):
        preset = presets.load(args.preset)  # a run that we waited for may have moved the pin
        if preset.source is None:
            raise BindweedError(f"{args.preset} has no [source] table, so it has no pin to move")
        sources.fetch(preset.source, args.release, preset.source_origin)  # a bad one fails here
        previous = str(preset.source["version"])
        if not (package / "api.json").exists():
            generate(preset, args.out, compile=False)
        old = api_json.load(package / "api.json")
        standalone = old.runtime != "bindweed_runtime"
        _replace(package, preset, args.release, standalone=standalone, strict=args.strict)
        new = api_json.load(package / "api.json")
    print(diff.as_markdown(diff.compare(old, new)), end="", flush=True)
    print(f"the pin moved from {previous} to {args.release}", file=sys.stderr)
    if not test or _passes(test):
        return 0
    again = ["bindweed", "upgrade", previous, "--preset", str(args.preset), "--out", str(args.out)]
    undo = args.undo.replace("{}", previous) if args.undo else shlex.join(again)
    print(
        f"the tests did not pass on {args.release}, which stays pinned. To go back: {undo}",
        file=sys.stderr,
    )
    return 1


def _replace(
    package: Path, preset: presets.Preset, release: str, *, standalone: bool, strict: bool
) -> None:
    """The package and the pin move together, and only once the new package is whole."""
    with ExitStack() as last_steps, publish.staged(package, "package") as folder:
        built = generate(
            preset, folder / ".built", release=release, standalone=standalone, strict=strict
        )
        for entry in built.iterdir():
            entry.rename(folder / entry.name)
        built.rmdir()
        built.parent.rmdir()
        # This lasts until after `staged` has swapped the folders.
        last_steps.enter_context(_ignoring_interrupts())
        sources.move_pin(preset.source_origin, release)


@contextmanager
def _ignoring_interrupts() -> Iterator[None]:
    before = {kind: signal.signal(kind, signal.SIG_IGN) for kind in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for kind, handler in before.items():
            signal.signal(kind, handler)


def _passes(command: list[str]) -> bool:
    """The tests write to stderr, so that stdout holds only the Markdown."""
    try:
        return subprocess.run(command, stdout=sys.stderr, check=False).returncode == 0
    except OSError as error:
        print(f"cannot run {command[0]}: {error.strerror}", file=sys.stderr)
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
    return False

"""Run a script that needs py-rattler.

It has no build for free-threaded Python, and no requirement can say "unless free-threaded". So it
is a dependency only before Python 3.13. Later ones fetch it into the cache when it is first needed.
"""

import os
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from bindweed import platform
from bindweed.platform.programs import output_of
from bindweed.support import cache, progress, publish

REQUIREMENT = "py-rattler>=0.30,<0.31"


def run(script: Path, *arguments: str | Path, failure: str) -> str:
    """Return what the script prints."""
    if find_spec("rattler"):
        return output_of([sys.executable, "-P", script, *arguments], failure)
    python = platform.regular_python("fetching from conda")
    environment = {"PYTHONPATH": str(_fetched()), "PYTHONSAFEPATH": "1"}
    return output_of([python, "-B", "-S", script, *arguments], failure, environment=environment)


def _fetched() -> Path:
    target = cache.folder("tools") / f"py-rattler-0.30-{platform.CONDA_PLATFORM}"
    with publish.locked(target):
        if not cache.is_whole(target):
            progress.say("fetching py-rattler")
            with cache.staged(target) as folder, tempfile.TemporaryDirectory() as scratch:
                # An isolated build hides this environment's pip, through PYTHONPATH.
                failure, clean = "cannot fetch py-rattler", {"PYTHONPATH": ""}
                output_of([sys.executable, "-m", "venv", scratch], failure, environment=clean)
                options = ["--only-binary=:all:", "--abi=abi3", "--python-version=3.11"]
                pip = [os.path.join(scratch, "bin", "pip"), "install", "--no-compile", *options]
                output_of([*pip, "--target", folder, REQUIREMENT], failure, environment=clean)
    return target

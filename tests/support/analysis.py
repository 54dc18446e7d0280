"""Parse a header and run the passes in this process, with nothing emitted or compiled.

`parsed` and `analyzed` need no compiler, and fail if one is run. Their only system headers are the
small ones in include/. `analyze` is for what depends on the real standard library: it asks the
compiler where that is.
"""

import contextlib
import tempfile
from pathlib import Path

import pytest

from bindweed import parse, passes, preset
from bindweed.parse import c_names, c_only
from bindweed.preset import inputs
from bindweed.support import toolchain
from support.generating import write

_SYSTEM_HEADERS = Path(__file__).resolve().with_name("include")


def _read(folder, header, settings, name):
    write(folder / name, header)
    text = f'format = 1\npackage = "m"\nheaders = "{name}"\n{settings}'
    loaded = preset.load(write(folder / "preset.toml", text))
    located = inputs.locate(loaded, None)
    inputs.add_natives(located, loaded)
    return parse.read(located, loaded), loaded


def analyze(folder, header, settings="", name="lib.hpp"):
    """The library, and what each rule matched. `settings` is the rest of the preset."""
    headers, loaded = _read(folder, header, settings, name)
    return headers.library, passes.run(headers.library, loaded)


@contextlib.contextmanager
def no_compiler():
    """Gives a temporary folder."""
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as folder:
        patch.setattr(toolchain, "compiler", lambda: pytest.fail("the compiler was run"))
        patch.setattr(toolchain, "system_include_dirs", lambda language="": [_SYSTEM_HEADERS])
        patch.setattr(c_only, "is_needed", lambda *_: False)  # only the compiler can tell
        patch.setattr(c_names, "_in_shim", lambda: (set(), set()))
        yield Path(folder)


def parsed(header, settings="", name="lib.hpp"):
    """What the parser gives, before any pass."""
    with no_compiler() as folder:
        return _read(folder, header, settings, name)[0]


def analyzed(header, *rules, settings="", name="lib.hpp"):
    """The library after every pass. Each rule is the inside of a TOML inline table."""
    tables = ", ".join(f"{{ {rule} }}" for rule in rules)
    with no_compiler() as folder:
        return analyze(folder, header, f"rule = [{tables}]\n{settings}", name)[0]


def all_named(library, qualified):
    return [each for each in library.declarations() if each.qualified == qualified]


def named(library, qualified):
    """The only declaration of that name."""
    [found] = all_named(library, qualified)
    return found

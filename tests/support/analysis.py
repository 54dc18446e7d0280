"""Parse a header and run the passes in this process, with nothing emitted or compiled."""

from bindweed import parse, passes, preset
from bindweed.preset import inputs
from support.generating import write


def analyze(folder, header, settings=""):
    """The library, and what each rule matched. `settings` is the rest of the preset."""
    write(folder / "lib.hpp", header)
    text = f'format = 1\npackage = "m"\nheaders = "lib.hpp"\n{settings}'
    loaded = preset.load(write(folder / "preset.toml", text))
    located = inputs.locate(loaded, None)
    inputs.add_natives(located, loaded)
    library = parse.read(located, loaded).library
    return library, passes.run(library, loaded)


def named(library, qualified):
    """The only declaration of that name."""
    [found] = [each for each in library.declarations() if each.qualified == qualified]
    return found

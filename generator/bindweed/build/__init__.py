"""From emitted sources to a package that loads: compiling, linking and bundling."""

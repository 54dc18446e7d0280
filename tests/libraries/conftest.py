import importlib
import sys
import tomllib

import pytest
from support.child import ROOT
from support.generating import bindweed


@pytest.fixture(scope="session")
def bind_example(tmp_path_factory):
    """Generates the package of `examples/NAME/preset.toml`, and imports it."""
    out = tmp_path_factory.mktemp("libraries")
    sys.path.append(str(out))

    def bind(name):
        preset = ROOT / "examples" / name / "preset.toml"
        bindweed("generate", "--preset", preset, "--out", out, "--strict")  # not under valgrind
        importlib.invalidate_caches()
        return importlib.import_module(tomllib.loads(preset.read_text())["package"])

    yield bind
    sys.path.remove(str(out))

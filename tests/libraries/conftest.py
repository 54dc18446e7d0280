import importlib
import sys

import pytest
from support.child import ROOT

from bindweed.generate import generate


@pytest.fixture(scope="session")
def bind_example(tmp_path_factory):
    """Generates the package of `examples/NAME/preset.toml`, and imports it."""
    out = tmp_path_factory.mktemp("libraries")
    sys.path.append(str(out))

    def bind(name):
        package = generate(ROOT / "examples" / name / "preset.toml", out)
        importlib.invalidate_caches()
        return importlib.import_module(package.name)

    yield bind
    sys.path.remove(str(out))

import importlib
import sys
from pathlib import Path

import pytest
from support.generating import bindweed


@pytest.fixture(scope="session")
def depot_folder(tmp_path_factory):
    """The folder that holds the package of depot/preset.toml."""
    out = tmp_path_factory.mktemp("depot")
    bindweed("generate", "--preset", Path(__file__).parent / "depot" / "preset.toml", "--out", out)
    return out


@pytest.fixture(scope="session")
def depot(depot_folder):
    sys.path.insert(0, str(depot_folder))
    yield importlib.import_module("depot")
    sys.path.remove(str(depot_folder))

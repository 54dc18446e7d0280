import functools
import os

import pytest
from support.generations import generate


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    """Gives the folder that holds a release's `dnnl`, generated on first use."""

    @functools.cache
    def folder_of(release):
        out = tmp_path_factory.mktemp(release)
        generate(out, "--release", release)
        return out

    return folder_of


@pytest.fixture
def selecting():
    """Gives the environment in which a child imports the packages of a folder."""
    return lambda folder: {"PYTHONPATH": f"{folder}:{os.environ.get('PYTHONPATH', '')}"}

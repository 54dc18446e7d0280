import functools

import pytest
from support.onednn_preset import generate


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    """Gives the folder that holds a release's `dnnl`, generated on first use."""

    @functools.cache
    def folder_of(release):
        out = tmp_path_factory.mktemp(release)
        generate(out, "--release", release)
        return out

    return folder_of

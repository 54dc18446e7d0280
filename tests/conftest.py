"""Fixtures for every suite. They import `dnnl` late: the generator's tests run without it."""

import pytest

pytest.register_assert_rewrite("support")


@pytest.fixture
def engine():
    import dnnl

    return dnnl.engine(dnnl.engine.kind.cpu, 0)


@pytest.fixture
def stream(engine):
    import dnnl

    return dnnl.stream(engine)

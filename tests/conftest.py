"""Fixtures for every suite. They import `dnnl` late: the generator's tests run without it."""

import signal

import pytest

pytest.register_assert_rewrite("support")

# A suite that runs in the background inherits an ignored SIGINT, and so would its children.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def engine():
    import dnnl

    return dnnl.engine(dnnl.engine.kind.cpu, 0)


@pytest.fixture
def stream(engine):
    import dnnl

    return dnnl.stream(engine)

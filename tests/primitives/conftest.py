import numpy as np
import pytest


@pytest.fixture
def random():
    """Makes float32 arrays in [-1, 1), or in [-100, 100) for a dtype of integers."""
    generator = np.random.default_rng(0)

    def make(*shape, dtype=np.float32):
        if np.issubdtype(dtype, np.integer):
            return generator.integers(max(np.iinfo(dtype).min, -100), 100, shape, dtype)
        return generator.uniform(-1, 1, shape).astype(dtype)

    return make

"""hnswlib through examples/hnswlib, against a full search in NumPy."""

import numpy as np
import pytest

pytestmark = pytest.mark.slow

POINTS, QUERIES = np.split(np.random.default_rng(1).normal(size=(310, 12)).astype("f4"), [300])


@pytest.fixture(scope="module")
def hnswlib(bind_example):
    return bind_example("hnswlib")


@pytest.fixture(scope="module")
def index(hnswlib):
    made = hnswlib.Index(hnswlib.L2Space(12), len(POINTS))  # it must keep the space
    for label, point in enumerate(POINTS):
        made.addPoint(point, label)
    made.setEf(len(POINTS))  # a search this wide is exact
    return made


@pytest.mark.parametrize("query", QUERIES)
def test_the_nearest_points_come_farthest_first(index, query):
    distances = ((POINTS - query) ** 2).sum(axis=1)
    expected = np.argsort(distances)[4::-1]
    found, labels = zip(*index.searchKnn(query, 5), strict=True)
    assert labels == tuple(expected)
    np.testing.assert_allclose(found, distances[expected], rtol=1e-5)


def test_a_full_index_raises(index):
    with pytest.raises(RuntimeError, match="exceeds the specified limit"):
        index.addPoint(QUERIES[0], len(POINTS))

"""LevelDB through examples/leveldb, against a dict."""

import random

import pytest

import bindweed_runtime as rt

pytestmark = pytest.mark.slow

RANDOM = random.Random(1)
ITEMS = {RANDOM.randbytes(1 + n % 40): RANDOM.randbytes(n % 300) + b"\0\xff" for n in range(400)}


@pytest.fixture(scope="module")
def leveldb(bind_example):
    return bind_example("leveldb")


def binary(text):
    return text.encode(errors="surrogateescape")


def opened(leveldb, folder, create=False):
    options = leveldb.Options()
    options.create_if_missing = create
    return leveldb.DB.Open(options, str(folder))


def contents(leveldb, store):
    with store.NewIterator(leveldb.ReadOptions()) as cursor:
        cursor.SeekToFirst()
        while cursor.Valid():
            yield binary(cursor.key().ToString()), binary(cursor.value().ToString())
            cursor.Next()


def test_binary_values_are_there_in_order_after_reopening(leveldb, tmp_path):
    with opened(leveldb, tmp_path, create=True) as store:
        for key, value in ITEMS.items():
            store.Put(leveldb.WriteOptions(), key, value)
    with opened(leveldb, tmp_path) as store:
        assert {key: binary(store.Get(leveldb.ReadOptions(), key)) for key in ITEMS} == ITEMS
        assert list(contents(leveldb, store)) == sorted(ITEMS.items())


def test_a_slice_keeps_the_text_that_it_was_made_from(leveldb, tmp_path):
    slices = [(leveldb.Slice(f"key {n:040}"), leveldb.Slice(b"\0" * n + b"!")) for n in range(50)]
    batch = leveldb.WriteBatch()
    for key, value in slices:
        batch.Put(key, value)
    batch.Delete(f"key {7:040}")
    with opened(leveldb, tmp_path, create=True) as store:
        store.Write(leveldb.WriteOptions(), batch)
        expected = [(b"key %040d" % n, b"\0" * n + b"!") for n in range(50) if n != 7]
        assert list(contents(leveldb, store)) == expected


def test_a_failed_status_raises_with_its_text(leveldb, tmp_path):
    with pytest.raises(rt.StatusError, match="does not exist") as caught:
        opened(leveldb, tmp_path / "absent")
    assert caught.value.status.IsInvalidArgument()
    with opened(leveldb, tmp_path, create=True) as store:
        with pytest.raises(rt.StatusError, match="NotFound"):
            store.Get(leveldb.ReadOptions(), "absent")
        with pytest.raises(rt.StatusError, match="already held"):
            opened(leveldb, tmp_path)


def test_an_iterator_keeps_its_store(leveldb, tmp_path):
    store = opened(leveldb, tmp_path, create=True)
    store.Put(leveldb.WriteOptions(), "a", "b")
    cursor = store.NewIterator(leveldb.ReadOptions())
    del store
    cursor.SeekToFirst()
    assert cursor.value().ToString() == "b"

"""libcurl through examples/libcurl, against the bytes of a file."""

import random

import pytest

import bindweed_runtime as rt

pytestmark = pytest.mark.slow

DATA = b"\0" + random.Random(1).randbytes(300_000)


@pytest.fixture(scope="module")
def curl(bind_example):
    return bind_example("libcurl")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "dé jà.bin").write_bytes(DATA)
    return tmp_path / "dé jà.bin"


def fetch(curl, file, start=0):
    pieces = []

    def receive(data, size, count, _):
        pieces.append(bytes(data))
        return size * count

    with curl.curl_easy_init() as handle:
        curl.curl_easy_setopt(handle, curl.CURLOPT_URL, file.as_uri())
        curl.curl_easy_setopt(handle, curl.CURLOPT_RESUME_FROM, start)
        curl.curl_easy_setopt(handle, curl.CURLOPT_WRITEFUNCTION, receive)
        curl.curl_easy_perform(handle)
    return b"".join(pieces)


@pytest.mark.parametrize("start", [0, 1234])
def test_binary_data_comes_whole(curl, file, start):
    assert fetch(curl, file, start) == DATA[start:]


def test_a_failure_has_the_text_of_libcurl(curl, tmp_path):
    with pytest.raises(rt.StatusError, match="Could not read a file") as caught:
        fetch(curl, tmp_path / "absent")
    assert caught.value.status == curl.CURLE_FILE_COULDNT_READ_FILE


def test_the_exception_of_a_callback_comes_out(curl, file):
    with curl.curl_easy_init() as handle:
        curl.curl_easy_setopt(handle, curl.CURLOPT_URL, file.as_uri())
        curl.curl_easy_setopt(handle, curl.CURLOPT_WRITEFUNCTION, lambda *_: 1 // 0)
        with pytest.raises(ZeroDivisionError):
            curl.curl_easy_perform(handle)

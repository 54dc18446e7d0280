"""LZ4 through examples/lz4, against the `lz4` package from PyPI."""

import array
import random

import lz4.block
import lz4.frame
import pytest

import bindweed_runtime as rt

DATA = bytes(random.Random(1).choices(b"aaaaaaab\0\xff", k=200_000))


@pytest.fixture(scope="module")
def lz4c(bind_example):
    return bind_example("lz4")


@pytest.mark.parametrize("data", [DATA, b"x", bytearray(DATA), memoryview(DATA)[5:999]], ids=len)
def test_a_block_goes_to_the_other_binding_and_back(lz4c, data):
    packed = bytearray(lz4c.LZ4_compressBound(len(data)))
    size = lz4c.LZ4_compress_default(data, packed, len(data), len(packed))
    assert lz4.block.decompress(packed[:size], uncompressed_size=len(data)) == data

    theirs, plain = lz4.block.compress(data, store_size=False), bytearray(len(data))
    assert lz4c.LZ4_decompress_safe(theirs, plain, len(theirs), len(plain)) == len(data)
    assert plain == data


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ((5, 64), "'srcSize' is 5, but 'src' has room for 4"),
        ((-1, 64), "'srcSize' is -1"),
        ((4, 65), "'dstCapacity' is 65, but 'dst' has room for 64"),
    ],
)
def test_a_length_beyond_its_buffer_is_refused_before_the_call(lz4c, sizes, message):
    packed = bytearray(64)
    with pytest.raises(ValueError, match=message):
        lz4c.LZ4_compress_default(b"abcd", packed, *sizes)
    assert not any(packed)


def test_an_output_must_be_writable(lz4c):
    with pytest.raises(TypeError, match="dst"):
        lz4c.LZ4_compress_default(b"abcd", bytes(64), 4, 64)


def test_a_stream_keeps_the_block_that_the_next_refers_to(lz4c):
    block, packed = bytearray(DATA[:5000]), bytearray(6000)
    with lz4c.LZ4_createStream() as stream:
        first = lz4c.LZ4_compress_fast_continue(stream, block, packed, 5000, 6000, 1)
        with pytest.raises(BufferError):
            block.clear()
        size = lz4c.LZ4_compress_fast_continue(stream, DATA[:5000], packed, 5000, 6000, 1)
        block.clear()
    assert size < first / 10
    assert lz4.block.decompress(packed[:size], 5000, dict=DATA[:5000]) == DATA[:5000]


def test_a_frame_written_in_pieces_is_read_by_the_other_binding(lz4c):
    preferences = lz4c.LZ4F_preferences_t()
    preferences.frameInfo.contentChecksumFlag = lz4c.LZ4F_contentChecksumEnabled
    out = bytearray(lz4c.LZ4F_compressBound(50_000, preferences))
    with lz4c.LZ4F_createCompressionContext(lz4c.LZ4F_VERSION) as context:
        frame = out[: lz4c.LZ4F_compressBegin(context, out, len(out), preferences)]
        for start in range(0, len(DATA), 50_000):
            piece = DATA[start : start + 50_000]
            frame += out[: lz4c.LZ4F_compressUpdate(context, out, len(out), piece, 50_000, None)]
        frame += out[: lz4c.LZ4F_compressEnd(context, out, len(out), None)]
    assert lz4.frame.get_frame_info(frame)["content_checksum"]
    assert lz4.frame.decompress(frame) == DATA


def test_a_length_behind_a_pointer_is_checked_and_updated(lz4c):
    frame, plain = lz4.frame.compress(DATA), bytearray(len(DATA) + 10)
    written, read = array.array("L", [len(plain) + 1]), array.array("L", [len(frame)])
    context = lz4c.LZ4F_createDecompressionContext(lz4c.LZ4F_VERSION)
    with pytest.raises(ValueError, match="dstBuffer"):
        lz4c.LZ4F_decompress(context, plain, written, frame, read, None)
    written[0] = len(plain)
    assert lz4c.LZ4F_decompress(context, plain, written, frame, read, None) == 0
    assert plain[: written[0]] == DATA


@pytest.mark.parametrize("how", ["close", "free", "drop"])
def test_a_handle_is_freed_once(lz4c, how):
    before = rt.live_objects(lz4c.LZ4F_cctx)
    context = lz4c.LZ4F_createCompressionContext(lz4c.LZ4F_VERSION)
    assert rt.live_objects(lz4c.LZ4F_cctx) == before + 1
    if how == "drop":
        del context
    else:
        context.close() if how == "close" else lz4c.LZ4F_freeCompressionContext(context)
        with pytest.raises(ValueError, match="closed"):
            lz4c.LZ4F_compressBegin(context, bytearray(64), 64, None)
        context.close()
    assert rt.live_objects(lz4c.LZ4F_cctx) == before

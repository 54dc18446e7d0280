"""libpng's classic interface through examples/libpng, against Pillow."""

import io

import numpy as np
import pytest
from PIL import Image

pytestmark = pytest.mark.slow

PIXELS = np.random.default_rng(1).integers(0, 256, (37, 53, 3), np.uint8)


@pytest.fixture(scope="module")
def png(bind_example):
    return bind_example("libpng")


@pytest.fixture(scope="module")
def encoded():
    file = io.BytesIO()
    Image.fromarray(PIXELS).save(file, "PNG")
    return file.getvalue()


def decode(png, data):
    file = io.BytesIO(data)

    def fail(_, message):
        raise ValueError(message)

    def read(_, into, size):
        if file.readinto(into) < size:
            png.png_error(reader, "the file is cut short")

    reader = png.png_create_read_struct(png.PNG_LIBPNG_VER_STRING, None, fail, None)
    info = png.png_create_info_struct(reader)
    try:
        png.png_set_read_fn(reader, None, read)
        png.png_read_info(reader, info)
        _, width, height, depth, color, *_ = png.png_get_IHDR(reader, info)
        assert (depth, color) == (8, png.PNG_COLOR_TYPE_RGB)
        pixels = np.zeros((height, width, 3), np.uint8)
        png.png_read_image(reader, list(pixels))
        png.png_read_end(reader, None)
    finally:
        png.png_destroy_read_struct([reader], [info], None)
    return pixels


def test_it_reads_what_pillow_wrote(png, encoded):
    np.testing.assert_array_equal(decode(png, encoded), PIXELS)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"GIF89a" + data, "Not a PNG file"),
        (lambda data: data[:17] + b"\x01" + data[18:], "IHDR: CRC error"),
        (lambda data: data[:500] + bytes(9) + data[509:], "IDAT"),
        (lambda data: data[:500], "cut short"),
    ],
)
def test_a_corrupt_file_raises_and_the_next_is_read(png, encoded, damage, message):
    with pytest.raises(ValueError, match=message):
        decode(png, damage(encoded))
    np.testing.assert_array_equal(decode(png, encoded), PIXELS)

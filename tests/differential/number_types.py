"""oneDNN's data types as NumPy arrays with one item for each element, 4-bit types included."""

import ml_dtypes
import numpy as np

DTYPES = {
    "f64": np.float64,
    "f32": np.float32,
    "bf16": ml_dtypes.bfloat16,
    "f16": np.float16,
    "f8_e5m2": ml_dtypes.float8_e5m2,
    "f8_e4m3": ml_dtypes.float8_e4m3fn,
    "e8m0": ml_dtypes.float8_e8m0fnu,
    "f4_e2m1": ml_dtypes.float4_e2m1fn,
    "f4_e3m0": np.uint8,  # which ml_dtypes lacks, so an item is an index into _E3M0
    "s64": np.int64,
    "s32": np.int32,
    "s8": np.int8,
    "u8": np.uint8,
    "s4": ml_dtypes.int4,
    "u4": ml_dtypes.uint4,
    "boolean": np.uint8,
}
INTEGERS = ("s64", "s32", "s8", "u8", "s4", "u4", "boolean")
PACKED = ("s4", "u4", "f4_e2m1", "f4_e3m0")

_E3M0 = np.array([0, *2.0 ** np.arange(-2, 5)])
_E3M0 = np.concatenate([_E3M0, -_E3M0])


def limits(name):
    """The lowest and the highest finite value."""
    if name == "f4_e3m0":
        return -16.0, 16.0
    info = (ml_dtypes.iinfo if name in INTEGERS else ml_dtypes.finfo)(DTYPES[name])
    return float(info.min), float(info.max)


def encode(values, name):
    """The nearest items, with ties to even. Values beyond the type's range stop at its end."""
    values = np.clip(values, *limits(name))
    if name == "f4_e3m0":
        return np.abs(values[..., None] - _E3M0).argmin(-1).astype(np.uint8)
    return np.asarray(np.rint(values) if name in INTEGERS else values).astype(DTYPES[name])


def decode(items, name):
    return _E3M0[items] if name == "f4_e3m0" else items.astype(np.float64)


def rounded(values, name):
    return decode(encode(values, name), name)


def random_values(rng, shape, name, low=-2.0, high=2.0):
    """Values that the type holds exactly. An integer type gets 8 times the range."""
    if name in INTEGERS:
        least, most = limits(name)
        low, high = max(8 * low, least), min(8 * high, most)
    return rounded(rng.uniform(low, high, shape), name)

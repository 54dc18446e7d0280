"""The workarounds for scales, zero points and small types."""

from .cases import matmul, relaid, reorder
from .sample import Sample

_INT8 = "u8", "s8", "f32"
_WIDENED = "f32", "s4", "f32"
_MATRIX, _SMALL = [1024, 1024], [6, 8]


def _reorders(src, dst, small=_SMALL, large=_MATRIX, spared=None, direct=None, **rest):
    near_miss = spared and reorder(large, src, dst, **spared)
    return Sample(*(reorder(dims, src, dst, **rest) for dims in (small, large)), direct, near_miss)


def _matmuls(types, spared, isa="AVX2", **rest):
    small, large = (4, 32, 16), (256, 1024, 1024)
    cases = (matmul(*sizes, types, **rest) for sizes in (small, large))
    return Sample(*cases, spared=matmul(*large, types, **rest | spared), isa=isa)


def _shifted_weights(m, k, n, of="s32", mask=2, weights="s4"):
    types = "f32", weights, "f32"
    return matmul(m, k, n, types, fpmath="strict", zero_points={"weights": (of, mask)})


def _grouped(m, k, n, group, of="f32"):
    base = matmul(m, k, n, ("bf16", "s8", "f32"), fpmath="bf16")
    return relaid(base, weights="transposed") | {"scales": {"weights": (of, 3, [group, 1])}}


SAMPLES = {
    "matmul_transposed_groups": Sample(
        _grouped(4, 96, 16, 48),
        _grouped(16, 960, 1024, 48),
        spared=_grouped(16, 960, 1024, 32),
        isa="AVX512_CORE_BF16",
    ),
    "reorder_zero_points": _reorders(
        "f32", "u8", zero_points={"dst": ("s32", 2)}, spared={"zero_points": {"dst": ("s32", 0)}}
    ),
    "reorder_scales_apart": _reorders(
        "f32",
        "f32",
        [3, 4, 5],
        [16, 256, 256],
        scales={"dst": ("f32", 5)},
        spared={"scales": {"dst": ("f32", 6)}},
    ),
    "reorder_table_types": _reorders("f32", "f32", scales={"src": ("bf16", 0)}),
    "reorder_to_4_bits": _reorders("f32", "s4", scales={"dst": ("f32", 0)}),
    "reorder_unknown_types": _reorders("s8", "s4"),
    "reorder_4_bit_layouts": Sample(
        *(relaid(reorder(dims, "u4", "f32"), dst="plain rows") for dims in (_SMALL, _MATRIX)),
        direct=reorder(_MATRIX, "u4", "f32"),
    ),
    "matmul_result_scales": _matmuls(
        _INT8, {"scales": {"dst": ("f32", 0)}}, scales={"dst": ("f32", 2)}
    ),
    "matmul_input_tables": _matmuls(
        _INT8, {"scales": {"weights": ("f32", 2)}}, scales={"weights": ("f32", 1)}
    ),
    "matmul_scale_types": _matmuls(
        _WIDENED,
        {"scales": {"weights": ("f32", 2)}},
        "AVX512_CORE",
        fpmath="strict",
        scales={"weights": ("e8m0", 2, [1, 1])},
    ),
    "matmul_4_bit_zero_points": Sample(
        _shifted_weights(4, 32, 16, "s4", weights="s8"),
        _shifted_weights(16, 1024, 1024, "s4", weights="s8"),
        spared=_shifted_weights(16, 1024, 1024, "s4"),
    ),
    "matmul_wide_zero_points": Sample(
        _shifted_weights(4, 32, 16),
        _shifted_weights(16, 1024, 1024),
        direct=_shifted_weights(16, 1024, 1024, "s8"),
        spared=_shifted_weights(16, 1024, 1024, mask=0),
        lacking="avx512vl",
    ),
    "odd_4_bit_zero_points": _reorders(
        "s8",
        "f32",
        [5, 7],
        [1023, 1023],
        zero_points={"src": ("u4", 3)},
        direct=reorder([1024, 1024], "s8", "f32", zero_points={"src": ("u4", 3)}),
    ),
    "matmul_unconverted_result": Sample(
        *(matmul(*sizes, ("u8", "s4", "f32")) for sizes in ((4, 16, 24), (256, 1024, 1024))),
        isa="AVX512_CORE",
    ),
    "reorder_scaled_sum": _reorders(
        "f32", "f32", [33, 65], [1023, 1023], scales={"dst": ("f32", 0)}, post_ops=[("sum", 0.625)]
    ),
    "matmul_odd_4_bit_weights": Sample(
        *(matmul(m, 1, n, _WIDENED, fpmath="strict") for m, n in ((3, 17), (1024, 1023)))
    ),
}

"""The workarounds for layouts, sizes and addresses."""

from .cases import (
    IMAGES,
    binary,
    case,
    changed,
    convolution,
    inner_product,
    matmul,
    normalization,
    relaid,
    resampling,
    softmax,
    t,
)
from .sample import Sample

_PADDED = [8, 60, 56, 56]


def _prelu(dims, weights, layout="plain", **tensors):
    data = t(dims, layout=layout)
    return case(
        "prelu",
        {"src": data, "weights": t(weights, layout=layout), "dst": data} | tensors,
        "backward",
    )


def _upsampling(side, channels=256):
    return resampling(
        t([1, channels, side, side], layout="last"), t([1, channels, 65, 65], layout="last")
    )


def _repeated(base, axis, times):
    return base | {"repeat": {"times": times, "axes": {"src": axis, "dst": axis}}}


def _doubling(batch, shift):
    return _repeated(resampling(t([3, 64, 32, 32]), t([3, 64, 64, 64]), shift=shift), 0, batch // 3)


def _tall_image(times):
    base = resampling(t([1, 16, 3, 8192], layout="last"), t([1, 16, 3, 4], layout="last"))
    return _repeated(base, 2, times) | {"options": {"alg_kind": "resampling_nearest"}}


def _tall_pooling(times):
    options = {"alg_kind": "pooling_max", "kernel": [2, 2], "strides": [2, 2]}
    options |= {key: [0, 0] for key in ("dilation", "padding_l", "padding_r")}
    tensors = {"src": t([1, 64, 768, 64], "u8", "last"), "dst": t([1, 64, 384, 32], "u8", "last")}
    return _repeated(case("pooling", tensors, options=options), 2, times)


def _int8_convolution(batch, channels, side):
    dims = [batch, channels, side, side]
    return convolution(t(dims, "u8"), t([channels, channels, 1, 1], "s8"), t(dims))


def _late_vectors(m, k, strides):
    late = {name: [0, 1, 2] for name in ("src", "weights", "dst")}
    return relaid(matmul(m, k, 1, batch=[2], late=late), dst=strides)


def _cache(batch):
    """A query by the first 1000 of 2048 keys, for each of 8 heads."""
    strides = [8 * 2048 * 128, 2048 * 128, 1, 128][-2 - len(batch) :]
    return relaid(matmul(4, 128, 1000, batch=batch), weights=strides)


def _prelu_in_place(dims):
    return case("prelu", dict.fromkeys(["src", "weights", "dst"], t(dims)), in_place=True)


def _prelu_of_bytes(dims, weights):
    return case("prelu", {"src": t(dims), "weights": t(weights, "s8"), "dst": t(dims)})


def _gathered(dims, of):
    return changed(binary(t(dims, of, "last")), src_1=t(dims))


def _swapped_product(batch, size):
    return inner_product(*(t([rows, size, 3, 3], layout="swapped") for rows in (batch, batch + 2)))


SAMPLES = {
    "idle_strides": Sample(
        resampling(t([2, 18, 1, 1]), t([2, 18, 3, 3], layout="last")),
        _upsampling(1),
        direct=_upsampling(2),
    ),
    "submemories": Sample(
        softmax(t([2, 4, 6], layout="plain rows")),
        softmax(t(IMAGES, layout="plain rows")),
        spared=_cache([1, 8]),
    ),
    "mixed_layouts": Sample(
        *(
            relaid(normalization("layer", t(dims), None, []), dst="swapped")
            for dims in ([3, 4, 6], [8, 128, 768])
        )
    ),
    "prelu_gradient_layout": Sample(
        *(
            _prelu(dims, [1, *dims[1:]], diff_weights=t([1, *dims[1:]], layout="last"))
            for dims in ([2, 4, 3, 5], IMAGES)
        )
    ),
    "prelu_padded_weights": Sample(
        *(_prelu(dims, dims, "8") for dims in ([1, 18, 1, 1], _PADDED)), isa="AVX512_CORE"
    ),
    "prelu_channel_order": Sample(
        *(_prelu(dims, [1, dims[1], 1, 1], "adbc") for dims in ([2, 7, 35, 3], IMAGES))
    ),
    "prelu_weights_by_row": Sample(
        *(_prelu(dims, [1, *dims[1:3], 1]) for dims in ([2, 4, 5, 8], IMAGES)),
        direct=_prelu(IMAGES, [1, 64, 1, 1]),
    ),
    "gemm_convolution_weights": Sample(
        _int8_convolution(2, 6, 1), _int8_convolution(64, 512, 1), isa="AVX512_CORE"
    ),
    "pointwise_deconvolution_weights": Sample(
        *(
            convolution(t(dims), t([dims[1], dims[1], 1, 1]), t(dims), "deconvolution")
            for dims in ([2, 16, 7, 9], IMAGES)
        ),
        isa="AVX512_CORE",
    ),
    "inner_product_order": Sample(
        *(
            inner_product(t([n, c, 3, 2], layout="any"), t([1, c, 3, 2]))
            for n, c in ((16, 16), (256, 512))
        )
    ),
    "softmax_padded_bytes": Sample(
        *(softmax(t(dims, "s8", "16")) for dims in ([2, 4, 6, 6], _PADDED)),
        direct=softmax(t(IMAGES, "s8", "16")),
        isa="AVX512_CORE",
    ),
    "softmax_gradient_padding": Sample(
        *(
            softmax(t(dims, layout="8"), "backward", 3, diff_src=t(dims, "bf16", "8"))
            for dims in ([2, 3, 2, 65], _PADDED)
        ),
        direct=softmax(t(_PADDED, layout="8"), "backward", 3),
        isa="AVX512_CORE",
    ),
    "resampling_narrow_source": Sample(
        *(
            resampling(t([n, c, 1, 1]), t([n, c, rows, 1], layout="any"))
            for n, c, rows in ((1, 3, 2), (8, 256, 64))
        )
    ),
    "resampling_one_pixel": Sample(
        *(resampling(t(dims), t(dims)) for dims in ([2, 16, 1, 1], [256, 1024, 1, 1])),
        isa="AVX512_CORE",
    ),
    "resampling_alignment": Sample(
        _doubling(600, 16), _doubling(96, 16), _doubling(96, 0), _doubling(96, 0), is_slow=True
    ),
    "resampling_beyond_4_gib": Sample(_tall_image(3000), _tall_image(3000), is_slow=True),
    "pooling_beyond_2_gib": Sample(
        _tall_pooling(690), _tall_pooling(690), direct=_tall_pooling(680), is_slow=True
    ),
    "matmul_bias_layout": Sample(
        *(
            changed(matmul(m, k, n, batch=[1]), bias=t([1, 1, n], layout="16"))
            for m, k, n in ((5, 3, 4), (256, 1024, 1024))
        ),
        isa="AVX512_CORE",
    ),
    "matmul_late_strides": Sample(
        _late_vectors(17, 2, [51, 3, 102]),
        _late_vectors(1024, 1024, [3072, 3, 6144]),
        direct=_late_vectors(1024, 1024, "plain"),
        spared=_late_vectors(1024, 1024, "plain"),
    ),
    "matmul_uneven_batch": Sample(
        *(relaid(matmul(m, m, m, batch=[3, 2]), src="swapped") for m in (5, 128))
    ),
    "group_normalization_rows": Sample(
        *(
            normalization("group", t(dims), None, ["use_scale"], groups=2)
            for dims in ([24, 4], [1024, 1024])
        ),
        direct=normalization("group", t([1024, 1024, 1]), None, ["use_scale"], groups=2),
    ),
    "prelu_in_place": Sample(
        *(_prelu_in_place(dims) | {"threads": 2} for dims in ([3, 15], [7, 63, 55, 55])),
        spared=_prelu_in_place(IMAGES),
    ),
    "prelu_narrow_weights": Sample(
        *(_prelu_of_bytes(dims, dims) for dims in ([5, 24, 32], IMAGES)),
        direct=_prelu_of_bytes([7, 73, 55, 57], [7, 73, 55, 57]),
        spared=_prelu_of_bytes(IMAGES, [1, 64, 1, 1]),
        lacking="avx512vl",
    ),
    "binary_gathered_source": Sample(
        _gathered([2, 17, 16], "u8"), _gathered(IMAGES, "u8"), spared=_gathered(IMAGES, "f32")
    ),
    "inner_product_batch_order": Sample(_swapped_product(5, 3), _swapped_product(256, 256)),
    "matmul_strided_column": Sample(
        *(
            relaid(matmul(m, k, 1, ("s8", "s8", "f32")), dst=[3, 1])
            for m, k in ((17, 100), (4096, 1024))
        )
    ),
}

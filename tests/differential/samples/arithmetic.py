"""The workarounds for kernels that compute something else, or crash, in usual layouts."""

from .cases import (
    IMAGES,
    adding,
    changed,
    convolution,
    inner_product,
    lrn,
    normalization,
    t,
    windowed,
)
from .sample import Sample

_TOKENS = [1024, 768]


def _with_bias(base, of):
    return changed(base, bias=t([base["tensors"]["dst"][1][1]], of))


def _bias_gradient(batch, size, of):
    base = _with_bias(
        inner_product(t([batch, size]), t([size, size]), prop_kind="backward_weights"), "f32"
    )
    return changed(base, diff_bias=t([size], of))


def _shift_gradient(dims):
    base = normalization("layer", t(dims), "backward", ["use_shift"], dims[:1])
    return changed(base, shift=t(dims[1:]), diff_shift=t(dims[1:]))


def _pointwise(dims, dst):
    return convolution(
        t(dims, layout="last"), t([dims[1], dims[1], 1, 1], layout="any"), t(dims, dst, "last")
    )


def _strided_deconvolution(batch, channels, side):
    src = t([batch, channels, side, side], "s8", "last")
    dst = t([batch, channels, 2 * side, 2 * side], layout="last")
    return convolution(src, t([channels, channels, 2, 2], "s8", "any"), dst, "deconvolution", 2)


def _signed_gradient(batch, channels, side):
    dims = [batch, channels, side, side]
    gradients = {"diff_src": t(dims, "s8", "last"), "diff_dst": t(dims, "u8", "last")}
    weights = t([channels, channels, 1, 1], "s8", "any")
    base = convolution(t(dims, "u8"), weights, t(dims), prop_kind="backward_data")
    return changed(base, **gradients)


def _empty_rows(batch, channels, side):
    src = t([batch, channels, side, side], "s8", "last")
    dst = t([batch, channels, 3 * side, 3 * side], layout="last")
    return convolution(src, t([channels, channels, 1, 1], "s8", "any"), dst, "deconvolution", 3)


def _dilated_gradient(batch, groups, side):
    src, dst = (
        t([batch, groups, side + 4, 40], "bf16", "last"),
        t([batch, 2 * groups, side, 38], "bf16", "last"),
    )
    base = convolution(
        src, t([groups, 2, 1, 3, 3], "bf16", "any"), dst, prop_kind="backward_weights"
    )
    return base | {"options": base["options"] | {"dilates": [1, 0]}}


def _empty_windows(batch, channels, rows):
    src = t([batch, channels, 3 * rows, 1], "s8", "last")
    dst = t([batch, channels, rows + 1, 1], layout="last")
    base = convolution(src, t([channels, channels, 2, 2], "s8", "any"), dst, stride=3)
    window = {"dilates": [0, 1], "padding_l": [1, 1], "padding_r": [1, 1]}
    return base | {"options": base["options"] | window}


def _gemm_convolution(channels, side):
    """With more padding than the faster kernels take."""
    src, dst = t([1, 8, side, 4], "u8", "last"), t([1, channels, side, 1], layout="last")
    base = _with_bias(convolution(src, t([channels, 8, 3, 5], "s8", "any"), dst), "bf16")
    window = {"strides": [1, 2], "dilates": [0, 2], "padding_l": [2, 8], "padding_r": [0, 2]}
    return base | {"options": base["options"] | window, "seed": 17982}


def _strided_bytes(batch, channels, side):
    src = t([batch, channels, 2 * side], "u8", "last")
    dst = t([batch, 32, side], layout="last")
    return convolution(src, t([32, channels, 1], "s8", "any"), dst, stride=2, shift=None)


def _few_channels(batch, channels, side):
    src = t([batch, channels, 2 * side, side], layout="last")
    dst = t([batch, 17, side, side], layout="last")
    base = convolution(
        src, t([17, channels, 1, 1], layout="any"), dst, prop_kind="backward_weights"
    )
    return windowed(base, strides=[2, 1]) | {"scratchpad": True, "threads": 1}


def _long_rows(batch, channels, side):
    src = t([batch, channels, side], "u8", "last")
    dst = t([batch, 20, 3 * side + 1], layout="last")
    base = convolution(src, t([20, channels, 3], "s8", "any"), dst, "deconvolution", 3)
    return windowed(base, padding_l=[1])


def _uneven_rows(batch, channels, side):
    src = t([batch, channels, side, side], layout="last")
    dst = t([batch, channels, 2 * side - 1, 2 * side - 1], layout="last")
    base = convolution(src, t([channels, channels, 3, 3], layout="any"), dst, "deconvolution", 2)
    return adding(windowed(base, padding_l=[1, 1], padding_r=[1, 1]), dst)


def _corrected_rows(batch, channels, side, width):
    src = t([batch, channels, side, side], "s8", "last")
    dst = t([batch, channels, 2 * side, width], layout="last")
    base = convolution(src, t([channels, channels, 2, 3], "s8", "any"), dst, "deconvolution")
    return windowed(base, strides=[2, 3], padding_r=[0, 3 * side - width])


def _narrow_groups(batch, side):
    src, dst = t([batch, 2, side + 2, side + 2], "s8", "any"), [batch, 96, side, side]
    return convolution(src, t([2, 48, 1, 3, 3], "s8", "any"), t(dst, "f32", "any"))


def _flat_source(batch, side):
    src, dst = (
        t([batch, 1, 1, side, side], "bf16", "any"),
        t([batch, 16, 1, side, side], "f32", "any"),
    )
    base = convolution(src, t([16, 1, 3, 3, 3], "bf16", "any"), dst)
    return windowed(base, padding_l=[1, 1, 1], padding_r=[1, 1, 1])


def _16_bit_weights(dims, dst):
    weights = t([dims[1], dims[1], 3, 3], "bf16", "any")
    base = convolution(t(dims, layout="last"), weights, t(dims, dst, "last"))
    return windowed(base, padding_l=[1, 1], padding_r=[1, 1])


def _short_rows(batch, channels):
    src, dst = (t([batch, channels, 1], "bf16", "any"),) * 2
    weights = t([channels, channels, 3], "bf16", "any")
    base = convolution(src, weights, dst, stride=3, prop_kind="backward_weights")
    return windowed(base, padding_l=[2])


def _depthwise_bias(batch, groups, side):
    src, dst = (t([batch, groups, size, size], layout="8") for size in (side + 1, side))
    base = convolution(
        src, t([groups, 1, 1, 2, 2], layout="any"), dst, prop_kind="backward_weights"
    )
    return changed(base, bias=t([groups]), diff_bias=t([groups], "bf16"))


SAMPLES = {
    "rms_gradient": Sample(
        *(
            normalization("layer", t(dims), "backward", ["rms_norm"], dims[:1])
            for dims in ([5, 16], _TOKENS)
        ),
        spared=normalization("layer", t(_TOKENS), "backward", [], _TOKENS[:1]),
    ),
    "unused_gradients": Sample(
        *(
            normalization("batch", t(dims), "backward_data", ["use_scale"], dims[1:2])
            for dims in ([3, 4, 5], IMAGES)
        ),
        direct=changed(
            normalization("batch", t(IMAGES), "backward", ["use_scale"], [64]), diff_scale=t([64])
        ),
    ),
    "layer_normalization_shift": Sample(_shift_gradient([5, 16]), _shift_gradient(_TOKENS)),
    "lrn_last_channels": Sample(
        *(
            lrn(t(dims, layout="last"), "backward", "across_channels", 7)
            for dims in ([2, 20, 3, 3], [8, 60, 56, 56])
        ),
        spared=lrn(t([8, 60, 56, 56], layout="last"), "backward", "across_channels", 5),
        isa="AVX512_CORE",
    ),
    "lrn_wide_window": Sample(
        *(
            lrn(t(dims, "bf16", "last"), "backward", "across_channels", 7)
            for dims in ([2, 32, 3, 3], IMAGES)
        ),
        spared=lrn(t(IMAGES, "bf16", "last"), "backward", "across_channels", 5),
        isa="AVX512_CORE",
    ),
    "lrn_without_neighbours": Sample(
        *(
            lrn(t(dims, layout="last"), "backward", "across_channels", 1)
            for dims in ([2, 5, 3, 3], IMAGES)
        ),
        direct=lrn(t(IMAGES, layout="last"), "backward", "across_channels", 3),
        isa="AVX512_CORE",
    ),
    "lrn_even_window": Sample(
        *(
            lrn(t(dims, layout="last"), None, "within_channel", 4)
            for dims in ([1, 16, 6, 5], IMAGES)
        )
    ),
    "inner_product_bias_gradient": Sample(
        _bias_gradient(100, 48, "bf16"),
        _bias_gradient(256, 1024, "bf16"),
        _bias_gradient(256, 1024, "f32"),
        isa="AVX512_CORE",
        lacking="avx512_bf16",
    ),
    "narrow_result_of_f32": Sample(
        _pointwise([2, 32, 2, 2], "bf16"),
        _pointwise(IMAGES, "bf16"),
        _pointwise(IMAGES, "f32"),
        isa="AVX512_CORE",
        lacking="avx512_bf16",
    ),
    "gemm_convolution_signed_gradient": Sample(
        _signed_gradient(2, 2, 3), _signed_gradient(8, 64, 28)
    ),
    "strided_deconvolution_of_s8": Sample(
        _strided_deconvolution(2, 16, 3), _strided_deconvolution(8, 64, 28), isa="AVX512_CORE"
    ),
    "deconvolution_empty_rows": Sample(
        _empty_rows(1, 16, 2), _empty_rows(8, 64, 20), isa="AVX512_CORE"
    ),
    "convolution_dilated_gradient": Sample(
        _dilated_gradient(1, 2, 2), _dilated_gradient(8, 32, 40), isa="AVX512_CORE"
    ),
    "convolution_empty_windows": Sample(
        _empty_windows(3, 5, 1), _empty_windows(8, 64, 1024), isa="AVX512_CORE"
    ),
    "gemm_convolution_bias": Sample(
        _gemm_convolution(20, 8), _gemm_convolution(256, 1024), isa="AVX512_CORE"
    ),
    "pointwise_strided_bytes": Sample(
        _strided_bytes(2, 3, 4),
        _strided_bytes(8, 72, 4096) | {"shift": 0},
        spared=_strided_bytes(8, 64, 4096) | {"shift": 0},
    ),
    "pointwise_few_channels": Sample(
        _few_channels(1, 4, 16), _few_channels(8, 3, 112), _few_channels(8, 16, 112)
    ),
    "deconvolution_corrections": Sample(
        _corrected_rows(1, 16, 5, 13),
        _corrected_rows(8, 64, 28, 82),
        spared=_corrected_rows(8, 64, 28, 84),
        isa="AVX512_CORE_VNNI",
    ),
    "convolution_flat_source": Sample(
        _flat_source(1, 5), _flat_source(8, 112), isa="AVX512_CORE_BF16"
    ),
    "convolution_group_sums": Sample(
        _narrow_groups(2, 5), _narrow_groups(8, 112), isa="AVX512_CORE_VNNI"
    ),
    "convolution_16_bit_weights": Sample(
        _16_bit_weights([2, 32, 2, 2], "s32"),
        _16_bit_weights(IMAGES, "s32"),
        _16_bit_weights(IMAGES, "f32"),
        isa="AVX512_CORE_BF16",
    ),
    "deconvolution_long_rows": Sample(_long_rows(2, 8, 22), _long_rows(8, 64, 2048)),
    "deconvolution_uneven_rows": Sample(
        _uneven_rows(2, 16, 1) | {"shift": None},
        _uneven_rows(8, 64, 28),
        spared=adding(_uneven_rows(8, 64, 28), t([1, 64, 1, 1])),
    ),
    "convolution_short_rows": Sample(_short_rows(1, 32), _short_rows(256, 256), isa="AVX512_CORE"),
    "depthwise_bias_gradient": Sample(_depthwise_bias(2, 4, 3), _depthwise_bias(8, 60, 56)),
}

"""The workarounds for post-ops."""

from .cases import (
    IMAGES,
    adding,
    binary,
    changed,
    convolution,
    inner_product,
    matmul,
    normalization,
    pooling,
    relaid,
    resampling,
    same,
    softmax,
    t,
)
from .sample import Sample


def _select(base, condition):
    dims = base["tensors"]["dst"][1]
    tensors = {"operand_0": t(dims), "condition_0": t(condition, "s8")}
    return changed(base, **tensors) | {"post_ops": [("binary", "select")]}


def _late_batch(m, k, n):
    late = {"src": [1], "dst": [1]}
    return adding(matmul(m, k, n, batch=[3], late=late), t([3, 1, n]))


def _two_relus(dims):
    flags = ["use_global_stats", "fuse_norm_relu"]
    base = normalization("batch", t(dims, "s8", "last"), None, flags, [dims[1]])
    return base | {"post_ops": [("eltwise", "relu", 0.25, 0.0)]}


def _two_prelus(m, k, n):
    """Only the reference kernel takes a result that is transposed."""
    post_ops = [("prelu", 0), ("eltwise", "linear", -1.0, 0.0), ("prelu", 3)]
    return relaid(matmul(m, k, n, post_ops=post_ops), dst="transposed")


def _narrow_comparison(batch, width, how="gt"):
    src, dst = t([batch, 32, width + 2], "u8", "last"), t([batch, 8, width], "u8", "last")
    base = convolution(src, t([2, 4, 16, 3], "s8", "any"), dst)
    return adding(base, t([1, 8, 1])) | {"post_ops": [("binary", how)]}


def _compared_blocks(n, c, size, how="gt"):
    src, dst = (t([n, c, side, side], layout="8") for side in (size, 2 * size))
    return adding(resampling(src, dst), t([1, c, 1, 1], "s8")) | {"post_ops": [("binary", how)]}


def _two_rows(dims):
    row = t([1, 1, dims[2]])
    post_ops = [("eltwise", "abs", 0.0, 0.0), ("binary", "mul"), ("binary", "add")]
    return changed(binary(t(dims)), operand_1=row, operand_2=row) | {"post_ops": post_ops}


_LINEAR = {"alg_kind": "eltwise_linear", "alpha": 0.75, "beta": 3.0}
_TWO_SUMS = [("sum", 1.0, 0, "undef"), ("sum", -1.5, 0, "u8")]
_POOLED = [*IMAGES[:2], 28, 28]
_TOKENS = [8, 128, 768]

SAMPLES = {
    "operand_in_unusual_layout": Sample(
        *(
            adding(binary(t(dims, layout="swapped")), t([1, dims[1], 1]))
            for dims in ([3, 16, 6], _TOKENS)
        ),
        direct=adding(binary(t(_TOKENS)), t([1, 128, 1])),
        spared=adding(binary(t(_TOKENS)), t([1, 128, 1])),
    ),
    "operand_of_one_pixel": Sample(
        *(adding(softmax(t([n, c, 1, 1])), t([1, c, 1, 1])) for n, c in ((2, 20), (256, 1000))),
    ),
    "binary_row_operand": Sample(
        *(adding(binary(t(dims, "s8")), t([1, 1, dims[2]])) for dims in ([2, 4, 70], _TOKENS)),
        spared=adding(binary(t(_TOKENS)), t([1, 1, 768])),
    ),
    "pooling_full_operand": Sample(
        adding(pooling([2, 4, 6, 6]), t([2, 4, 3, 3])),
        adding(pooling(IMAGES), t(_POOLED)),
        spared=adding(pooling(IMAGES), t([1, 64, 1, 1])),
        isa="AVX512_CORE",
    ),
    "pooling_lowest_value": Sample(
        *(
            pooling(dims, "u8", post_ops=[("eltwise", "square", 0.0, 0.0)])
            for dims in ([2, 64, 6, 6], IMAGES)
        )
    ),
    "matmul_operand_layout": Sample(
        *(
            adding(relaid(matmul(m, k, n, batch=[2, 3]), dst="acbd"), t([1, 1, m, n]))
            for m, k, n in ((5, 3, 17), (128, 256, 256))
        ),
        direct=adding(matmul(128, 256, 256, batch=[2, 3]), t([1, 1, 128, 256])),
        spared=adding(matmul(256, 1024, 1024), t([256, 1024])),
    ),
    "matmul_swapped_operand": Sample(
        *(
            adding(relaid(matmul(m, m, 1, batch=[b]), src="transposed"), t([1, m, 1]))
            for b, m in ((2, 17), (16, 512))
        ),
    ),
    "matmul_late_operand": Sample(
        _late_batch(5, 2, 17),
        _late_batch(128, 512, 512),
        adding(matmul(128, 512, 512, batch=[3]), t([3, 1, 512])),
    ),
    "matmul_prelu": Sample(
        *(
            matmul(*sizes, batch=[2], post_ops=[("prelu", 6)])
            for sizes in ((2, 4, 3), (128, 768, 768))
        ),
        spared=matmul(128, 768, 768, batch=[2], post_ops=[("prelu", 4)]),
    ),
    "prelu_after_prelu": Sample(_two_prelus(5, 3, 7), _two_prelus(128, 64, 128)),
    "inner_product_lone_prelu": Sample(
        *(
            inner_product(t([n, k], "bf16"), t([k, k], "bf16"), post_ops=[("prelu", 2)])
            for n, k in ((5, 7), (256, 1024))
        ),
        isa="AVX512_CORE",
    ),
    "batch_normalization_two_relus": Sample(_two_relus([2, 8, 4, 4]), _two_relus(IMAGES)),
    "resampling_narrow_comparison": Sample(
        _compared_blocks(1, 8, 3),
        _compared_blocks(8, 64, 28),
        _compared_blocks(8, 64, 28, "add"),
        isa="AVX512_CORE",
    ),
    "convolution_narrow_comparison": Sample(
        _narrow_comparison(2, 28),
        _narrow_comparison(8, 4096),
        _narrow_comparison(8, 4096, "add"),
        isa="AVX512_CORE",
    ),
    "comparison_without_masks": Sample(
        *(
            adding(softmax(t(dims)), t(dims)) | {"post_ops": [("binary", "lt")]}
            for dims in ([9, 33], [1024, 1000])
        )
    ),
    "resampling_wide_blocks": Sample(
        *(
            adding(
                resampling(t(dims, layout="16"), t([*dims[:2], 28, 28], "s8", "16")),
                t([1, dims[1], 1, 1]),
            )
            for dims in ([1, 32, 9, 9], IMAGES)
        )
    ),
    "sum_after_sum": Sample(
        *(
            resampling(t(dims), t([*dims[:2], 16, 16], "s8", "last"), post_ops=_TWO_SUMS)
            for dims in ([1, 16, 2, 5], IMAGES)
        )
    ),
    "dirty_padding": Sample(
        *(
            same("eltwise", t(dims, "s8", "16"), None, _LINEAR)
            for dims in ([1, 17, 5, 2], [8, 60, 56, 56])
        )
    ),
    "select_condition": Sample(
        _select(matmul(33, 9, 16), [33, 16]) | {"seed": 0},
        _select(matmul(256, 1024, 1024), [256, 1024]) | {"seed": 0},
    ),
    "binary_two_row_operands": Sample(_two_rows([2, 4, 24]), _two_rows(_TOKENS)),
}

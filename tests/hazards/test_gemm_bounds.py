"""sgemm and the integer gemms."""

import numpy as np
import pytest
from support.tensors import numbers, refused

import dnnl


def arguments(**changes):
    """C = 2 A B + C, with A = 1, B = -1 and C = -1."""
    return {
        **{"transa": "N", "transb": "N", "M": 300, "N": 100, "K": 200, "alpha": 2.0, "beta": 1.0},
        **{"A": np.ones(300 * 200, np.float32), "lda": 200},
        **{"B": -np.ones(200 * 100, np.float32), "ldb": 100},
        **{"C": -np.ones(300 * 100, np.float32), "ldc": 100},
        **changes,
    }


def test_the_known_answer():
    given = arguments()
    dnnl.sgemm(**given)
    assert (given["C"] == -401).all()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"lda": 300, "ldb": 200, "ldc": 300}, "A: expected at least 359600 bytes .* got 240000"),
        ({"ldb": 101}, "B: expected at least .* with ldb = 101"),
        ({"ldc": 101}, "C: expected at least"),
        ({"lda": 199}, "lda: expected at least 200, a row of A, got 199"),
        ({"transa": "T"}, "lda: expected at least 300"),
        ({"transb": "P"}, "transb: expected 'N' or 'T'"),
        ({"M": -1}, "M: expected a value from 0"),
        ({"M": 2**62}, "A: expected at least"),
        ({"B": None}, "B: expected a buffer .* got a null pointer"),
    ],
)
def test_arguments_that_do_not_fit_the_buffers(changes, message):
    given = arguments(**changes)
    with refused(message):
        dnnl.sgemm(**given)
    assert (given["C"] == -1).all()


def test_a_result_that_overlaps_an_operand():
    given = arguments()
    with refused("C: expected a buffer of its own, got one that overlaps A"):
        dnnl.sgemm(**given | {"C": given["A"][100:]})


def test_blocks_of_one_matrix_are_valid():
    whole = numbers(4, 12)
    expected = whole[:, :4].T @ whole[:, 4:8]
    flat = whole.reshape(-1)
    dnnl.sgemm("t", "n", 4, 4, 4, 1.0, flat, 12, flat[4:], 12, 0.0, flat[8:], 12)
    np.testing.assert_array_equal(whole[:, 8:], expected)


def test_a_product_over_no_elements_still_scales_the_result():
    given = arguments(K=0, beta=3.0)
    dnnl.sgemm(**given)
    assert (given["C"] == -3).all()


@pytest.mark.parametrize(("name", "dtype"), [("gemm_u8s8s32", np.uint8), ("gemm_s8s8s32", np.int8)])
@pytest.mark.parametrize(("offsetc", "shape"), [("F", (1, 1)), ("C", (5, 1)), ("r", (1, 4))])
def test_integer_gemms_need_their_offsets(name, dtype, offsetc, shape):
    a, b = numbers(5, 3, dtype=dtype), 2 * numbers(3, 4, dtype=np.int8)
    c, offsets = np.zeros((5, 4), np.int32), numbers(*shape, dtype=np.int32)

    def multiply(co, lda=3):
        getattr(dnnl, name)("N", "N", offsetc, 5, 4, 3, 1.0, a, lda, 0, b, 4, 0, 0.0, c, 4, co)

    with refused(f"co: expected .*{offsets.size} offsets"):
        multiply(offsets.reshape(-1)[1:])
    with refused("A: expected at least 19 bytes"):
        multiply(offsets, lda=4)
    multiply(offsets)
    np.testing.assert_array_equal(c, a.astype(np.int32) @ b + offsets)

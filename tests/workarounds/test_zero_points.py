"""The differential suite draws small zero points, which fit any type that a route gives them."""

import numpy as np
import pytest
from support.releases import only_on

import dnnl
from dnnl import memory


@only_on(">=3.11")
@pytest.mark.parametrize("weights_type", [np.int8, np.uint8])
def test_a_matmul_takes_any_s32_zero_point_for_a_column(weights_type):
    engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
    rng = np.random.default_rng(0)
    src = rng.integers(-4, 5, [4, 32]).astype("f")
    weights = rng.integers(0, 128, [32, 19]).astype(weights_type)
    dst, points = np.zeros([4, 19], "f"), rng.integers(0, 100, 19, np.int32)
    arrays = {
        dnnl.DNNL_ARG_SRC: src,
        dnnl.DNNL_ARG_WEIGHTS: weights,
        dnnl.DNNL_ARG_DST: dst,
        dnnl.DNNL_ARG_ATTR_ZERO_POINTS | dnnl.DNNL_ARG_WEIGHTS: points,
    }
    arguments = {key: memory.from_array(array, engine) for key, array in arrays.items()}
    attr = dnnl.primitive_attr()
    attr.set_fpmath_mode(dnnl.fpmath_mode.strict, True)
    attr.set_zero_points_mask(dnnl.DNNL_ARG_WEIGHTS, 0b10)
    descs = [each.get_desc() for each in arguments.values()][:3]
    matmul = dnnl.matmul(dnnl.matmul.primitive_desc(engine, *descs, attr))
    for last in (-1000, -129, -128, -1, 0, 127, 128, 255, 256, 1000):
        points[-1] = last
        matmul.execute(dnnl.stream(engine), arguments)
        np.testing.assert_array_equal(dst, src @ (weights - points), f"with {last}")

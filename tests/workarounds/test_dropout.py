"""The differential suite does not vary dropout, which a route must keep in its place."""

import numpy as np
import pytest
from support.releases import only_on

import dnnl
from dnnl import memory


@only_on(">=3.11")
@pytest.mark.parametrize("mask", [1, 2, 3])
def test_a_matmul_drops_its_bias_too_whatever_its_scales(mask):
    engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
    rng = np.random.default_rng(0)
    src, weights, bias = (rng.uniform(1, 2, dims).astype("f") for dims in ([6, 8], [8, 5], [1, 5]))
    scales = rng.uniform(1, 2, [8 if mask & 1 else 1, 5 if mask & 2 else 1]).astype("f")
    dst, kept = np.zeros([6, 5], "f"), np.zeros([6, 5], np.uint8)
    arrays = {
        dnnl.DNNL_ARG_SRC: src,
        dnnl.DNNL_ARG_WEIGHTS: weights,
        dnnl.DNNL_ARG_BIAS: bias,
        dnnl.DNNL_ARG_DST: dst,
        dnnl.DNNL_ARG_ATTR_SCALES | dnnl.DNNL_ARG_WEIGHTS: scales.ravel(),
        dnnl.DNNL_ARG_ATTR_DROPOUT_MASK: kept,
        dnnl.DNNL_ARG_ATTR_DROPOUT_PROBABILITY: np.float32([0.5]),
        dnnl.DNNL_ARG_ATTR_DROPOUT_SEED: np.int32([7]),
    }
    arguments = {key: memory.from_array(array, engine) for key, array in arrays.items()}
    attr = dnnl.primitive_attr()
    attr.set_scales_mask(dnnl.DNNL_ARG_WEIGHTS, mask)
    attr.set_dropout(arguments[dnnl.DNNL_ARG_ATTR_DROPOUT_MASK].get_desc())
    descs = [each.get_desc() for each in arguments.values()][:4]
    pd = dnnl.matmul.primitive_desc(engine, *descs, attr)
    dnnl.matmul(pd).execute(dnnl.stream(engine), arguments)
    assert 0 < kept.sum() < kept.size
    np.testing.assert_allclose(dst, 2 * kept * (src @ (weights * scales) + bias), rtol=1e-5)

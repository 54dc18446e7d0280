"""The arguments that attributes add: right ones give NumPy's result, and wrong ones raise."""

import numpy as np
import pytest
from support.descs import F32, OPERAND, chosen, plain
from support.executions import execution
from support.releases import only_on, release_is
from support.tensors import attributes, matmul_of, numbers, refused, shared

import dnnl
from dnnl import DNNL_ARG_DST as DST
from dnnl import DNNL_ARG_SRC as SRC
from dnnl import DNNL_ARG_WEIGHTS as WEIGHTS
from dnnl import algorithm, memory

SCALES, ZERO_POINTS = dnnl.DNNL_ARG_ATTR_SCALES, dnnl.DNNL_ARG_ATTR_ZERO_POINTS
POST_OP = dnnl.DNNL_ARG_ATTR_MULTIPLE_POST_OP
S8 = memory.data_type.s8


def with_arrays(engine, args, arrays):
    return args | dict(zip(arrays, shared(engine, *arrays.values()), strict=True))


@pytest.fixture
def int8(engine):
    a, b = numbers(5, 8, dtype=np.uint8), numbers(8, 4, dtype=np.int8)
    attr = attributes(scales_mask=[(SRC, 0), (WEIGHTS, 2), (DST, 0)], zero_points_mask=[(SRC, 0)])
    matmul, args = matmul_of(engine, a, b, np.zeros((5, 4), np.float32), attr=attr)
    tables = {
        SCALES | SRC: np.float32([0.5]),
        SCALES | WEIGHTS: np.float32([1, 2, 4, 8]),
        SCALES | DST: np.float32([4]),
        ZERO_POINTS | SRC: np.int32([3]),
    }
    return matmul, with_arrays(engine, args, tables), (a - 3.0) @ b * [1, 2, 4, 8] / 8


@pytest.mark.parametrize("shape", [(4,), (1, 4), (4, 1)])
def test_scales_and_zero_points(int8, shape, engine, stream):
    if len(shape) > 1 and release_is("<3.11"):
        pytest.skip("oneDNN 3.2 itself takes only flat scales")
    matmul, args, expected = int8
    scales = np.float32([1, 2, 4, 8]).reshape(shape)
    matmul.execute(stream, with_arrays(engine, args, {SCALES | WEIGHTS: scales}))
    np.testing.assert_array_equal(args[DST], expected)


@pytest.mark.parametrize(
    ("key", "array", "text"),
    [
        (SCALES | WEIGHTS, np.ones(3, np.float32), r"f32 values stored as \[4\].* is f32 \[3\]"),
        (SCALES | WEIGHTS, np.ones(4, np.int32), r"SCALES \| DNNL_ARG_WEIGHTS must .* is s32"),
        (SCALES | WEIGHTS, np.ones(8, np.float32)[::2], r"contiguous .* strides \[2\]"),
        (SCALES | SRC, np.ones(8, np.float32), "one f32 value"),
        (ZERO_POINTS | SRC, np.ones(1, np.float32), r"ZERO_POINTS \| DNNL_ARG_SRC must .* s32"),
        (ZERO_POINTS | DST, np.ones(1, np.int32), r"ZERO_POINTS \| DNNL_ARG_DST .* ignored"),
    ],
)
def test_a_wrong_table(int8, key, array, text, engine, stream):
    matmul, args, _ = int8
    with refused(text):
        matmul.execute(stream, with_arrays(engine, args, {key: array}))
    assert not np.asarray(args[DST]).any()


def test_a_missing_table(int8, stream):
    matmul, args, _ = int8
    for missing in set(args) - {SRC, WEIGHTS, DST}:
        with refused(r"DNNL_ARG_ATTR_\w+ \| DNNL_ARG_\w+ is missing"):
            matmul.execute(stream, {key: mem for key, mem in args.items() if key != missing})


def test_tables_follow_every_copy_of_an_attribute(engine, stream):
    attr = attributes(scales_mask=[(SRC, 0)])
    mds = plain([2, 3]), plain([3, 4]), plain([2, 4])
    pd = dnnl.matmul.primitive_desc(engine, *mds, attr)
    attr.set_scales_mask(WEIGHTS, 0)  # too late for pd
    descriptors = [
        pd,
        dnnl.matmul.primitive_desc(pd.get()),
        dnnl.matmul.primitive_desc(engine, *mds, pd.get_primitive_attr()),
    ]
    primitives = [*map(dnnl.matmul, descriptors), dnnl.primitive(pd), dnnl.primitive(pd.get())]
    a, b = numbers(2, 3), numbers(3, 4)
    for primitive in [*primitives, dnnl.primitive(primitives[0].get_primitive_desc())]:
        _, args = matmul_of(engine, a, b, numbers(2, 4))
        with refused(r"SCALES \| DNNL_ARG_SRC is missing"):
            primitive.execute(stream, args)
        primitive.execute(stream, with_arrays(engine, args, {SCALES | SRC: np.float32([2])}))
        np.testing.assert_array_equal(args[DST], 2 * a @ b)


def test_a_reorder_made_from_memories_knows_its_scales(engine, stream):
    values, scales = numbers(3, 4), np.float32([1, 2, 4])
    src, dst, table = shared(engine, values, np.zeros((3, 4), np.int8), scales)
    reorder = dnnl.reorder(src, dst, attributes(scales_mask=[(SRC, 1)]))
    with refused("SCALES .* is missing"):
        reorder.execute(stream, src, dst)
    reorder.execute(stream, {SRC: src, DST: dst, SCALES | SRC: table})
    np.testing.assert_array_equal(dst, values * scales[:, None])


def test_a_grouped_convolution_has_a_scale_for_each_channel(engine, stream):
    image, filters = numbers(1, 4, 1, 1, dtype=np.uint8), numbers(2, 3, 2, 1, 1, dtype=np.int8)
    src, weights, dst = shared(engine, image, filters, np.zeros((1, 6, 1, 1), np.float32))
    pd = dnnl.convolution_forward.primitive_desc(
        *(engine, dnnl.prop_kind.forward_inference, algorithm.convolution_direct),
        *(src.get_desc(), weights.get_desc(), dst.get_desc(), [1, 1], [0, 0], [0, 0]),
        attr=attributes(scales_mask=[(WEIGHTS, 3)]),
    )
    convolution, args = dnnl.convolution_forward(pd), {SRC: src, WEIGHTS: weights, DST: dst}
    scales = np.arange(6, dtype=np.float32)
    with refused(r"stored as \[2, 3\]"):
        convolution.execute(stream, with_arrays(engine, args, {SCALES | WEIGHTS: scales[:3]}))
    convolution.execute(stream, with_arrays(engine, args, {SCALES | WEIGHTS: scales}))
    sums = np.einsum("gi,goi->go", image.reshape(2, 2), filters.reshape(2, 3, 2).astype(int))
    np.testing.assert_array_equal(np.ravel(dst), sums.ravel() * scales)


@only_on(">=3.11")
def test_scales_in_groups(engine, stream):
    a, b, scales = numbers(2, 64), numbers(64, 3, dtype=np.int8), numbers(2, 3)
    attr = attributes(scales=[(WEIGHTS, 3, [32, 1])], fpmath_mode=[(dnnl.fpmath_mode.strict, True)])
    matmul, args = matmul_of(engine, a, b, numbers(2, 3), attr=attr)
    for table in [scales, scales.ravel(), scales.T]:
        matmul.execute(stream, with_arrays(engine, args, {SCALES | WEIGHTS: table}))
        np.testing.assert_array_equal(args[DST], a @ (b * scales.repeat(32, axis=0)))
    with refused(r"stored as \[2, 3\]"):
        matmul.execute(stream, with_arrays(engine, args, {SCALES | WEIGHTS: scales.copy("F")}))


@only_on(">=3.11")
def test_a_host_scalar_goes_only_where_one_was_declared(engine, stream):
    a, b = numbers(2, 3), numbers(3, 4)
    scalar = memory(memory.desc.host_scalar(F32), 2.0)
    matmul, args = matmul_of(engine, a, b, numbers(2, 4), attr=attributes(host_scale=[(SRC,)]))
    for value in [2.0, 3.0]:
        scalar.set_host_scalar_value(value)
        matmul.execute(stream, args | {SCALES | SRC: scalar})
        np.testing.assert_array_equal(args[DST], value * a @ b)
    with refused("must be a host scalar of f32, but is f32"):
        matmul.execute(stream, with_arrays(engine, args, {SCALES | SRC: np.float32([2])}))
    with refused("DNNL_ARG_SRC must be .* but is a host scalar"):
        matmul.execute(stream, args | {SCALES | SRC: scalar, SRC: scalar})


def test_sum_binary_and_prelu_post_ops(engine, stream):
    a, b, c, row, slopes = numbers(5, 3), numbers(3, 4), numbers(5, 4), numbers(1, 4), numbers(4)
    attr = attributes(("sum", 2.0), ("binary", algorithm.binary_add, plain([1, 4])), ("prelu", 2))
    matmul, args = matmul_of(engine, a, b, c.copy(), attr=attr)
    addend, slope = POST_OP(1) | dnnl.DNNL_ARG_SRC_1, POST_OP(2) | WEIGHTS
    for arrays, text in [
        ({slope: slopes}, r"POST_OP\(1\) \| DNNL_ARG_SRC_1 is missing"),
        ({addend: row}, r"POST_OP\(2\) \| DNNL_ARG_WEIGHTS is missing"),
        ({addend: row.T, slope: slopes}, r"must be f32 \[1, 4\]"),
        ({addend: row, slope: slopes[:2]}, r"stored as \[4\]"),
        ({addend: np.asarray(args[DST])[:1], slope: slopes}, "shares bytes"),
    ]:
        with refused(text):
            matmul.execute(stream, with_arrays(engine, args, arrays))
    matmul.execute(stream, with_arrays(engine, args, {addend: row, slope: slopes}))
    total = a @ b + 2 * c + row
    np.testing.assert_array_equal(args[DST], np.where(total > 0, total, total * slopes))


@only_on(">=3.11")
def test_only_a_select_has_a_second_operand(engine):
    for _ in range(20):
        attr = attributes(("binary", algorithm.binary_add, plain([1, 4])), ("sum",))
        assert attr.get_post_ops().get_params_binary(0)[2].is_zero()
        pd = execution("matmul", engine, attr=attr).pd
        for key in [OPERAND + 1, OPERAND + dnnl.DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE]:
            assert pd.query_md(dnnl.query.exec_arg_md, key).is_zero()


@only_on(">=3.11")
def test_a_select_post_op(engine, stream):
    a, b, other = numbers(2, 3), numbers(3, 4), numbers(2, 4)
    condition = (other > 0).astype(np.int8)
    operand, mask = shared(engine, other, condition)
    attr = attributes(("binary", algorithm.binary_select, operand.get_desc(), mask.get_desc()))
    matmul, args = matmul_of(engine, a, b, other.copy(), attr=attr)
    with refused("DNNL_ARG_SRC_2 is missing"):
        matmul.execute(stream, args | {OPERAND: operand})
    matmul.execute(stream, args | {OPERAND: operand, OPERAND + 1: mask})
    np.testing.assert_array_equal(args[DST], np.where(condition, a @ b, other))


def test_prelu_weights_are_channels_last(engine, stream):
    before = execution("convolution_forward", engine)
    before.inputs["BIAS"] = memory.from_array(np.full(4, -100, np.float32), engine)
    before.run(stream)
    fused = execution("convolution_forward", engine, attr=attributes(("prelu", 15)))
    args = {SRC: before.inputs["SRC"], WEIGHTS: before.inputs["WEIGHTS"], DST: fused.outputs["DST"]}
    args[dnnl.DNNL_ARG_BIAS] = before.inputs["BIAS"]
    slopes, key = numbers(2, 6, 6, 4).transpose(0, 3, 1, 2), POST_OP(0) | WEIGHTS
    with refused(r"stored as \[2, 6, 6, 4\]"):
        fused.primitive.execute(stream, with_arrays(engine, args, {key: slopes.copy("C")}))
    fused.primitive.execute(stream, with_arrays(engine, args, {key: slopes}))
    np.testing.assert_allclose(args[DST], np.asarray(before.outputs["DST"]) * slopes, rtol=1e-5)


def test_a_fused_depthwise_convolution(engine, stream):
    image = chosen([1, 16, 4, 4])
    pd = dnnl.convolution_forward.primitive_desc(
        *(engine, dnnl.prop_kind.forward_inference, algorithm.convolution_direct),
        *(image, chosen([16, 16, 1, 1]), image, [1, 1], [0, 0], [0, 0]),
        attr=attributes(("dw", F32, F32, F32, 3, 1, 1)),
    )
    fused, args = dnnl.DNNL_ARG_ATTR_POST_OP_DW, {}
    for key in [SRC, WEIGHTS, DST, fused | WEIGHTS, fused | dnnl.DNNL_ARG_BIAS]:
        md = pd.query_md(dnnl.query.exec_arg_md, key)
        args[key] = memory.from_array(np.ones(md.get_dims(), np.float32), engine).to(md)
    dnnl.convolution_forward(pd).execute(stream, args)
    assert np.asarray(args[DST])[0, 0, 1].tolist() == [97, 145, 145, 97]
    del args[fused | WEIGHTS]
    with refused(r"DNNL_ARG_ATTR_POST_OP_DW \| DNNL_ARG_WEIGHTS is missing"):
        dnnl.convolution_forward(pd).execute(stream, args)


@only_on(">=3.11")
def test_dropout(engine, stream):
    a, b, mask = numbers(8, 3), numbers(3, 8), np.zeros((8, 8), np.uint8)
    attr = attributes(dropout=[(plain([8, 8], memory.data_type.u8),)])
    matmul, args = matmul_of(engine, a, b, numbers(8, 8), attr=attr)
    with refused("DROPOUT_MASK is missing.*DROPOUT_PROBABILITY is missing.*DROPOUT_SEED is"):
        matmul.execute(stream, args)
    arrays = {
        dnnl.DNNL_ARG_ATTR_DROPOUT_MASK: mask,
        dnnl.DNNL_ARG_ATTR_DROPOUT_PROBABILITY: np.float32([0.5]),
        dnnl.DNNL_ARG_ATTR_DROPOUT_SEED: np.int32([7]),
    }
    matmul.execute(stream, with_arrays(engine, args, arrays))
    assert 0 < mask.sum() < mask.size
    np.testing.assert_array_equal(args[DST], 2 * (a @ b) * mask)


@only_on(">=3.11")
def test_stochastic_rounding_needs_its_seed(engine, stream):
    attr = attributes(rounding_mode=[(DST, dnnl.rounding_mode.stochastic)])
    a, b = numbers(2, 3), numbers(3, 4)
    matmul, args = matmul_of(engine, a, b, numbers(2, 4), attr=attr)
    with refused("DNNL_ARG_ATTR_ROUNDING_SEED is missing"):
        matmul.execute(stream, args)
    seed = {dnnl.DNNL_ARG_ATTR_ROUNDING_SEED: np.int32([7])}
    matmul.execute(stream, with_arrays(engine, args, seed))
    np.testing.assert_allclose(args[DST], a @ b, atol=1e-5)


def test_rnn_weights_need_a_scale_for_each_gate_and_channel(engine):
    dims, inference = [1, 1, 4, 4, 4], dnnl.prop_kind.forward_inference
    layer, none = plain([2, 2, 4], memory.data_type.u8), memory.desc()
    weights = memory.desc(dims, S8, memory.format_tag.any)

    def make(count):
        attr = attributes(rnn_data_qparams=[(1.0, 0.0)], rnn_weights_qparams=[(24, [1.0] * count)])
        pd = dnnl.lstm_forward.primitive_desc(
            *(engine, inference, dnnl.rnn_direction.unidirectional_left2right, layer, none, none),
            *(weights, weights, plain([1, 1, 4, 4]), layer, none, none, attr),
        )
        to_int8 = dnnl.reorder.primitive_desc(engine, plain(dims), engine, pd.weights_desc(0), attr)
        return [(dnnl.lstm_forward, pd), (dnnl.reorder, to_int8)]

    assert all(cls(pd) for cls, pd in make(16))
    for cls, pd in make(4):
        with refused("must get 16 scales .* but got 4"):
            cls(pd)

"""Finding out what really runs: `explain()`, `plan.profile()` and the warnings."""

import warnings

import numpy as np
import pytest
from support.descs import desc, plain
from support.releases import only_on
from support.tensors import attributes, matmul_of, numbers, relu_of, shared

import dnnl
from dnnl import DNNL_ARG_WEIGHTS, memory

pytestmark = only_on(">=3.13")


@pytest.fixture
def warned():
    dnnl.set_slow_path_warnings(True)
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield caught
    dnnl.set_slow_path_warnings(False)


def reduction_of_columns(engine):
    """The fast kernel reduces only the last axes."""
    return dnnl.reduction.primitive_desc(
        engine, dnnl.algorithm.reduction_sum, plain([8, 16]), plain([1, 16]), 0.0, 0.0
    )


def relu_with_gaps(engine):
    """Its workaround copies 4 x 6 values in, and as many out."""
    return relu_of(engine, *shared(engine, numbers(4, 8)[:, :6], numbers(4, 8)[:, :6]))


def test_explain_says_why_faster_kernels_declined(engine, capfd):
    text = reduction_of_columns(engine).explain()
    assert "ref:any is a reference kernel" in text
    assert "declined:" in text and "(jit:" in text
    assert capfd.readouterr() == ("", "")


def test_explain_repeats_attributes_as_they_were(engine):
    attr = attributes(("eltwise", dnnl.algorithm.eltwise_clip, -np.inf, 6.0), ("sum",), ("sum",))
    pd = dnnl.matmul.primitive_desc(engine, plain([8, 8]), plain([8, 8]), plain([8, 8]), attr=attr)
    before = pd.explain()
    attr.set_post_ops(dnnl.post_ops())
    assert before == pd.explain() and "not known" not in before


def test_explain_names_a_workaround(engine):
    gaps = memory.desc([4, 6], memory.data_type.f32, [8, 1])
    pd = dnnl.eltwise_forward.primitive_desc(
        engine, dnnl.prop_kind.forward_inference, dnnl.algorithm.eltwise_relu, gaps, gaps, 0.0
    )
    assert "ignores the offset or the gaps" in pd.explain()
    assert "copies 192 bytes" in pd.explain()


def test_explain_of_a_descriptor_from_the_c_api(engine):
    adopted = dnnl.reduction.primitive_desc(reduction_of_columns(engine).get())
    assert "ref:any" in adopted.explain()
    with pytest.raises(dnnl.error):
        dnnl.matmul.primitive_desc().explain()


@pytest.mark.parametrize("weights", ["s8", "u4"])
@pytest.mark.parametrize("mode", [None, (dnnl.fpmath_mode.strict,), (dnnl.fpmath_mode.any, False)])
def test_explain_points_to_a_missing_math_mode(engine, weights, mode):
    attr = attributes(scales_mask=[(DNNL_ARG_WEIGHTS, 2)], fpmath_mode=[mode] if mode else [])
    descs = plain([4, 64]), desc([64, 32], "ab", weights), plain([4, 32])
    try:
        text = dnnl.matmul.primitive_desc(engine, *descs, attr=attr).explain()
    except dnnl.error as error:
        text = error.explain()
    assert "set_fpmath_mode(dnnl.fpmath_mode.strict, True)" in text
    attr.set_fpmath_mode(dnnl.fpmath_mode.strict, True)
    assert "fpmath" not in dnnl.matmul.primitive_desc(engine, *descs, attr=attr).explain()


def test_warnings_are_off_by_default(engine):
    with warnings.catch_warnings(action="error"):
        assert dnnl.reduction(reduction_of_columns(engine))


def test_a_reference_kernel_warns_once_at_the_users_line(engine, stream, warned):
    primitive = dnnl.reduction(reduction_of_columns(engine))
    src, dst = shared(engine, numbers(8, 16), numbers(1, 16))
    primitive.execute(stream, {dnnl.DNNL_ARG_SRC: src, dnnl.DNNL_ARG_DST: dst})
    (warning,) = warned
    assert (warning.category, warning.filename) == (dnnl.SlowPathWarning, __file__)
    assert "reference kernel" in str(warning.message) and "declined" in str(warning.message)


def test_hidden_copies_warn_and_a_fast_kernel_does_not(engine, warned):
    matmul_of(engine, numbers(8, 8), numbers(8, 8), numbers(8, 8))
    assert not warned
    relu_with_gaps(engine)
    (warning,) = warned
    assert "gaps" in str(warning.message) and "copies 192 bytes" in str(warning.message)


def test_a_warning_can_be_an_error(engine, warned):
    with warnings.catch_warnings(action="error"), pytest.raises(dnnl.SlowPathWarning):
        relu_with_gaps(engine)


def test_a_profile_runs_the_plan_once_and_tells_what_ran(engine, stream):
    x, w, total = numbers(4, 6), numbers(6, 6), np.zeros((4, 6), np.float32)
    adding = matmul_of(engine, x, w, total, attr=attributes(("sum",)))
    profile = dnnl.plan(stream, [adding, relu_with_gaps(engine)]).profile()
    np.testing.assert_array_equal(total, x @ w)
    product, relu = profile
    assert (
        product.implementation
        == dnnl.matmul.primitive_desc(adding[0].get_primitive_desc()).impl_info_str()
    )
    assert (product.copied_bytes, relu.copied_bytes) == (0, 192)
    assert " + " in relu.implementation and min(product.seconds, relu.seconds) > 0
    head, first, second, last = str(profile).splitlines()
    assert head.split()[:3] == ["step", "operation", "implementation"]
    assert first.split()[:2] == ["0", "matmul"] and second.split()[-1] == last.split()[-1] == "192"


def test_a_profile_of_an_empty_plan_and_of_a_closed_one(stream):
    plan = dnnl.plan(stream, [])
    assert list(plan.profile()) == [] and "all" in str(plan.profile())
    plan.close()
    with pytest.raises(ValueError, match="closed"):
        plan.profile()

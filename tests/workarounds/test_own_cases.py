"""The faults that no case of the differential suite can show, each in a process of its own.

A test fails once oneDNN has fixed its fault. tests/hazards checks that `dnnl` gets them right.
"""

import signal

import numpy as np
from support.child import run_source
from support.releases import only_on

import dnnl

_PRELUDE = """
import numpy as np
import dnnl
from differential.apis import ENGINE, CPrimitive
from support.descs import INFERENCE, TRAINING, chosen, desc, plain
from support.tensors import attributes
"""


def through_c(source, **options):
    return run_source(_PRELUDE + source, **options)


def test_onednn_still_needs_empty_dimensions():
    source = """
parameters = {"prop_kind": TRAINING}
for prefix in ("", "diff_"):
    parameters |= dict.fromkeys([f"{prefix}src_desc", f"{prefix}dst_desc"], plain([0, 4, 3]))
    parameters[f"{prefix}weights_desc"] = plain([0, 1, 3])
hint = CPrimitive("prelu_forward", parameters).pd
CPrimitive("prelu_backward", parameters | {"hint_fwd_pd": hint})
"""
    through_c(source, status=-signal.SIGFPE)


def test_onednn_still_needs_empty_results():
    source = """
gradient, empty = np.ones(4, np.float32), plain([0, 4])
parameters = dict.fromkeys(["src_desc", "dst_desc", "diff_src_desc", "diff_dst_desc"], empty)
parameters |= dict.fromkeys(["weights_desc", "diff_weights_desc"], plain([1, 4]))
parameters["hint_fwd_pd"] = CPrimitive("prelu_forward", parameters | {"prop_kind": TRAINING}).pd
keys = dnnl.DNNL_ARG_SRC, dnnl.DNNL_ARG_DIFF_DST, dnnl.DNNL_ARG_DIFF_SRC
arguments = {key: dnnl.memory(empty, ENGINE) for key in keys}
arguments[dnnl.DNNL_ARG_WEIGHTS] = dnnl.memory(plain([1, 4]), ENGINE)
arguments[dnnl.DNNL_ARG_DIFF_WEIGHTS] = dnnl.memory.from_array(gradient[None], ENGINE)
CPrimitive("prelu_backward", parameters).bind(arguments)()
assert gradient.any()
"""
    through_c(source)


def test_onednn_still_needs_resampling_hints():
    source = """
src, chosen_strides = plain([2, 4, 2, 2]), []
for tag in ("nchw", "nhwc"):
    parameters = {"prop_kind": TRAINING, "alg_kind": dnnl.algorithm.resampling_nearest}
    parameters |= {"src_desc": src, "dst_desc": desc([2, 4, 4, 4], tag)}
    parameters |= {"diff_src_desc": src, "diff_dst_desc": chosen([2, 4, 4, 4])}
    parameters["hint_fwd_pd"] = CPrimitive("resampling_forward", parameters).pd
    backward = CPrimitive("resampling_backward", parameters)
    backward.bind({})  # which puts it in the cache
    chosen_strides.append(backward.pd.diff_dst_desc(0).get_strides())
assert chosen_strides[0] == chosen_strides[1]
"""
    through_c(source)


@only_on(">=3.9")
def test_onednn_still_needs_select_in_cache():
    source = """
md, relu = plain([4, 4]), {"prop_kind": INFERENCE, "alg_kind": dnnl.algorithm.eltwise_relu}
relu |= {"src_desc": md, "dst_desc": md, "alpha": 0.0, "beta": 0.0}
for tag in ("ab", "ba"):
    attr = attributes(("binary", dnnl.algorithm.binary_select, md, desc([4, 4], tag, "s8")))
    primitive = CPrimitive("eltwise_forward", relu | {"attr": attr})
    primitive.bind({})
key = dnnl.DNNL_ARG_ATTR_MULTIPLE_POST_OP(0) | dnnl.DNNL_ARG_SRC_2
assert primitive.pd.query_md(dnnl.query.exec_arg_md, key) == desc([4, 4], "ab", "s8")
"""
    through_c(source)


def test_onednn_still_needs_gemm_without_terms():
    a, b, c = (np.ones((2, 2), np.float32) for _ in range(3))
    assert not dnnl.c.dnnl_sgemm("N", "N", 2, 2, 0, 1.0, a, 2, b, 2, 0.5, c, 2)
    assert (c == 1).all()

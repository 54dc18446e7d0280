"""The service functions. Those that change the whole process run in a child."""

import pytest
from support.child import run_source

import dnnl

RELU = """
import numpy as np
from support.compute import run
from support.descs import INFERENCE, plain
md, engine = plain((16,)), dnnl.engine(dnnl.engine.kind.cpu, 0)
pd = dnnl.eltwise_forward.primitive_desc(engine, INFERENCE, dnnl.algorithm.eltwise_relu, md, md, 0)
run(dnnl.eltwise_forward, pd, src=np.ones(16, np.float32))
"""


def printed(*lines):
    return run_source("\n".join(["import dnnl", *lines])).stdout


def test_version_is_that_of_the_headers():
    version = dnnl.version()
    assert (version.major, version.minor) == (dnnl.DNNL_VERSION_MAJOR, dnnl.DNNL_VERSION_MINOR)
    assert version.cpu_runtime == dnnl.DNNL_CPU_RUNTIME
    assert isinstance(version.hash, str)


def test_primitive_cache_capacity():
    before = dnnl.get_primitive_cache_capacity()
    try:
        dnnl.set_primitive_cache_capacity(before + 1)
        assert dnnl.get_primitive_cache_capacity() == before + 1
        with pytest.raises(dnnl.error):
            dnnl.set_primitive_cache_capacity(-1)
    finally:
        dnnl.set_primitive_cache_capacity(before)


def test_default_fpmath_mode():
    setting = "dnnl.set_default_fpmath_mode(dnnl.fpmath_mode.bf16)"
    assert printed(setting, "print(dnnl.get_default_fpmath_mode())") == "bf16\n"


def test_isa_settings_work_after_import():
    output = printed(
        "dnnl.set_max_cpu_isa(dnnl.cpu_isa.sse41)",
        "dnnl.set_cpu_isa_hints(dnnl.cpu_isa_hints.prefer_ymm)",
        RELU,
        "print(dnnl.get_effective_cpu_isa(), dnnl.get_cpu_isa_hints(), pd.impl_info_str())",
    )
    assert output.startswith("sse41 prefer_ymm jit")
    assert output.endswith("sse41\n")


def test_verbose():
    assert ",exec,cpu,eltwise," in printed("dnnl.set_verbose(1)", RELU)
    with pytest.raises(dnnl.error) as caught:
        dnnl.set_verbose(-1)
    assert caught.value.status is dnnl.status.invalid_arguments


def test_jit_dump(tmp_path):
    printed("import os", f"os.chdir({str(tmp_path)!r})", "dnnl.set_jit_dump(1)", RELU)
    assert list(tmp_path.glob("dnnl_dump_*.bin"))


def test_jit_profiling(tmp_path):
    folder = f"dnnl.set_jit_profiling_jitdumpdir({str(tmp_path)!r})"
    printed(folder, "dnnl.set_jit_profiling_flags(dnnl.DNNL_JIT_PROFILE_LINUX_JITDUMP)", RELU)
    assert list(tmp_path.glob(".debug/jit/*/jit-*.dump"))


def test_debug_names():
    assert dnnl.c.dnnl_dt2str(dnnl.c.dnnl_data_type_t.dnnl_bf16) in ("bf16", b"bf16")

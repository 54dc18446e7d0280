"""A later release, acted out on a copy of the pinned headers."""

import json

import pytest
from support.child import ROOT, run_source
from support.generating import bindweed
from support.onednn_preset import copy_prefix, copy_preset, edit, generate

ADDITIONS = """
namespace dnnl {
struct negation : public primitive {
    struct primitive_desc : public eltwise_forward::primitive_desc {
        primitive_desc(const engine &aengine, const memory::desc &data_desc,
                const primitive_attr &attr = default_attr())
            : eltwise_forward::primitive_desc(aengine, prop_kind::forward_inference,
                    algorithm::eltwise_linear, data_desc, data_desc, -1.f, 0.f, attr) {}
    };
    negation(const primitive_desc &pd) : primitive(pd) {}
};
inline void set_primitive_cache_capacity(int rows, int columns) {
    set_primitive_cache_capacity(rows * columns);
}
}
"""
ALIASES = """
[[alias]]
name = "shuffle_forward"
target = "channel_shuffle"

[[alias]]
name = "algorithm.eltwise_swish"
target = "algorithm.eltwise_silu"

[[alias]]
name = "primitive_desc_base.get_cache_blob_id"
target = "primitive_desc_base.get_cache_key"
"""


@pytest.fixture(scope="module")
def future(tmp_path_factory):
    """A folder with a prefix that has things added and renamed, and a preset with aliases."""
    folder = tmp_path_factory.mktemp("future")
    header = copy_prefix(folder) / "include/oneapi/dnnl/dnnl.hpp"
    edit(header, "#endif /* ONEAPI_DNNL_DNNL_HPP */", ADDITIONS + "#endif")
    edit(header, "enum class algorithm {", "enum class algorithm { eltwise_negate = 0x7000,")
    edit(header, " eltwise_swish =", " eltwise_silu =")
    edit(header, "shuffle_forward", "channel_shuffle")
    edit(header, "dnnl_channel_shuffle", "dnnl_shuffle_forward")  # the C function keeps its name
    edit(header, "> get_cache_blob_id(", "> get_cache_key(")
    with copy_preset(folder).open("a") as file:
        file.write(ALIASES)
    return folder


def regenerate(future, *options):
    preset = future / "preset/preset.toml"
    generate(future / "out", "--root", future / "prefix", *options, preset=preset)
    return future / "out"


def test_additions_and_aliased_renames_break_nothing(future):
    out = regenerate(future, "--no-compile")
    printed = bindweed("diff", ROOT / "generated/dnnl", out / "dnnl", "--format=json").stdout
    assert {(c["action"], c["name"]) for c in json.loads(printed)["changes"]} == {
        ("added", "dnnl.negation"),
        ("added", "dnnl.algorithm.eltwise_negate"),
        ("added", "dnnl.set_primitive_cache_capacity"),
        ("changed", "dnnl.shuffle_forward"),
        ("changed", "dnnl.algorithm.eltwise_swish"),
        ("changed", "dnnl.primitive_desc_base.get_cache_blob_id"),
    }


@pytest.mark.slow
def test_additions_run_and_old_names_warn(future):
    program = """
        import numpy as np, pytest, dnnl
        from support.compute import run
        from support.descs import plain

        pd = dnnl.negation.primitive_desc(dnnl.engine(dnnl.engine.kind.cpu, 0), plain((2,)))
        assert run(dnnl.negation, pd, src=np.float32([1, -2])).tolist() == [-1, 2]
        with pytest.raises(dnnl.error, match="DNNL_ARG_SRC"):
            run(dnnl.negation, pd)
        assert dnnl.algorithm.eltwise_negate == 0x7000
        dnnl.set_primitive_cache_capacity(6, columns=7)
        assert dnnl.get_primitive_cache_capacity() == 42

        with pytest.deprecated_call(match="channel_shuffle"):
            assert dnnl.shuffle_forward is dnnl.channel_shuffle
        with pytest.deprecated_call(match="eltwise_silu"):
            assert dnnl.algorithm.eltwise_swish is dnnl.algorithm.eltwise_silu
        with pytest.deprecated_call(match="get_cache_key"):
            assert pd.get_cache_blob_id() == pd.get_cache_key()
    """
    run_source(program, imports_from=regenerate(future))

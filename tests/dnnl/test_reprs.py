"""An object's repr says what it is, in any state."""

import numpy as np
import pytest
from support.descs import desc
from support.memories import counting, relu_desc

import dnnl
from dnnl import graph, memory


@pytest.mark.parametrize(
    ("md", "text"),
    [
        (desc([2, 3], "ab"), "[2, 3] f32 ab"),
        (desc([1, 3, 4, 4], "nhwc", "u8"), "[1, 3, 4, 4] u8 acdb"),
        (desc([32, 32, 3, 3], "OIhw4i16o4i"), "[32, 32, 3, 3] f32 ABcd4b16a4b"),
        (desc([2, 3]), "[2, 3] f32 any"),
        (desc([2, dnnl.DNNL_RUNTIME_DIM_VAL], "ab"), "[2, ?] f32 strides=[?, 1]"),
        (
            desc([4, 8], "ab").submemory_desc([2, 3], [1, 5]),
            "[2, 3] f32 ab strides=[8, 1] offset=13",
        ),
        (memory.desc(), "zero"),
    ],
)
def test_descriptors(md, text):
    assert repr(md) == f"<dnnl.memory.desc {text}>"


def test_handles_in_each_state(engine, stream):
    assert (repr(engine), repr(stream)) == ("<dnnl.engine cpu>", "<dnnl.stream on cpu>")
    md = desc([2], "a")
    assert repr(memory(md, engine, bytes(8))) == "<dnnl.memory [2] f32 a read-only>"
    assert repr(memory(md, engine, None)) == "<dnnl.memory [2] f32 a no buffer>"
    assert repr(memory()) == "<dnnl.memory empty>"
    stream.close()
    assert repr(stream) == "<dnnl.stream closed>"


def test_a_subclass_is_described_as_its_base_whatever_its_name(engine):
    tensor = type("tensor", (memory,), {})
    assert repr(tensor(desc([2], "a"), engine)).endswith(".tensor [2] f32 a>")


def test_attributes_show_their_settings():
    attr, ops = dnnl.primitive_attr(), dnnl.post_ops()
    assert repr(attr) == "<dnnl.primitive_attr default>"
    ops.append_sum()
    ops.append_eltwise(dnnl.algorithm.eltwise_relu, 0, 0)
    attr.set_post_ops(ops)
    attr.set_scales_mask(dnnl.DNNL_ARG_SRC, mask=np.int32(0))
    assert repr(attr) == (
        "<dnnl.primitive_attr set_scales_mask(DNNL_ARG_SRC, 0) post_ops=[sum, eltwise_relu]>"
    )


def test_a_primitive_descriptor_shows_its_implementation_and_tensors(engine):
    pd = relu_desc(engine, desc([2, 3], "ab"))
    assert repr(pd) == (
        f"<dnnl.eltwise_forward.primitive_desc {pd.impl_info_str()!r} "
        "src=([2, 3] f32 ab) dst=([2, 3] f32 ab)>"
    )
    assert repr(dnnl.eltwise_forward(pd)) == "<dnnl.eltwise_forward eltwise>"


def test_graph_objects(engine):
    kinds = graph.logical_tensor
    lt = kinds(7, kinds.data_type.f32, [2, 3], kinds.layout_type.strided)
    assert repr(lt) == "<dnnl.graph.logical_tensor id=7 [2, 3] f32 strides=[3, 1]>"
    assert repr(kinds(8, kinds.data_type.s8)) == "<dnnl.graph.logical_tensor id=8 s8 undef>"
    assert "id=7 [2, 3] f32" in repr(graph.tensor(lt, engine, counting(2, 3)))
    assert repr(kinds()) == "<dnnl.graph.logical_tensor>"
    assert repr(graph.op(3, graph.op.kind.ReLU)) == "<dnnl.graph.op id=3 ReLU>"

"""The second preset: MKL-DNN 0.19. Its OpenMP runtime is Intel's, so it runs in a child."""

import pytest
from support.child import ROOT, run_source
from support.onednn_preset import generate

pytestmark = pytest.mark.slow

PRELUDE = """
        import gc, numpy as np, pytest
        from mkldnn import *
        from mkldnn import c

        cpu = engine(engine.kind.cpu, 0)
        md = memory.desc([1, 1, 2, 2], memory.data_type.f32, memory.format.nchw)
        layout = memory.primitive_desc(md, cpu)
"""


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mkldnn")
    generate(folder, preset=ROOT / "presets/mkldnn/preset.toml")
    return folder


def test_engine(out):
    program = """
        assert {kind.name: kind.value for kind in engine.kind} == {"any": 0, "cpu": 1}
        assert engine.get_count(engine.kind.cpu) == 1
        copies = [engine(cpu.get()), engine(layout)]
        assert copies == [cpu, cpu]
        cpu.close()
        layout.close()
        assert [memory.primitive_desc(md, copy).get_size() for copy in copies] == [16, 16]
        with pytest.raises(error, match="could not create an engine") as caught:
            engine(engine.kind.cpu, 5)
        assert caught.value.status is c.mkldnn_status_t.mkldnn_invalid_arguments
    """
    run_source(PRELUDE + program, imports_from=out)


def test_relu(out):
    program = """
        result = np.zeros(4, np.float32)
        src, dst = memory(layout, np.float32([-1, 2, -3, 4])), memory(layout, result)
        operation = eltwise_forward.desc(prop_kind.forward, algorithm.eltwise_relu, md, 0.0)
        relu = eltwise_forward(eltwise_forward.primitive_desc(operation, cpu), src, dst)
        queue = stream(stream.kind.lazy).submit([relu])
        del cpu, layout, operation, src, dst, relu
        gc.collect()
        assert queue.wait()
        assert result.tolist() == [0, 2, 0, 4]
    """
    run_source(PRELUDE + program, imports_from=out)

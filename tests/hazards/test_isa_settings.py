"""The instruction set can be chosen once, before anything reads it."""

import pytest
from support.child import run_source


@pytest.mark.parametrize(
    ("setter", "getter", "value"),
    [
        ("set_max_cpu_isa", "get_effective_cpu_isa", "cpu_isa.sse41"),
        ("set_cpu_isa_hints", "get_cpu_isa_hints", "cpu_isa_hints.prefer_ymm"),
    ],
)
def test_a_choice_works_after_import_and_raises_once_it_is_read(setter, getter, value):
    child = run_source(f"""
        import dnnl

        assert dnnl.{setter}(dnnl.{value}) is None
        assert dnnl.{getter}() == dnnl.{value}
        try:
            dnnl.{setter}(dnnl.{value})
        except dnnl.error as error:
            print(error)
    """)
    assert "only before the first primitive descriptor" in child.stdout

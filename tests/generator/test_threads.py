"""Many threads on the same objects. `make test-platforms` also runs this without the GIL."""

import pytest
from support.child import run_source
from support.generating import generate, write

HEADER = """
#include <functional>
#include <string>
#include <vector>

struct Part { int size = 7; };
struct Box {
    std::string label;
    std::vector<int> marks;
    Part part;
    Part *lent = nullptr;
    long count = 0;
    void bump() { ++count; }
    void lend(Part *given) { lent = given; }
    int lent_size() const { return lent ? lent->size : 7; }
};
inline int apply(const std::function<int(int)> &function, int value) { return function(value); }
"""

PRELUDE = """
import gc, sys, threading, time
from concurrent.futures import ThreadPoolExecutor
import bindweed_runtime as rt
import m

sys.setswitchinterval(1e-5)

def together(*jobs, times=5000):
    start = threading.Barrier(len(jobs))
    def repeat(job):
        start.wait()
        for step in range(times):
            job(step)
    with ThreadPoolExecutor(len(jobs)) as pool:
        list(pool.map(repeat, jobs))
"""

PROGRAMS = {
    "a call that keeps the GIL excludes the others": """
box = m.Box()
together(*[lambda step: box.bump()] * 4)
assert box.count == 20_000
""",
    "fields are read whole while they are written": """
box = m.Box()
def change(step):
    box.label, box.marks = "ab"[step % 2] * (step % 99), [step] * (step % 99)
def read(step):
    assert len(set(box.label)) <= 1 and len(set(box.marks)) <= 1
together(change, change, read, read)
""",
    "an object is closed while others use it": """
shared = [m.Box()]
def replace(step):
    old, shared[0] = shared[0], m.Box()
    old.close()
    if step % 500 == 0:
        gc.collect()
def use(step):
    try:
        box = shared[0]
        part = box.part
        box.lend(m.Part())
        assert (part.size, box.lent_size()) == (7, 7)
    except ValueError as error:
        assert "closed" in str(error)
together(replace, replace, use, use)
shared.clear()
gc.collect()
assert not rt.live_objects()
""",
    "a busy callback lets other threads call": """
has_begun, has_called = threading.Event(), []
def spin(value):
    has_begun.set()
    while not has_called:
        pass
    return value
def call(step):
    has_begun.wait()
    has_called.append(m.Box().count)
together(lambda step: m.apply(spin, step), call, times=1)
""",
    "callbacks from all threads": """
def call(step):
    assert m.apply(lambda value: value + m.Part().size, step) == step + 7
together(*[call] * 4, times=2000)
""",
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("threads")
    generate(write(folder / "lib.hpp", HEADER), out=folder)
    return folder


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(out, name):
    run_source(PRELUDE + PROGRAMS[name], imports_from=out)

"""Every class is made and dropped, and nothing is left behind."""

import gc
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.child import run_source
from support.zoo import one_of_each

import dnnl
from bindweed_runtime import Scope, live_bytes, live_objects


def classes_in(scope):
    for name in dir(scope):
        cls = getattr(scope, name) if not name.startswith("_") else None
        if isinstance(cls, type) and hasattr(cls, "close") and cls.__qualname__.endswith(name):
            yield cls
            yield from (c for c in classes_in(cls) if c.__qualname__.startswith(cls.__qualname__))


def test_the_zoo_lacks_no_class():
    classes = {*classes_in(dnnl), *classes_in(dnnl.graph)}
    classes = {cls for cls in classes if cls.__module__ in ("dnnl", "dnnl.graph")}
    assert len(classes) > 100
    assert classes - set(map(type, one_of_each())) == set()


def shuffled(seed):
    objects = one_of_each()
    random.Random(seed).shuffle(objects)
    return objects


def drop():
    objects = shuffled(1)
    while objects:
        objects.pop()


def close():
    objects = shuffled(2)
    for each in objects:
        each.close()
    return objects


def close_from_other_threads():
    objects = shuffled(3)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda each: each.close(), objects + objects))
    return objects


def leave_in_a_cycle():
    objects = shuffled(4)
    objects.append(objects)


def leave_a_scope():
    with Scope():
        return one_of_each()


@pytest.mark.parametrize(
    "end", [drop, close, close_from_other_threads, leave_in_a_cycle, leave_a_scope]
)
def test_live_objects_return_to_where_they_were(end):
    objects = one_of_each()  # also builds whatever is built on first use
    during = live_objects()
    del objects
    gc.collect()
    before = live_objects(), live_bytes()
    assert during > before[0] + 100
    closed_but_reachable = end()
    gc.collect()
    assert (live_objects(), live_bytes()) == before, closed_but_reachable


def test_a_plan_detached_from_a_scope_stays_open(stream):
    with Scope() as scope:
        kept, dropped = scope.detach(dnnl.plan(stream, [])), dnnl.plan(stream, [])
    kept.run()
    with pytest.raises(ValueError, match="closed"):
        dropped.run()


def test_an_array_that_refers_to_its_memory_is_collected(engine):
    class Tagged(bytearray):
        pass

    gc.collect()
    before = live_objects(dnnl.memory)
    array = Tagged(8)
    array.memory = dnnl.memory.from_array(array, engine)
    assert live_objects(dnnl.memory) == before + 1
    del array
    gc.collect()
    assert live_objects(dnnl.memory) == before


def test_the_heap_returns_to_where_it_was():
    # malloc's own count is exact where resident size is not: one leaked descriptor a round shows.
    run_source(
        """
        import ctypes, gc, pickle, sys, numpy as np, dnnl
        from support.zoo import one_of_each

        class Usage(ctypes.Structure):
            _fields_ = [(name, ctypes.c_size_t) for name in "a b c d mapped e f used g h".split()]

        mallinfo2 = ctypes.CDLL(None).mallinfo2
        mallinfo2.restype = Usage

        def heap_after(rounds):
            for _ in range(rounds):
                memories = [each for each in one_of_each() if isinstance(each, dnnl.memory)]
                for mem in memories[:5]:
                    np.from_dlpack(pickle.loads(pickle.dumps(mem)))
                    try:
                        mem.get_desc().reshape([7])
                    except dnnl.error:
                        pass
            del memories, mem
            sys._clear_type_cache()
            gc.collect()
            usage = mallinfo2()
            return usage.used + usage.mapped

        # Each new partition would stay in this cache, up to its capacity.
        dnnl.graph.set_compiled_partition_cache_capacity(0)
        heap_after(4)
        sizes = [heap_after(4) for _ in range(4)]
        growth = np.diff(sizes) / 4
        # Tables and caches grow now and then. A leak grows each time.
        assert growth.min() < 650, f"bytes a round: {growth}"
        """,
        env={
            "PYTHONMALLOC": "malloc",
            "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0",
            "OMP_NUM_THREADS": "1",
        },
    )

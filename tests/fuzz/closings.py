"""A web of objects that need each other, closed, reset and dropped in any order.

Whatever can still be called afterwards must give the right answer.
"""

import contextlib
import gc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from hypothesis import strategies as st
from support.descs import TRAINING, plain
from support.graphs import CPU, lt, make_op

import dnnl
from dnnl import memory
from dnnl.graph import graph, tensor

_VALUES, _RECTIFIED = np.float32([-1, 2, -3, 4]), [0, 2, 0, 4]
_RELU = dnnl.algorithm.eltwise_relu
_OTHER_THREAD = ThreadPoolExecutor(1)


def _arguments(web):
    return {dnnl.DNNL_ARG_SRC: web["src"], dnnl.DNNL_ARG_DST: web["dst"]}


def _primitives():
    web = {"engine": dnnl.engine(CPU, 0), "md": plain([4]), "attr": dnnl.primitive_attr()}
    engine, md = web["engine"], web["md"]
    web["stream"] = dnnl.stream(engine)
    web["src"], web["dst"] = memory(md, engine, _VALUES.copy()), memory(md, engine)
    pd = dnnl.eltwise_forward.primitive_desc(engine, TRAINING, _RELU, md, md, 0.0, 0.0, web["attr"])
    web["pd"], web["primitive"] = pd, dnnl.eltwise_forward(pd)
    web["backward"] = dnnl.eltwise_backward.primitive_desc(engine, _RELU, md, md, md, 0.0, 0.0, pd)
    web["plan"] = dnnl.plan(web["stream"], [(web["primitive"], _arguments(web))])
    web["view"], web["result"] = np.asarray(web["src"]), np.asarray(web["dst"])
    web["borrowed engine"], web["engine handle"] = web["stream"].get_engine(), engine.get()
    web["second stream"], web["second md"] = dnnl.stream(web["stream"].get()), memory.desc(md.get())
    web["second pd"] = dnnl.eltwise_forward.primitive_desc(web["primitive"].get_primitive_desc())
    return web


def _graphs():
    web = {"engine": dnnl.engine(CPU, 0), "lt": lt(0, [4]), "graph": graph(CPU)}
    web["op"] = make_op(0, "ReLU", [web["lt"]], [lt(1, [4])])
    web["graph"].add_op(web["op"])
    web["graph"].finalize()
    (web["partition"],) = web["graph"].get_partitions()
    web["compiled"] = web["partition"].compile([web["lt"]], [lt(1, [4])], web["engine"])
    web["stream"], web["result"] = dnnl.stream(web["engine"]), np.zeros(4, np.float32)
    web["input"] = tensor(web["lt"], web["engine"], _VALUES.copy())
    web["output"] = tensor(lt(1, [4]), web["engine"], web["result"])
    web["view"], web["borrowed engine"] = np.asarray(web["input"]), web["input"].get_engine()
    return web


def _computes(run):
    def check(web):
        web["result"][:] = 9
        run(web)
        return web["result"].tolist() == _RECTIFIED

    return check


def _run_compiled(web, compiled):
    compiled.execute(web["stream"], [web["input"]], [web["output"]])


def _compile_again(web):
    return web["partition"].compile([lt(0, [4])], [lt(1, [4])], web["borrowed engine"])


_USES = [
    _computes(lambda web: web["primitive"].execute(web["stream"], _arguments(web))),
    _computes(lambda web: web["plan"].run()),
    _computes(
        lambda web: dnnl.eltwise_forward(web["second pd"]).execute(
            web["second stream"], _arguments(web)
        )
    ),
    _computes(lambda web: _run_compiled(web, web["compiled"])),
    _computes(lambda web: _run_compiled(web, _compile_again(web))),
    lambda web: len(web["graph"].get_partitions()) == 1,
    lambda web: web["view"].tolist() == _VALUES.tolist(),
    lambda web: web["second md"].get_dims() == [4],
    lambda web: (
        web["backward"].next_impl() in (True, False) and web["backward"].src_desc() == plain([4])
    ),
    lambda web: web["borrowed engine"].get_kind() == CPU,
    lambda web: dnnl.stream(dnnl.engine(web["engine handle"])).get_engine().get_kind() == CPU,
    lambda web: web["pd"].get_engine().get_kind() == CPU,
]
_WEBS = {"primitives": _primitives, "graphs": _graphs}
_NAMES = {kind: list(make()) for kind, make in _WEBS.items()}
_ACTIONS = ["close", "drop", "reset", "close elsewhere", "cycle", "use"]


def cases():
    def steps(kind):
        step = st.tuples(st.sampled_from(_ACTIONS), st.sampled_from(_NAMES[kind]))
        return st.tuples(st.just(kind), st.lists(step, min_size=1, max_size=12))

    return st.one_of([steps(kind) for kind in _WEBS])


def _use_all(web):
    for use in _USES:
        # A KeyError stands for an object that was dropped, or that this web lacks.
        with contextlib.suppress(KeyError, ValueError, dnnl.error):
            assert use(web)


def _act(web, action, name):
    if action == "use":
        _use_all(web)
    elif action in ("drop", "cycle"):
        holder = [web.pop(name, None)]
        if action == "cycle":
            holder.append(holder)
    elif action == "reset" and hasattr(web.get(name), "reset"):
        with contextlib.suppress(ValueError):
            web[name].reset(None)
    elif action == "close" and hasattr(web.get(name), "close"):
        web[name].close()
    elif hasattr(web.get(name), "close"):
        _OTHER_THREAD.submit(web[name].close).result()


def play(kind, steps):
    web = _WEBS[kind]()
    for step in steps:
        _act(web, *step)
    gc.collect(0)
    _use_all(web)
    return "ran"

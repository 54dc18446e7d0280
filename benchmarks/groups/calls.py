"""The cost of one call, where oneDNN itself does next to nothing."""

from typing import Any

import numpy as np

import dnnl
from benchmarks import machine
from benchmarks.agreement import check_agreement
from benchmarks.peers import build
from benchmarks.results import Findings, Row, Target
from benchmarks.timing import batched, interleave, statement

ROUNDS = 101
PLAN_LENGTH = 100
DIMS = [2, 3, 4, 5]
NEW_DESC = f"desc({DIMS}, f32, nchw)"
EXECUTE = "relu.execute(stream, {SRC: src, DST: dst})"
NEAR_PYBIND11 = Target("pybind11", 1.5)
BEATS_CPPYY = Target("cppyy", 1.0)
RELEASING = "nanobind, GIL released"
TARGETS = [Target(RELEASING, 1.3), NEAR_PYBIND11, BEATS_CPPYY]

Names = dict[str, Any]


class Calls:
    """Every binding runs the same statements, on the same two arrays."""

    def __init__(self) -> None:
        self.source = np.arange(-8, 8, dtype=np.float32)
        self.destination = np.zeros(16, np.float32)
        self.addresses = self.source.ctypes.data, self.destination.ctypes.data
        self.native = build.with_nanobind("native").Calls(*self.addresses)
        self.nanobind, pybind11 = build.with_nanobind("with_nanobind"), build.with_pybind11()
        releasing = build.with_nanobind("with_nanobind", releases_gil=True)
        cppyy = build.with_cppyy()
        self.bindings = {
            "nanobind": self.peer_names(self.nanobind, self.nanobind),
            RELEASING: self.peer_names(releasing, releasing),
            "pybind11": self.peer_names(pybind11, pybind11),
            "cppyy": self.peer_names(cppyy.dnnl, cppyy.peer),
            "dnnl": self.own_names(),
        }

    def peer_names(self, module: Any, helpers: Any) -> Names:
        names = _names(module)
        src, dst = (helpers.floats_at(names["engine"], address) for address in self.addresses)
        relu = helpers.relu(names["engine"])
        return names | {"src": src, "dst": dst, "relu": relu}

    def own_names(self) -> Names:
        names = _names(dnnl)
        engine = names["engine"]
        src, dst = (dnnl.memory.from_array(a, engine) for a in (self.source, self.destination))
        kind, desc = dnnl.algorithm.eltwise_relu, src.get_desc()
        pd = dnnl.eltwise_forward.primitive_desc(
            engine, dnnl.prop_kind.forward_inference, kind, desc, desc, 0.0
        )
        return names | {"src": src, "dst": dst, "relu": dnnl.eltwise_forward(pd)}

    def row(self, work: str, code: str, loop: Any, targets: list[Target]) -> Row:
        samplers = {name: statement(code, names) for name, names in self.bindings.items()}
        return Row(work, interleave({"C++": batched(loop), **samplers}, ROUNDS), targets)

    def query(
        self, work: str, code: str, loop: Any, targets: list[Target], probe: str, expected: Any
    ) -> Row:
        """`probe` is an expression that turns the result, `{}`, into numbers."""
        results = {name: eval(probe.format(code), names) for name, names in self.bindings.items()}
        check_agreement(work, expected, {"C++": loop(1), **results})
        return self.row(work, code, loop, targets)

    def check_relu(self, name: str, code: str, names: Names) -> None:
        self.destination[:] = np.nan
        exec(code, names)
        check_agreement("ReLU", np.maximum(self.source, 0), {name: self.destination})

    def execute(self) -> Row:
        self.check_relu("C++", "loop(1)", {"loop": self.native.execute})
        for name, names in self.bindings.items():
            self.check_relu(name, EXECUTE, names)
        return self.row("`execute(stream, dict)`", EXECUTE, self.native.execute, TARGETS)

    def planned(self) -> Row:
        own, peer = self.bindings["dnnl"], self.bindings["nanobind"]
        step = own["relu"], eval("{SRC: src, DST: dst}", own)
        own["plan"] = dnnl.plan(own["stream"], [step] * PLAN_LENGTH)
        peer["prebuilt"] = self.nanobind.Prebuilt(eval("{SRC: src, DST: dst}", peer))
        prebuilt = "relu.execute_prebuilt(stream, prebuilt)"
        self.check_relu("C++", "loop(1)", {"loop": self.native.execute_prebuilt})
        self.check_relu("nanobind", prebuilt, peer)
        self.check_relu("dnnl", "plan.run()", own)
        samplers = {
            "C++": batched(self.native.execute_prebuilt),
            "nanobind": statement(prebuilt, peer),
            "dnnl": statement("plan.run()", own, per=PLAN_LENGTH),
        }
        targets = [Target("C++", 1.1), Target("nanobind", 1.0)]
        return Row(f"a step of a plan of {PLAN_LENGTH}", interleave(samplers, ROUNDS), targets)

    def with_keyword(self, size: int) -> Row:
        own, work = self.bindings["dnnl"], "`memory.desc(...)` with a keyword"
        codes = {"dnnl": f"desc({DIMS}, f32, aformat_tag=nchw)", "dnnl, positional": NEW_DESC}
        sizes = {name: eval(code, own).get_size() for name, code in codes.items()}
        check_agreement(work, size, sizes)
        samplers = {name: statement(code, own) for name, code in codes.items()}
        return Row(work, interleave(samplers, ROUNDS), [Target("dnnl, positional", 1.2)])


def _names(module: Any) -> Names:
    engine, memory = module.engine(module.engine.kind.cpu, 0), module.memory
    names = {"engine": engine, "stream": module.stream(engine), "desc": memory.desc}
    names |= {"f32": memory.data_type.f32, "nchw": memory.format_tag.nchw}
    names |= {"SRC": dnnl.DNNL_ARG_SRC, "DST": dnnl.DNNL_ARG_DST}
    return names | {"md": eval(NEW_DESC, names)}


def measure() -> Findings:
    # More threads would add the same cost to every contender, and hide the differences. The peers
    # run on this thread in the same OpenMP runtime, so the count holds for them too.
    dnnl.set_num_threads(1)
    calls = Calls()
    cpp, cpu, size = calls.native, dnnl.engine.kind.cpu, 4 * int(np.prod(DIMS))
    near = [NEAR_PYBIND11]
    rows = [
        calls.query("`get_kind()`", "engine.get_kind()", cpp.get_kind, near, "int({})", cpu),
        calls.query("`memory.desc(...)`", NEW_DESC, cpp.new_desc, TARGETS, "{}.get_size()", size),
        calls.with_keyword(size),
        calls.query("`get_dims()`", "md.get_dims()", cpp.get_dims, TARGETS, "list({})", DIMS),
        calls.execute(),
        calls.planned(),
    ]
    return Findings(rows, ["1 thread", *machine.versions("nanobind", "pybind11", "cppyy")])

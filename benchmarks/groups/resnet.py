"""ResNet-50 on one picture: examples/resnet50.py beside C++, ONNX Runtime and PyTorch."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import onnxruntime
import torch
from safetensors.numpy import load_file

import dnnl
from benchmarks import machine
from benchmarks.agreement import check_agreement
from benchmarks.peers import build, torch_resnet
from benchmarks.results import Findings, Row, Target
from benchmarks.timing import interleave, warm
from examples import resnet50

ROUNDS = 61
PAUSE = 0.1
TOLERANCE = {"f32": 1e-3, "bf16": 0.5}
ORT, TORCH = "ONNX Runtime", "PyTorch eager"

Run = Callable[[], object]


def _onnx_runtime(model: torch.nn.Module, picture: resnet50.Floats) -> Run:
    exported = io.BytesIO()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        inputs = (torch.from_numpy(picture),)
        torch.onnx.export(model, inputs, exported, input_names=["x"], dynamo=False)  # type: ignore[arg-type]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = machine.cores()
    session = onnxruntime.InferenceSession(exported.getvalue(), options, ["CPUExecutionProvider"])
    return lambda: session.run(None, {"x": picture})[0]


def _pytorch(model: torch.nn.Module, picture: resnet50.Floats) -> Run:
    torch.set_num_threads(machine.cores())
    tensor = torch.from_numpy(picture)
    return torch.inference_mode()(lambda: model(tensor).numpy())


def _address(handle: Any) -> int:
    return int(dnnl.c.ffi.cast("uintptr_t", handle.get()))


def _from_cpp(model: resnet50.ResNet50) -> Run:
    steps = [
        (_address(primitive), {key: _address(memory) for key, memory in arguments.items()})
        for primitive, arguments in model.steps
    ]
    run: Run = build.with_nanobind("native").borrowed(_address(model.engine), steps).run
    return run


def measure() -> Findings:
    dnnl.set_num_threads(machine.cores())
    weights, picture = resnet50.weights_file(), resnet50.read_picture(resnet50.CAT)
    reference = torch_resnet.load(weights)
    peers = {ORT: _onnx_runtime(reference, picture), TORCH: _pytorch(reference, picture)}
    expected = peers[TORCH]()
    check_agreement("ResNet-50", expected, {ORT: peers[ORT]()}, TOLERANCE["f32"])

    names = ["f32", "bf16"] if machine.has_bf16() else ["f32"]
    models = {n: resnet50.ResNet50(load_file(weights), dnnl.memory.data_type[n]) for n in names}
    runs = dict(peers)
    for name, model in models.items():
        model.image[...] = picture
        own = {f"C++ {name}": _from_cpp(model), f"dnnl {name}": model.plan.run}
        for contender, run in own.items():
            model.logits[...] = np.nan
            run()
            check_agreement("ResNet-50", expected, {contender: model.logits}, TOLERANCE[name])
        runs |= own
    samples = interleave({name: warm(run, PAUSE) for name, run in runs.items()}, ROUNDS)

    near_cpp = Target("C++", 1.02)
    targets = {
        "f32": [Target(ORT, 1.1, speedup=True), near_cpp, Target(TORCH, 1.5, speedup=True)],
        "bf16": [Target(ORT, 1.8, speedup=True), near_cpp],
    }
    rows = []
    for name in names:
        columns = {"C++": f"C++ {name}", ORT: ORT, TORCH: TORCH, "dnnl": f"dnnl {name}"}
        chosen = {column: samples[key] for column, key in columns.items()}
        work = "ResNet-50, f32" if name == "f32" else "ResNet-50, bf16 (the two runtimes in f32)"
        rows.append(Row(work, chosen, targets[name]))
    return Findings(rows, [f"{machine.cores()} threads", *machine.versions("onnxruntime", "torch")])

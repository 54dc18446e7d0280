"""`python -m dnnl`: says what is installed, and shows that it computes."""

import platform
import sys
from pathlib import Path
from typing import Any

import numpy

import dnnl


def main() -> None:
    version = dnnl.version()
    engines = [kind for kind in dnnl.engine.kind if kind is not dnnl.engine.kind.any]
    facts = {
        "oneDNN": f"{version.major}.{version.minor}.{version.patch}",
        "Python": platform.python_version(),
        "NumPy": numpy.__version__,
        "package": Path(dnnl.__file__).parent,
        "library": _library_path(),
        "CPU ISA": dnnl.get_effective_cpu_isa().name,
        "threads": _thread_count(),
        "engines": ", ".join(f"{dnnl.engine.get_count(kind)} {kind.name}" for kind in engines),
    }
    for name, value in facts.items():
        print(f"{name:<8} {value}")

    a = numpy.arange(6, dtype=numpy.float32).reshape(2, 3)
    b = numpy.arange(12, dtype=numpy.float32).reshape(3, 4)
    try:
        product = _matmul(a, b)
    except dnnl.error as error:
        sys.exit(f"matmul failed: {error}")
    if not numpy.array_equal(product, a @ b):
        sys.exit(f"matmul failed: expected {(a @ b).tolist()}, got {product.tolist()}")
    print(f"{'matmul':<8} ok")


def _library_path() -> str:
    """Asks the kernel, since the loader's search path can overrule the link."""
    for line in Path("/proc/self/maps").read_text(errors="replace").splitlines():
        path = line.split(maxsplit=5)[-1]
        if Path(path).name.startswith("libdnnl"):
            return path
    return "linked statically"


def _thread_count() -> str:
    try:
        return str(dnnl.get_num_threads())
    except dnnl.error:
        return "set by the library's threading runtime"


def _matmul(a: Any, b: Any) -> Any:
    engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
    product = numpy.zeros((len(a), b.shape[1]), numpy.float32)
    memories = [dnnl.memory.from_array(array, engine) for array in (a, b, product)]
    descs = [memory.get_desc() for memory in memories]
    matmul: Any = dnnl.matmul
    if hasattr(matmul, "desc"):  # before oneDNN 3
        pd = matmul.primitive_desc(matmul.desc(*descs), engine)
    else:
        pd = matmul.primitive_desc(engine, *descs)
    names = dnnl.DNNL_ARG_SRC, dnnl.DNNL_ARG_WEIGHTS, dnnl.DNNL_ARG_DST
    stream = dnnl.stream(engine)
    matmul(pd).execute(stream, dict(zip(names, memories, strict=True)))
    stream.wait()
    return product

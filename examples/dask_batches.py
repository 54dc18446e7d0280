"""Spreads batches over a Dask cluster. Run it with a scheduler's address, or none for a local one.

Memory pickles, so weights and results travel as they are. Engines, streams and primitives belong
to one process, so each task makes its own; oneDNN's primitive cache makes that cheap.
"""

import sys

import numpy as np
from distributed import Client, LocalCluster

import dnnl


def dense_relu(batch: np.ndarray, weights: dnnl.memory) -> dnnl.memory:
    engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
    src = dnnl.memory.from_array(batch, engine)
    dims = [len(batch), weights.get_desc().get_dims()[1]]
    dst_desc = dnnl.memory.desc(dims, dnnl.memory.data_type.f32, dnnl.memory.format_tag.ab)
    dst = dnnl.memory(dst_desc, engine)

    relu, attr = dnnl.post_ops(), dnnl.primitive_attr()
    relu.append_eltwise(dnnl.algorithm.eltwise_relu, 0, 0)
    attr.set_post_ops(relu)
    pd = dnnl.matmul.primitive_desc(engine, src.get_desc(), weights.get_desc(), dst_desc, attr)
    args = {dnnl.DNNL_ARG_SRC: src, dnnl.DNNL_ARG_WEIGHTS: weights, dnnl.DNNL_ARG_DST: dst}
    with dnnl.stream(engine) as stream:
        dnnl.matmul(pd).execute(stream, args)
        stream.wait()
    return dst


def run_on(client: Client) -> None:
    random = np.random.default_rng(0)
    inputs = random.standard_normal((1000, 128), np.float32)
    matrix = random.standard_normal((128, 64), np.float32)
    engine = dnnl.engine(dnnl.engine.kind.cpu, 0)

    # Dask already runs a task on each core, so a task should not start threads of its own.
    client.run(dnnl.set_num_threads, 1)
    weights = client.scatter(dnnl.memory.from_array(matrix, engine), broadcast=True)
    tasks = [client.submit(dense_relu, batch, weights) for batch in np.array_split(inputs, 8)]
    outputs = np.concatenate([np.asarray(result) for result in client.gather(tasks)])

    np.testing.assert_allclose(outputs, np.maximum(inputs @ matrix, 0), atol=1e-4)
    print(f"{len(tasks)} batches on {len(client.nthreads())} workers match NumPy")


if __name__ == "__main__":
    local = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    if len(sys.argv) > 1:
        with Client(sys.argv[1]) as client:
            run_on(client)
    else:
        with LocalCluster(**local) as cluster, Client(cluster) as client:
            run_on(client)

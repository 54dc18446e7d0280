"""Run one primitive on NumPy arrays, whatever layouts it chose."""

import numpy as np

import dnnl


def with_post_ops(ops):
    attr = dnnl.primitive_attr()
    attr.set_post_ops(ops)
    return attr


def run(primitive_class, pd, outputs="dst", extra=None, **inputs):
    """Execute with `inputs` such as `src=array`, and return the named `outputs` as arrays.

    `outputs` is one name, which gives one array, or a list, which gives a dict. A workspace stays
    a memory. `extra` maps the numbers of further arguments to arrays.
    """
    engine = pd.get_engine()
    names = [outputs] if isinstance(outputs, str) else outputs
    given = {_number(name): value for name, value in inputs.items()} | (extra or {})
    arguments = {number: _memory(pd, number, value) for number, value in given.items()}
    for number in map(_number, names):
        if number not in arguments:
            arguments[number] = dnnl.memory(pd.query_md(dnnl.query.exec_arg_md, number), engine)
    with dnnl.stream(engine) as stream:
        primitive_class(pd).execute(stream, arguments)
        stream.wait()
    results = {name: arguments[_number(name)] for name in names}
    results |= {name: np.asarray(results[name]) for name in names if name != "workspace"}
    return results[outputs] if isinstance(outputs, str) else results


def _number(name):
    return getattr(dnnl, f"DNNL_ARG_{name.upper()}")


def _memory(pd, number, value):
    if isinstance(value, dnnl.memory):
        return value
    memory = dnnl.memory.from_array(value, pd.get_engine())
    wanted = pd.query_md(dnnl.query.exec_arg_md, number)
    return memory if wanted.is_zero() or wanted == memory.get_desc() else memory.to(wanted)

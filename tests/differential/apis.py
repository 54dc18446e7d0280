"""Makes and runs a primitive through the C++ API, or through the C API, which has no workarounds.

Both take the parameters under their names in the C API.
"""

import functools
import inspect

import dnnl
from dnnl import c, memory

from .runner import Declined

ENGINE = dnnl.engine(dnnl.engine.kind.cpu, 0)
STREAM = dnnl.stream(ENGINE)

_CPP_NAMES = {"prop_kind": "aprop_kind", "alg_kind": "aalgorithm", "softmax_axis": "axis"}
_OWN_CPP_NAMES = {
    "binary": {"src0_desc": "src0", "src1_desc": "src1", "src2_desc": "src2", "dst_desc": "dst"},
    "concat": {"src_descs": "srcs", "dst_desc": "dst", "n": None},
    "sum": {"src_descs": "srcs", "dst_desc": "dst", "n": None},
    "prelu": {"weights_desc": "weight_desc"},
    "reorder": {"src_desc": "src_md", "dst_desc": "dst_md"},
}
_C_ENUMS = {
    dnnl.prop_kind: "dnnl_prop_kind_t",
    dnnl.algorithm: "dnnl_alg_kind_t",
    memory.data_type: "dnnl_data_type_t",
    dnnl.rnn_direction: "dnnl_rnn_direction_t",
}


@functools.cache
def _creator(name):
    """The C function that makes a descriptor, and its parameters after the result."""
    stem = f"dnnl_{name}_primitive_desc_create"
    function = getattr(c, f"{stem}_v2", None) or getattr(c, stem)
    return function, list(inspect.signature(function).parameters)[1:]


def _with_engines(parameters):
    return dict.fromkeys(["engine", "src_engine", "dst_engine"], ENGINE) | parameters


class CppPrimitive:
    """`parameters` may hold more than the primitive takes."""

    def __init__(self, name, parameters):
        names = _CPP_NAMES | {"engine": "aengine"} | _OWN_CPP_NAMES.get(name.split("_")[0], {})
        parameters = _with_engines(parameters)
        keywords = {
            names.get(each, each): parameters[each]
            for each in _creator(name)[1]
            if each in parameters and names.get(each, each)
        }
        self._class = getattr(dnnl, name)
        self.pd = self._class.primitive_desc(**keywords, allow_empty=True)
        if not self.pd:
            raise Declined("the descriptor is empty")

    def bind(self, arguments):
        """Gives a function that executes the primitive."""
        return functools.partial(self._class(self.pd).execute, STREAM, arguments)


def _as_c(value):
    if isinstance(value, list) and value and isinstance(value[0], memory.desc):
        return c.ffi.new("dnnl_memory_desc_t[]", [each.get() for each in value])
    if isinstance(value, list):
        is_float = any(isinstance(each, float) for each in value)
        return c.ffi.new("float[]" if is_float else "int64_t[12]", value)
    if type(value) in _C_ENUMS:
        return getattr(c, _C_ENUMS[type(value)])(int(value))
    if isinstance(value, int):
        return int(value)
    return value.get() if hasattr(value, "get") else value


class CPrimitive:
    def __init__(self, name, parameters):
        function, names = _creator(name)
        parameters = {"flags": 0, "beta": 0.0} | _with_engines(parameters)
        made = c.ffi.new("dnnl_primitive_desc_t *")
        if status := function(made, *(_as_c(parameters.get(each)) for each in names)):
            raise Declined(status.name)
        self.pd = dnnl.primitive_desc_base()  # which only answers queries, and frees it
        self.pd.reset(made[0])

    def bind(self, arguments):
        made = c.ffi.new("dnnl_primitive_t *")
        _succeed(c.dnnl_primitive_create(made, self.pd.get()))
        owner = dnnl.primitive(made[0])
        passed = c.ffi.new("dnnl_exec_arg_t[]", [(k, mem.get()) for k, mem in arguments.items()])
        stream = STREAM.get()
        return lambda: _succeed(c.dnnl_primitive_execute(owner.get(), stream, len(passed), passed))


def _succeed(status):
    if status:
        raise dnnl.error(dnnl.status(status), "a call of the C API failed")


APIS = {"c++": CppPrimitive, "c": CPrimitive}

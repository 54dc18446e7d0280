"""The same few steps through `dnnl.graph`, and through `dnnl.c`, which has no workarounds."""

from dataclasses import dataclass

import numpy as np

import dnnl
from dnnl import c
from dnnl.graph import graph, logical_tensor, op, tensor

from ...runner import Declined

Layout, Property = logical_tensor.layout_type, logical_tensor.property_type


@dataclass(frozen=True)
class Port:
    """A logical tensor. Without `dims`, the compile finds them."""

    id: int
    type_name: str
    dims: list | None
    strides: list | None = None
    layout: str = "strided"
    property: str = "undef"


@dataclass(frozen=True)
class Part:
    handle: object
    op_ids: list
    input_ids: list
    output_ids: list


def _unless_declined(function, *arguments):
    try:
        return function(*arguments)
    except dnnl.error as error:
        if isinstance(error, ValueError):
            raise
        raise Declined(str(error)) from None


class CppApi:
    def __init__(self):
        self._engine = dnnl.engine(dnnl.engine.kind.cpu, 0)
        self._stream = dnnl.stream(self._engine)

    def describe(self, port):
        head = port.id, logical_tensor.data_type[port.type_name]
        dims = -1 if port.dims is None else port.dims or 0  # a number is the rank
        layout = port.strides or Layout[port.layout]
        return logical_tensor(*head, dims, layout, Property[port.property])

    def partition(self, ops, described, fpmath):
        whole = graph(dnnl.engine.kind.cpu)
        if fpmath:
            whole.set_fpmath_mode(dnnl.fpmath_mode[fpmath], True)
        for op_id, (kind, inputs, outputs, attributes) in enumerate(ops):
            sides = ([described[tid] for tid in side] for side in (inputs, outputs))
            made = op(op_id, op.kind[kind], *sides, kind)
            for name, value in attributes.items():
                made.set_attr(op.attr[name], value)
            _unless_declined(whole.add_op, made)
        whole.finalize()
        for part in whole.get_partitions():
            if not part.is_supported():
                raise Declined(f"ops {part.get_ops()} are unsupported")
            sides = part.get_input_ports(), part.get_output_ports()
            yield Part(part, part.get_ops(), *([each.get_id() for each in side] for side in sides))

    def compile(self, part, inputs, outputs):
        return _unless_declined(part.handle.compile, inputs, outputs, self._engine)

    def query(self, compiled, tid):
        """Gives the logical tensor, its dimensions, its strides unless opaque, and its bytes."""
        found = compiled.query_logical_tensor(tid)
        strides = found.get_strides() if found.get_layout_type() == Layout.strided else None
        return found, found.get_dims(), strides, found.get_mem_size()

    def in_place_pairs(self, compiled):
        return compiled.get_inplace_ports()

    def tensor(self, described, data):
        if described.get_property_type().name == "host_scalar":
            return tensor.make_scalar_tensor(described, data.data)
        return tensor(described, self._engine, data.data)

    def bind(self, compiled, inputs, outputs):
        return lambda: compiled.execute(self._stream, inputs, outputs)

    def wait(self):
        self._stream.wait()


def _call(function, *arguments):
    # Some of these functions let an exception of oneDNN's C++ API through.
    if (status := _unless_declined(function, *arguments)) != c.dnnl_success:
        raise Declined(status.name)


def _get(c_type, function, *arguments):
    result = c.ffi.new(f"{c_type} *")
    _call(function, *arguments, result)
    return result[0]


class CApi:
    """The C++ enums serve only to look up the numbers of the C ones."""

    def __init__(self, engine=None):
        self._owned = []
        self._engine = engine or self._create("engine", c.dnnl_cpu, 0)
        self._stream = self._create("stream", self._engine, c.dnnl_stream_default_flags)

    def __del__(self):
        # The cache of compiled partitions points at the engine and the ops.
        capacity = _get("int", c.dnnl_graph_get_compiled_partition_cache_capacity)
        for each in (0, capacity):
            c.dnnl_graph_set_compiled_partition_cache_capacity(each)
        for kind, handle in reversed(self._owned):
            getattr(c, f"dnnl_{kind}_destroy")(handle)

    def _create(self, kind, *arguments, suffix=""):
        made = c.ffi.new(f"dnnl_{kind}_t *")
        _call(getattr(c, f"dnnl_{kind}_create{suffix}"), made, *arguments)
        self._owned.append((kind, made[0]))
        return made[0]

    def describe(self, port):
        made = c.ffi.new("dnnl_graph_logical_tensor_t *")
        head = made, port.id, c.dnnl_data_type_t(logical_tensor.data_type[port.type_name].value)
        layout = c.dnnl_graph_layout_type_t(Layout[port.layout].value)
        kind = c.dnnl_graph_tensor_property_t(Property[port.property].value)
        if not port.dims:
            rank = -1 if port.dims is None else 0
            _call(c.dnnl_graph_logical_tensor_init, *head, rank, layout, kind)
        elif port.strides:
            sizes = len(port.dims), np.int64(port.dims), np.int64(port.strides)
            _call(c.dnnl_graph_logical_tensor_init_with_strides, *head, *sizes, kind)
        else:
            sizes = len(port.dims), np.int64(port.dims)
            _call(c.dnnl_graph_logical_tensor_init_with_dims, *head, *sizes, layout, kind)
        return made

    def _set_attribute(self, made, name, value):
        key = c.dnnl_graph_op_attr_t(op.attr[name].value)
        if isinstance(value, str):
            return _call(c.dnnl_graph_op_set_attr_str, made, key, value, len(value))
        items = np.atleast_1d(value)
        setter, dtype = {
            "b": (c.dnnl_graph_op_set_attr_bool, np.uint8),
            "i": (c.dnnl_graph_op_set_attr_s64, np.int64),
            "f": (c.dnnl_graph_op_set_attr_f32, np.float32),
        }[items.dtype.kind]
        is_one_number = np.ndim(value) == 0 and dtype != np.uint8  # which a count of 0 tells
        return _call(setter, made, key, items.astype(dtype), 0 if is_one_number else items.size)

    def _port_ids(self, part, side):
        count = _get("size_t", getattr(c, f"dnnl_graph_partition_get_{side}_ports_num"), part)
        ports = c.ffi.new("dnnl_graph_logical_tensor_t[]", count)
        _call(getattr(c, f"dnnl_graph_partition_get_{side}_ports"), part, count, ports)
        return [port.id for port in ports]

    def partition(self, ops, described, fpmath):
        whole = self._create("graph_graph", c.dnnl_cpu)
        if fpmath:
            mode = c.dnnl_fpmath_mode_t[f"dnnl_fpmath_mode_{fpmath}"]
            _call(c.dnnl_graph_graph_set_fpmath_mode, whole, mode, 1)
        for op_id, (kind, inputs, outputs, attributes) in enumerate(ops):
            made = self._create(
                "graph_op", op_id, c.dnnl_graph_op_kind_t(op.kind[kind].value), kind
            )
            for tid in inputs:
                _call(c.dnnl_graph_op_add_input, made, described[tid])
            for tid in outputs:
                _call(c.dnnl_graph_op_add_output, made, described[tid])
            for name, value in attributes.items():
                self._set_attribute(made, name, value)
            _call(c.dnnl_graph_add_op, whole, made)
        _call(c.dnnl_graph_graph_finalize, whole)
        _call(c.dnnl_graph_graph_filter, whole, c.dnnl_graph_partition_policy_fusion)
        count = _get("size_t", c.dnnl_graph_graph_get_partition_num, whole)
        parts = c.ffi.new("dnnl_graph_partition_t[]", count)
        _call(c.dnnl_graph_graph_get_partitions, whole, count, parts)
        self._owned += [("graph_partition", part) for part in parts]
        for part in list(parts):
            op_ids = c.ffi.new("size_t[]", _get("size_t", c.dnnl_graph_partition_get_op_num, part))
            _call(c.dnnl_graph_partition_get_ops, part, len(op_ids), op_ids)
            if not _get("uint8_t", c.dnnl_graph_partition_is_supported, part):
                raise Declined(f"ops {list(op_ids)} are unsupported")
            sides = (self._port_ids(part, side) for side in ("input", "output"))
            yield Part(part, list(op_ids), *sides)

    def compile(self, part, inputs, outputs):
        compiled = self._create("graph_compiled_partition", part.handle)
        sides = self._counted("const dnnl_graph_logical_tensor_t *", inputs, outputs)
        _call(c.dnnl_graph_partition_compile, part.handle, compiled, *sides, self._engine)
        return compiled

    def query(self, compiled, tid):
        found = c.ffi.new("dnnl_graph_logical_tensor_t *")
        _call(c.dnnl_graph_compiled_partition_query_logical_tensor, compiled, tid, found)
        is_strided = found.layout_type == c.dnnl_graph_layout_type_strided
        strides = list(found.layout.strides)[: found.ndims] if is_strided else None
        size = _get("size_t", c.dnnl_graph_logical_tensor_get_mem_size, found)
        return found, list(found.dims)[: found.ndims], strides, size

    def in_place_pairs(self, compiled):
        count, pairs = c.ffi.new("size_t *"), c.ffi.new("const dnnl_graph_inplace_pair_t **")
        _call(c.dnnl_graph_compiled_partition_get_inplace_ports, compiled, count, pairs)
        return [(pairs[0][i].input_id, pairs[0][i].output_id) for i in range(count[0])]

    def tensor(self, described, data):
        if Property(described.property).name == "host_scalar":
            return self._create("graph_tensor", described, data, suffix="_scalar")
        return self._create("graph_tensor", described, self._engine, data)

    def bind(self, compiled, inputs, outputs):
        arguments = compiled, self._stream, *self._counted("dnnl_graph_tensor_t", inputs, outputs)
        return lambda: _call(c.dnnl_graph_compiled_partition_execute, *arguments)

    def wait(self):
        _call(c.dnnl_stream_wait, self._stream)

    @staticmethod
    def _counted(c_type, *sides):
        return [each for side in sides for each in (len(side), c.ffi.new(f"{c_type}[]", side))]


APIS = {"c++": CppApi, "c": CApi}

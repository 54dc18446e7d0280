"""Random post-ops, scales and zero points for `primitive_descs`."""

import math

from hypothesis import strategies as st
from support.layouts import make_desc

import dnnl
from dnnl import algorithm, memory, query

from .values import changed_list, ints, layouts, pick, small, types

_MASKS = st.sampled_from([0, 0, 1, 2, 3, 4, 6, 15, 4095, -1])
_BINARY = [each.name for each in algorithm if each.name.startswith("binary_")]
_ELTWISE = [each.name for each in algorithm if each.name.startswith("eltwise_")]
_TABLES = {"scales": ("SCALES", "f32"), "zero_points": ("ZERO_POINTS", "s32")}


def _draw_one(draw, dst):
    kind = pick(draw, ["sum", "eltwise", "binary", "binary", "prelu", "dw", *_TABLES])
    if kind == "sum":
        return kind, pick(draw, [0, 0, 3]), pick(draw, ["undef", draw(types)])
    if kind == "eltwise":
        return kind, pick(draw, _ELTWISE)
    if kind == "binary":
        mask = draw(st.integers(0, 31))
        dims = [size if mask >> dim & 1 else 1 for dim, size in enumerate(dst)]
        dims = changed_list(draw, dims) if pick(draw, [False, False, True]) else dims
        return kind, pick(draw, _BINARY), dims, draw(types), draw(layouts)
    if kind == "prelu":
        return kind, draw(_MASKS)
    if kind == "dw":
        return kind, *pick(draw, [(3, 1, 1), (3, 2, 1), (draw(ints), draw(small), draw(small))])
    groups = pick(draw, [[], [], [draw(small), draw(small)]])
    return kind, pick(draw, ["SRC", "WEIGHTS", "DST", "SRC_1"]), draw(_MASKS), groups


def draw_attributes(draw, dst):
    return [_draw_one(draw, dst) for _ in range(pick(draw, [0, 0, 1, 1, 2]))]


def make_attributes(entries):
    attr, ops, f32 = dnnl.primitive_attr(), dnnl.post_ops(), memory.data_type.f32
    for entry in entries:
        match entry:
            case ("sum", zero_point, type_name):
                ops.append_sum(0.5, zero_point, memory.data_type[type_name])
            case ("eltwise", name):
                ops.append_eltwise(algorithm[name], 1.0, 2.0)
            case ("binary", name, *operand):
                ops.append_binary(algorithm[name], make_desc(*operand))
            case ("prelu", mask):
                ops.append_prelu(mask)
            case ("dw", *window):
                ops.append_dw(f32, memory.data_type.undef, f32, *window)
            case (table, name, mask, groups) if groups and hasattr(attr, f"set_{table}"):
                getattr(attr, f"set_{table}")(getattr(dnnl, f"DNNL_ARG_{name}"), mask, groups)
            case (table, name, mask, _):
                getattr(attr, f"set_{table}_mask")(getattr(dnnl, f"DNNL_ARG_{name}"), mask)
    attr.set_post_ops(ops)
    attr.set_scratchpad_mode(dnnl.scratchpad_mode.user)  # so that it, too, can be fenced
    return attr


def _masked(dims, mask):
    return [size if mask >> dim & 1 else 1 for dim, size in enumerate(dims)]


def attribute_arguments(pd, entries):
    """The descriptors of what the attributes add to `execute`, by key."""
    descs = {}
    for index, (kind, *rest) in enumerate(each for each in entries if each[0] not in _TABLES):
        post_op = dnnl.DNNL_ARG_ATTR_MULTIPLE_POST_OP(index)
        if kind == "prelu":
            dims = _masked(pd.query_md(query.dst_md).get_dims(), rest[0])
            descs[post_op | dnnl.DNNL_ARG_WEIGHTS] = make_desc(dims, "f32", "last")
        elif kind in ("binary", "dw"):
            key = dnnl.DNNL_ARG_ATTR_POST_OP_DW | dnnl.DNNL_ARG_WEIGHTS
            key = post_op | dnnl.DNNL_ARG_SRC_1 if kind == "binary" else key
            descs[key] = pd.query_md(query.exec_arg_md, key)
    for table, name, mask, groups in (each for each in entries if each[0] in _TABLES):
        key, (prefix, type_name) = getattr(dnnl, f"DNNL_ARG_{name}"), _TABLES[table]
        count = math.prod(_masked(pd.query_md(query.exec_arg_md, key).get_dims(), mask))
        count = max(count // math.prod(groups), 1)
        descs[getattr(dnnl, f"DNNL_ARG_ATTR_{prefix}") | key] = make_desc(
            [count], type_name, "plain"
        )
    return {key: desc for key, desc in descs.items() if not desc.is_zero()}

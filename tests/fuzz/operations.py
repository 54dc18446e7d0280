"""The valid arguments of each primitive descriptor, as plain data that a target can change."""

import enum
import functools

from support import executions
from support.descs import plain
from support.layouts import make_desc

import dnnl
from dnnl import memory

from .values import ENGINE

VALID = executions.cases(ENGINE, plain)


def _as_data(value):
    if isinstance(value, memory.desc):
        is_open = value.get_format_kind() == memory.format_kind.any
        return "desc", value.get_dims(), "f32", "any" if is_open else "plain"
    if isinstance(value, enum.Enum):
        return "enum", type(value).__name__, value.value
    if isinstance(value, list):
        return [_as_data(item) for item in value]
    if isinstance(value, float):
        return str(value)
    return None if value is ENGINE else value


def from_data(data):
    match data:
        case ("desc", *fields):
            return make_desc(*fields)
        case ("enum", str(name), value):
            return getattr(dnnl, name)(value)
        case list():
            return [from_data(item) for item in data]
        case str():
            return float(data)
    return ENGINE if data is None else data


@functools.cache
def valid_arguments(name):
    return _as_data(list(VALID[name][0]))


def with_descs(data, change):
    """`change` takes and gives a descriptor's dims, type and layout."""
    if isinstance(data, list):
        return [with_descs(item, change) for item in data]
    return ("desc", *change(*data[1:])) if is_desc(data) else data


def is_desc(data):
    return isinstance(data, tuple) and data[0] == "desc"

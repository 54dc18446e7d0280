"""`api.json`: a package's Python API, stored so that two releases can be compared.

The keys are the field names of `bindweed.api`; one left out has its default. Each declaration,
overload and enumerator stands on a line of its own, so that version control shows what changed.
Readers ignore keys that they do not know: only a change of meaning needs a new `FORMAT`.
"""

import dataclasses
import functools
import json
import math
import types
import typing
from pathlib import Path
from typing import Any

from bindweed.api.model import Api
from bindweed.errors import BindweedError

FORMAT = 1

# The header's own text is not part of the Python API. It loads as "".
_NOT_STORED = frozenset({"comment", "declaration", "cpp_name"})
_ONE_ITEM_A_LINE = frozenset({"signatures", "members"})
_NON_FINITE = ("nan", "inf", "-inf")


def dumps(api: Api) -> str:
    """The text of `api.json`. The order of the declarations in `api` makes no difference."""
    entries = [f'"format":{FORMAT}']
    for key, value in _encode(api).items():
        if isinstance(value, list):
            records = sorted(value, key=lambda record: record["path"])
            entries.append(f'"{key}":{_lines([_record(record) for record in records], " ")}')
        else:
            entries.append(f'"{key}":{_compact(value)}')
    return "{\n" + ",\n".join(entries) + "\n}\n"


def load(path: Path) -> Api:
    """Read an `api.json` of this or any earlier format."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise BindweedError(f"{path}: cannot be read: {error.strerror}") from None
    return loads(data, str(path))


def loads(data: str | bytes, source: str = "api.json") -> Api:
    """As `load`, from the file's content. Errors name it as `source`."""
    try:
        document = json.loads(data)
    except json.JSONDecodeError as error:
        place = f"{source}:{error.lineno}:{error.colno}"
        raise BindweedError(f"{place}: not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise BindweedError(f"{source}: not valid JSON: {error}") from None
    stored = document.get("format") if isinstance(document, dict) else None
    if type(stored) is not int or stored < 1:
        raise BindweedError(f'{source}: not an api.json: it has no "format" number')
    if stored > FORMAT:
        raise BindweedError(
            f"{source}: has format {stored}, and this bindweed reads up to {FORMAT}: "
            "upgrade bindweed"
        )
    api: Api = _decode(Api, document, f"{source}: $")
    return api


def _encode(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {
            field.name: _encode(getattr(value, field.name))
            for field in dataclasses.fields(value)
            if field.name not in _NOT_STORED and getattr(value, field.name) != field.default
        }
    if isinstance(value, tuple | list):
        return [_encode(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": repr(value)}  # JSON has no such numbers
    return value


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _lines(items: list[str], indent: str) -> str:
    return "[" + ",".join(f"\n{indent}{item}" for item in items) + "]"


def _record(record: dict[str, Any]) -> str:
    entries = []
    for key, value in record.items():
        spread = key in _ONE_ITEM_A_LINE and len(value) > 1
        text = _lines([_compact(item) for item in value], "  ") if spread else _compact(value)
        entries.append(f'"{key}":{text}')
    return "{" + ",".join(entries) + "}"


@functools.cache
def _field_types(record_type: type) -> dict[str, Any]:
    return typing.get_type_hints(record_type)


def _decode(expected: Any, value: object, place: str) -> Any:
    origin, arguments = typing.get_origin(expected), typing.get_args(expected)
    if dataclasses.is_dataclass(expected):
        if isinstance(value, dict):
            return _decode_record(expected, value, place)
        wanted = "an object"
    elif origin is tuple:
        if isinstance(value, list):
            return tuple(
                _decode(arguments[0], item, f"{place}[{index}]") for index, item in enumerate(value)
            )
        wanted = "a list"
    elif origin is typing.Literal:
        if value in arguments:
            return value
        wanted = " or ".join(map(_compact, arguments))
    else:
        choices = arguments if origin is types.UnionType else (expected,)
        if isinstance(value, choices):
            return value
        if float in choices and isinstance(value, dict) and value.get("float") in _NON_FINITE:
            return float(value["float"])
        wanted = " or ".join("null" if c is types.NoneType else c.__name__ for c in choices)
    raise BindweedError(f"{place} must be {wanted}, not {_compact(value):.60}")


def _decode_record(record_type: Any, stored: dict[str, object], place: str) -> Any:
    values = {}
    for field in dataclasses.fields(record_type):
        if field.name in _NOT_STORED:
            values[field.name] = ""
        elif field.name in stored:
            expected = _field_types(record_type)[field.name]
            values[field.name] = _decode(expected, stored[field.name], f"{place}.{field.name}")
        elif field.default is dataclasses.MISSING:
            raise BindweedError(f'{place} lacks "{field.name}"')
    return record_type(**values)

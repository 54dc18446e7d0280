"""Stores what `api.json` leaves out, the headers' own text, for `bindweed docs`."""

import dataclasses
import json
from pathlib import Path
from typing import Any

from bindweed.api import Api, Enum, Function, api_json
from bindweed.errors import BindweedError

FILE = "_build/header_text.json"
FORMAT = 1

_GROUPS = ("classes", "enums", "functions", "fields", "constants")
_TEXTS = ("cpp_name", "declaration", "comment")


def dumps(api: Api) -> str:
    stored = {
        group: {record.path: _texts(record) for record in getattr(api, group)} for group in _GROUPS
    }
    return json.dumps({"format": FORMAT, **stored}) + "\n"


def load(package: Path) -> Api:
    """The `Api` of a generated package, with its comments and declarations."""
    if not (package / "api.json").is_file():
        raise BindweedError(f"{package}: not a generated package: it has no api.json")
    api = api_json.load(package / "api.json")
    path = package / FILE
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise BindweedError(f"{path}: another bindweed wrote it: generate the package again")
        groups: dict[str, Any] = {
            group: tuple(_restore(each, stored[group][each.path]) for each in getattr(api, group))
            for group in _GROUPS
        }
    except OSError as error:
        raise BindweedError(f"{path}: {error.strerror}: generate the package again") from None
    except (ValueError, LookupError, TypeError):
        raise BindweedError(f"{path}: does not fit api.json: generate the package again") from None
    return dataclasses.replace(api, **groups)


def _parts(record: object) -> str | None:
    """The field that holds a record's own records."""
    return {Function: "signatures", Enum: "members"}.get(type(record))


def _texts(record: object) -> dict[str, Any]:
    texts = {name: text for name in _TEXTS if (text := getattr(record, name, ""))}
    if parts := _parts(record):
        texts[parts] = [_texts(part) for part in getattr(record, parts)]
    return texts


def _restore(record: Any, texts: dict[str, Any]) -> Any:
    if parts := _parts(record):
        pairs = zip(getattr(record, parts), texts[parts], strict=True)
        texts = {**texts, parts: tuple(_restore(*pair) for pair in pairs)}
    return dataclasses.replace(record, **texts)

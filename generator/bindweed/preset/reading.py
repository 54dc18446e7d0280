"""Read a preset and the files that it includes, and check every key."""

import dataclasses
import difflib
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from bindweed.errors import BindweedError
from bindweed.preset.model import PATTERNS, Entry, Link, Native, Preset, Python, Rule

FORMAT = 1
LARGEST_FILE = 1 << 22

_ARRAYS: dict[str, tuple[type[Entry], str]] = {
    "rule": (Rule, "rules"),
    "native": (Native, "natives"),
    "export": (Link, "exports"),
    "alias": (Link, "aliases"),
}
_STRUCTURE = ("format", "include", "source", "python", *_ARRAYS)
_RELATIVE_TO_FILE = ("include_dirs", "library_dirs", "bind", "sources", "folder")

E = TypeVar("E", bound=Entry)


def load(path: Path) -> Preset:
    path = path.absolute()
    document = _parse(path)
    stored = document.get("format")
    if type(stored) is not int or stored < 1:
        raise BindweedError(f"{path}: a preset starts with `format = {FORMAT}`")
    if stored > FORMAT:
        raise BindweedError(f"{path}: has format {stored}, and this bindweed reads up to {FORMAT}")
    preset = Preset(origin=path, folder=path.parent)
    _merge(preset, path, document, [])
    return preset


def check(value: object, holds: str, place: str) -> None:
    if holds in ("bool", "int"):
        if type(value).__name__ != holds:
            wanted = "true or false" if holds == "bool" else "an integer"
            raise BindweedError(f"{place} must be {wanted}, not {value!r}")
    elif not isinstance(value, str) or not re.fullmatch(PATTERNS[holds][0], value, re.ASCII):
        raise BindweedError(f"{place} must be {PATTERNS[holds][1]}, not {value!r}")


def _parse(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise BindweedError(f"{path}: a preset file may have at most {LARGEST_FILE >> 20} MiB")
        return tomllib.loads(path.read_text(encoding="utf-8-sig", errors="replace"))
    except OSError as error:
        raise BindweedError(f"{path}: cannot be read: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BindweedError(f"{path}: not valid TOML: {error}") from None


def _merge(preset: Preset, path: Path, document: dict[str, Any], versions: list[str]) -> None:
    if path.resolve() in preset.files:
        raise BindweedError(f"{path}: is included twice")
    preset.files.append(path.resolve())
    settings = {key: value for key, value in document.items() if key not in _STRUCTURE}
    top = _entry(Preset, settings, path, "the top level", versions, _STRUCTURE)
    if top.versions and settings.keys() - {"versions"}:
        raise BindweedError(f"{path}: a file with `versions` may only hold tables and `include`")
    for key in settings.keys() - {"versions"}:
        value = getattr(top, key)
        setattr(preset, key, getattr(preset, key) + value if isinstance(value, list) else value)
    if "source" in document:
        preset.source, preset.source_origin = _as_table(document["source"], f"{path}: source"), path
    if "python" in document:
        preset.pythons.append(_entry(Python, document["python"], path, "[python]", top.versions))
    for key, (kind, attribute) in _ARRAYS.items():
        tables = document.get(key, [])
        if not isinstance(tables, list):
            raise BindweedError(f"{path}: write [[{key}]], with two pairs of brackets")
        for number, table in enumerate(tables, 1):
            entry = _entry(kind, table, path, f"{key} {number}", top.versions)
            _require_complete(entry)
            getattr(preset, attribute).append(entry)
    for name in _strings(document.get("include", []), "path", f"{path}: `include`"):
        _merge(preset, path.parent / name, _parse(path.parent / name), top.versions)


def _require_complete(entry: Entry) -> None:
    needed = {Rule: ("match",), Link: ("name", "target")}.get(type(entry), ())
    for key in needed:
        if not getattr(entry, key):
            raise BindweedError(f"{entry.origin}: {entry.title} needs `{key}`")
    if isinstance(entry, Rule):
        entry.title += f" (match = {', '.join(entry.match)})"


def _entry(
    kind: type[E],
    table: object,
    path: Path,
    title: str,
    versions: list[str],
    other_keys: Iterable[str] = (),
) -> E:
    keys = {each.name: each.metadata for each in dataclasses.fields(kind) if each.metadata}
    entry = kind(origin=path, title=title, versions=list(versions))
    for key, value in _as_table(table, f"{path}: {title}").items():
        place = f"{path}: `{key}` in {title}"
        if key == "versions":
            entry.versions.append(_specifier(value, place))
        elif key in keys:
            value = _value(value, keys[key], place)
            if key in _RELATIVE_TO_FILE or (key == "headers" and kind is Native):
                many = isinstance(value, list)
                value = [str(path.parent / v) for v in value] if many else str(path.parent / value)
            setattr(entry, key, value)
        else:
            nearest = difflib.get_close_matches(key, [*keys, "versions", *other_keys], 1, 0)[0]
            raise BindweedError(
                f"{path}: unknown key {key!r} in {title}; the nearest is {nearest!r}"
            )
    return entry


def _specifier(value: object, place: str) -> str:
    clause = r"\s*(==|!=|<=|>=|<|>)\s*\d+(\.\d+)*\s*|\s*(==|!=)\s*\d+(\.\d+)*\.\*\s*"
    if not isinstance(value, str) or not all(re.fullmatch(clause, c) for c in value.split(",")):
        raise BindweedError(f'{place} must be a range such as ">=3.1, <4", not {value!r}')
    return value


def _value(value: object, spec: Mapping[str, Any], place: str) -> Any:
    shape, holds = spec.get("shape"), spec["holds"]
    if shape is None:
        check(value, holds, place)
        return value
    if shape is not dict and (shape is list or not isinstance(value, dict)):
        return _strings(value, holds, place)
    table = dict(_as_table(value, place))
    for key, item in table.items():
        check(key, "name", f"{place}: each key")
        table[key] = _value(item, {"holds": holds, "shape": spec.get("values")}, f"{place}: {key}")
    return table


def _strings(value: object, holds: str, place: str) -> list[Any]:
    items = value if isinstance(value, list) else [value]
    for item in items:
        check(item, holds, place)
    return items


def _as_table(value: object, place: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BindweedError(f"{place} must be a table, not {value!r}")
    return value

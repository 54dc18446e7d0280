"""Read a preset and the files that it includes, and check every key."""

import ast
import dataclasses
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from bindweed.errors import BindweedError
from bindweed.preset import checks
from bindweed.preset.model import (
    PATTERNS,
    Entry,
    Export,
    Header,
    Native,
    OwnType,
    Preset,
    Python,
    Renamed,
    Rule,
)

FORMAT = 1
LARGEST_FILE = 1 << 22

# For each array of tables: what they are, the list of `Preset` that they join, and the keys needed.
_ARRAYS: dict[str, tuple[type[Entry], str, list[str]]] = {
    "rule": (Rule, "rules", ["match"]),
    "native": (Native, "natives", []),
    "type": (OwnType, "types", ["match", "header", "accepts", "gives"]),
    "export": (Export, "exports", ["name", "target"]),
    "alias": (Renamed, "aliases", ["name", "target"]),
}
_STRUCTURE = ("format", "include", "source", "python", *_ARRAYS)
_ANNOTATION_NODES = (
    ast.Name, ast.Attribute, ast.Constant, ast.Subscript, ast.Tuple, ast.List, ast.BinOp,
    ast.BitOr, ast.Load,
)  # fmt: skip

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
    if holds == "bool":
        if type(value) is not bool:
            raise checks.wrong(value, "true or false", place)
    elif holds == "int":
        if type(value) is not int:
            raise checks.wrong(value, "an integer", place)
    else:
        text = checks.text(value, PATTERNS[holds], place)
        if holds == "annotation" and not _is_annotation(text):
            raise checks.wrong(value, PATTERNS[holds].description, place)


def _is_annotation(text: str) -> bool:
    """Whether its brackets and separators are in order, which no pattern can tell."""
    try:
        tree = ast.parse(re.sub(r"{\w+}", "x", text), mode="eval")
    except (SyntaxError, RecursionError, MemoryError):
        return False
    return not isinstance(tree.body, ast.Tuple) and all(
        isinstance(node, _ANNOTATION_NODES) for node in ast.walk(tree.body)
    )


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
    top = _entry(Preset, document, path, "the top level", versions, _STRUCTURE)
    for key in document.keys() - {"versions", *_STRUCTURE}:
        if top.versions:
            raise BindweedError(
                f"{path}: a file with `versions` may only hold tables and `include`"
            )
        value = getattr(top, key)
        setattr(preset, key, getattr(preset, key) + value if isinstance(value, list) else value)
    if "source" in document:
        if top.versions:
            raise BindweedError(
                f"{path}: [source] chooses the release, so it cannot depend on `versions`; "
                "move it to a file that holds for every release"
            )
        preset.source = checks.table(document["source"], f"{path}: source")
        preset.source_origin = path
    if "python" in document:
        preset.pythons.append(_entry(Python, document["python"], path, "[python]", top.versions))
    for key in _ARRAYS:
        _merge_array(preset, path, key, document.get(key, []), top.versions)
    for name in checks.listed(document.get("include", [])):
        check(name, "path", f"{path}: `include`")
        _merge(preset, path.parent / name, _parse(path.parent / name), top.versions)


def _merge_array(preset: Preset, path: Path, key: str, tables: object, versions: list[str]) -> None:
    kind, attribute, needed = _ARRAYS[key]
    if not isinstance(tables, list):
        raise BindweedError(f"{path}: write [[{key}]], with two pairs of brackets")
    for number, table in enumerate(tables, 1):
        entry = _entry(kind, table, path, f"{key} {number}", versions)
        for name in needed:
            if not getattr(entry, name):
                raise BindweedError(f"{path}: {entry.title} needs `{name}`")
        if isinstance(entry, Rule):
            entry.title += f" (match = {', '.join(entry.match)})"
            _check_status(entry)
        elif isinstance(entry, OwnType):
            entry.title += f" (match = {entry.match})"
        getattr(preset, attribute).append(entry)


def _check_status(rule: Rule) -> None:
    checks.table(rule.status, f"{rule.place}: `status`", ["ok", "message"])
    if rule.status and "ok" not in rule.status:
        raise BindweedError(f"{rule.place}: `status` needs `ok`")


def _entry(
    kind: type[E],
    table: object,
    path: Path,
    title: str,
    versions: list[str],
    other_keys: Iterable[str] = (),
) -> E:
    """`other_keys` are allowed, and left to the caller."""
    keys = {each.name: each.metadata for each in dataclasses.fields(kind) if each.metadata}
    given = checks.table(table, f"{path}: {title}", [*keys, "versions", *other_keys])
    entry = kind(origin=path, title=title, versions=list(versions))
    for key, value in given.items():
        place = f"{path}: `{key}` in {title}"
        if key == "versions":
            entry.versions.append(checks.text(value, PATTERNS["versions"], place))
        elif key in keys:
            holds, shape = keys[key]["holds"], keys[key]["shape"]
            setattr(entry, key, _value(value, holds, shape, place, path.parent))
    return entry


def _value(value: object, holds: str, shape: str, place: str, folder: Path) -> Any:
    if shape == "bool or list":
        holds, shape = ("bool", "one") if isinstance(value, bool) else (holds, "list")
    if shape == "list or table":
        shape = "table" if isinstance(value, dict) else "list"
    if shape == "one":
        check(value, holds, place)
        if holds == "header":
            return Header(str(value), folder)
        return str(folder / str(value)) if holds == "nearby" else value
    if shape == "list":
        return [_value(item, holds, "one", place, folder) for item in checks.listed(value)]
    inner = "list" if shape == "table of lists" else "one"
    table = checks.table(value, place)
    for key, item in table.items():
        check(key, "line" if shape == "table by glob" else "name", f"{place}: each key")
        table[key] = _value(item, holds, inner, f"{place}: {key}", folder)
    return table

"""Reads a preset's own Python, for the reference: the methods of mixins, and exports."""

import ast
import functools
from pathlib import Path
from typing import NamedTuple


class Definition(NamedTuple):
    name: str
    signature: str  # what follows the name; empty for a class and for a property
    docstring: str
    methods: tuple["Definition", ...] = ()


class Extras:
    """The sources are parsed and not imported, so a site needs no compiled package."""

    def __init__(self, package: Path) -> None:
        self._package = package

    def find(self, name: str) -> Definition | None:
        """The class or function with this absolute name, if it is one of the extras."""
        *modules, own = name.split(".")[1:] or [""]
        path = self._package.joinpath(*modules).with_suffix(".py")
        if modules[:1] != ["_extras"] or not path.is_file():
            return None
        return definitions_in(path).get(own)


@functools.cache
def definitions_in(file: Path) -> dict[str, Definition]:
    return _definitions(ast.parse(file.read_bytes()).body)


def _definitions(body: list[ast.stmt]) -> dict[str, Definition]:
    found: dict[str, Definition] = {}
    for node in body:
        if isinstance(node, ast.ClassDef):
            members = _definitions(node.body)
            public = tuple(each for each in members.values() if not each.name.startswith("_"))
            signature = members["__init__"].signature if "__init__" in members else ""
            found[node.name] = Definition(
                node.name, signature.removesuffix(" -> None"), ast.get_docstring(node) or "", public
            )
        elif isinstance(node, ast.FunctionDef) and node.name not in found:  # as a setter is
            found[node.name] = Definition(
                node.name, _signature(node), ast.get_docstring(node) or ""
            )
    return found


def _signature(function: ast.FunctionDef) -> str:
    if any(ast.unparse(decorator).endswith("property") for decorator in function.decorator_list):
        return ""
    function.args.args = [each for each in function.args.args if each.arg not in ("self", "cls")]
    result = f" -> {ast.unparse(function.returns)}" if function.returns else ""
    return f"({ast.unparse(function.args)}){result}".replace("'", "")

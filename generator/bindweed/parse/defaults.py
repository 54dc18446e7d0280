"""Read a default argument, in a form that any scope can evaluate."""

import re

from bindweed.parse import libclang
from bindweed.parse.libclang import Cursor, Kind, kind_of
from bindweed.parse.types import TypeReader

_TYPE_REFERENCES = (Kind.TYPE_REF, Kind.TEMPLATE_REF, Kind.NAMESPACE_REF)
_REFERENCES = (Kind.DECL_REF_EXPR, *_TYPE_REFERENCES)
# Literals and names after `::`, `.` or `->` are whole tokens, so that they are never replaced.
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?:::|\.|->)?\w+""")


def read_default(types: TypeReader, parameter: Cursor) -> str | None:
    if types.is_c:
        return None
    _, found, expression = libclang.printed(parameter).partition(" = ")
    if not found:
        return None
    names: dict[str, str] = {}
    for child in libclang.children(parameter):
        if kind_of(child) in _TYPE_REFERENCES:
            continue  # part of the parameter's type
        for each in [child, *libclang.children(child, recursive=True)]:
            target = each.referenced if kind_of(each) in _REFERENCES else None
            if target is not None and kind_of(target) not in (Kind.PARM_DECL, None):
                names.setdefault(target.spelling, _in_full(types, target))
    expression = _TOKEN.sub(lambda token: names.get(token[0], token[0]), expression)
    return expression.replace("__null", "nullptr").replace("\n", " ")


def _in_full(types: TypeReader, target: Cursor) -> str:
    argument = types.substitute(target.spelling)
    if argument is None:
        return types.qualified(target)
    return str(argument) if argument.kind == "value" else f"bindweed::Same<{argument}>"

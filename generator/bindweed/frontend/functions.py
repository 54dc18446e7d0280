"""Read one function: its parameters, and their defaults in a form that any scope can evaluate."""

import re
from typing import Any

from clang import cindex

from bindweed.frontend import libclang
from bindweed.frontend.libclang import Cursor, Kind, kind_of
from bindweed.frontend.types import TypeReader
from bindweed.ir import VOID, Function, Parameter

_REFERENCES = (Kind.DECL_REF_EXPR, Kind.TYPE_REF, Kind.TEMPLATE_REF, Kind.NAMESPACE_REF)
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?:::|\.|->)?\w+""")
_THROWS_NOTHING = ("BASIC_NOEXCEPT", "DYNAMIC_NONE", "COMPUTED_NOEXCEPT")


def parameter_cursors(cursor: Cursor) -> list[Cursor]:
    if kind_of(cursor) != Kind.FUNCTION_TEMPLATE:
        return list(cursor.get_arguments())
    return [each for each in libclang.children(cursor) if kind_of(each) == Kind.PARM_DECL]


def read_function(types: TypeReader, cursor: Cursor, **common: Any) -> Function:
    kind = kind_of(cursor)
    if kind == Kind.FUNCTION_TEMPLATE:
        kind = Kind.from_id(cindex.conf.lib.clang_getTemplateCursorKind(cursor))
    parameters = [
        Parameter(each.spelling, types.read(each.type), _default(types, each))
        for each in parameter_cursors(cursor)
    ]
    for each in parameters:
        types.in_cpp(each.name)
    function = Function(kind="function", parameters=parameters, result=VOID, **common)
    if kind == Kind.CONSTRUCTOR:
        assert function.parent
        function.kind, function.name = "constructor", function.parent.name.partition("<")[0]
        function.qualified = f"{function.parent.qualified}::{function.name}"
    else:
        function.result = types.read(cursor.result_type)
    if kind in (Kind.CXX_METHOD, Kind.CONVERSION_FUNCTION):
        function.kind = "static" if cursor.is_static_method() else "method"
        function.const, function.virtual = cursor.is_const_method(), cursor.is_virtual_method()
        function.spelling = function.name
    if kind == Kind.CONVERSION_FUNCTION:
        function.name = function.spelling = f"operator {function.result}"
        function.qualified = f"{function.qualified.partition('::operator ')[0]}::{function.name}"
    if function.virtual:
        function.pure = cursor.is_pure_virtual_method()
        function.final = any(kind_of(c) == Kind.CXX_FINAL_ATTR for c in libclang.children(cursor))
        function.noexcept = cursor.exception_specification_kind.name in _THROWS_NOTHING
    function.skipped = _obstacle(cursor, function)
    return function


def _obstacle(cursor: Cursor, function: Function) -> str:
    prototype = cursor.type.get_canonical()
    if prototype._kind_id != cindex.TypeKind.FUNCTIONPROTO.value:
        return ""
    if prototype.is_function_variadic():
        return "it is variadic"
    if prototype.get_ref_qualifier() == cindex.RefQualifierKind.RVALUE:
        return "it is only for temporaries (&&)"
    return ""


def _default(types: TypeReader, parameter: Cursor) -> str | None:
    if types.is_c:
        return None
    _, found, expression = libclang.printed(parameter).partition(" = ")
    if not found:
        return None
    names: dict[str, str] = {}
    for child in libclang.children(parameter):
        if kind_of(child) in _REFERENCES and kind_of(child) != Kind.DECL_REF_EXPR:
            continue  # part of the parameter's type
        for each in [child, *libclang.children(child, recursive=True)]:
            target = each.referenced if kind_of(each) in _REFERENCES else None
            if target is not None and kind_of(target) not in (Kind.PARM_DECL, None):
                argument = types.substitute(target.spelling)
                qualified = f"bindweed::Same<{argument}>" if argument else types.qualified(target)
                is_value = argument and argument.kind == "value"
                names.setdefault(target.spelling, str(argument) if is_value else qualified)
    expression = _TOKEN.sub(lambda token: names.get(token[0], token[0]), expression)
    return " ".join(expression.replace("__null", "nullptr").split("\n"))

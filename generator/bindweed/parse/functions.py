"""Read a function, or the instances that the preset lists of a function template."""

from typing import Any

from clang import cindex

from bindweed.ir import VOID, Function, Parameter
from bindweed.parse import libclang
from bindweed.parse.defaults import read_default
from bindweed.parse.libclang import Cursor, Kind, kind_of
from bindweed.parse.requests import Requests
from bindweed.parse.types import TypeReader
from bindweed.preset import matching

_THROWS_NOTHING = ("BASIC_NOEXCEPT", "DYNAMIC_NONE", "COMPUTED_NOEXCEPT")


def _parameter_cursors(cursor: Cursor) -> list[Cursor]:
    if kind_of(cursor) != Kind.FUNCTION_TEMPLATE:
        return list(cursor.get_arguments())
    return [each for each in libclang.children(cursor) if kind_of(each) == Kind.PARM_DECL]


def read_function(types: TypeReader, cursor: Cursor, **common: Any) -> Function:
    kind = kind_of(cursor)
    if kind == Kind.FUNCTION_TEMPLATE:
        kind = Kind.from_id(cindex.conf.lib.clang_getTemplateCursorKind(cursor))
    parameters = [
        Parameter(each.spelling, types.read(each.type), read_default(types, each))
        for each in _parameter_cursors(cursor)
    ]
    for each in parameters:
        types.in_cpp(each.name)  # notes a name that is a keyword in C++
    function = Function(kind="function", parameters=parameters, result=VOID, **common)
    if kind == Kind.CONSTRUCTOR:
        assert function.parent
        function.kind, function.name = "constructor", function.parent.constructor_name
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


def read_instances(
    types: TypeReader, template: Cursor, wanted: Requests, **common: Any
) -> list[Function]:
    instances = []
    for rule, python, arguments in wanted.function_instances(common["qualified"].partition("<")[0]):
        with types.substituting(template, arguments):
            function = read_function(types, template, **common, python=python)
        function.spelling += f"<{', '.join(map(str, arguments))}>"
        if matching.fits(rule, function):
            instances.append(function)
    return instances


def add_redeclaration(types: TypeReader, cursor: Cursor, known: Function) -> None:
    """A later declaration may add names, defaults or a comment."""
    known.comment = known.comment or libclang.comment(cursor)
    again = read_function(types, cursor, name="", qualified="")
    for parameter, other in zip(known.parameters, again.parameters, strict=False):
        parameter.name = parameter.name or other.name
        parameter.default = parameter.default or other.default


def _obstacle(cursor: Cursor, function: Function) -> str:
    prototype = cursor.type.get_canonical()
    if prototype._kind_id != cindex.TypeKind.FUNCTIONPROTO.value:
        return ""
    if prototype.is_function_variadic():
        return "it is variadic"
    if prototype.get_ref_qualifier() == cindex.RefQualifierKind.RVALUE:
        return "it is only for temporaries (&&)"
    return ""

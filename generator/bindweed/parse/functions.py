"""Read a function, or the forms that the preset lists of a template or variadic function."""

from dataclasses import replace
from typing import Any

from clang import cindex

from bindweed.ir import VOID, Function, Parameter
from bindweed.parse import callbacks, libclang
from bindweed.parse.defaults import read_default
from bindweed.parse.libclang import Cursor, Kind, kind_of
from bindweed.parse.requests import Requests
from bindweed.parse.types import TypeReader, template_parameters
from bindweed.preset import matching

_THROWS_NOTHING = ("BASIC_NOEXCEPT", "DYNAMIC_NONE", "COMPUTED_NOEXCEPT")
_VARIADIC = "it is variadic, and the preset gives no `signature`"


def _parameter_cursors(cursor: Cursor) -> list[Cursor]:
    if kind_of(cursor) != Kind.FUNCTION_TEMPLATE:
        return list(cursor.get_arguments())
    return [each for each in libclang.children(cursor) if kind_of(each) == Kind.PARM_DECL]


def _read_parameter(types: TypeReader, cursor: Cursor) -> Parameter:
    types.in_cpp(cursor.spelling)  # notes a name that is a keyword in C++
    parameter = Parameter(cursor.spelling, types.read(cursor.type), read_default(types, cursor))
    parameter.typedefs = callbacks.typedefs_of(types, cursor.type)
    return parameter


def read_function(types: TypeReader, cursor: Cursor, **common: Any) -> Function:
    kind = kind_of(cursor)
    if kind == Kind.FUNCTION_TEMPLATE:
        kind = Kind.from_id(cindex.conf.lib.clang_getTemplateCursorKind(cursor))
    parameters = [_read_parameter(types, each) for each in _parameter_cursors(cursor)]
    function = Function(kind="function", parameters=parameters, result=VOID, **common)
    if kind == Kind.CONSTRUCTOR:
        assert function.parent
        function.kind, function.name = "constructor", function.parent.constructor_name
        function.qualified = f"{function.parent.qualified}::{function.name}"
        function.explicit = libclang.is_explicit(cursor)
    else:
        function.result = types.read(cursor.result_type)
    if kind in (Kind.CXX_METHOD, Kind.CONVERSION_FUNCTION):
        function.kind = "static" if cursor.is_static_method() else "method"
        function.const, function.virtual = cursor.is_const_method(), cursor.is_virtual_method()
        function.spelling = function.name
    if kind == Kind.CONVERSION_FUNCTION:
        function.name = function.spelling = f"operator {function.result}"
        function.qualified = f"{function.qualified.partition('::operator ')[0]}::{function.name}"
        function.tests_truth = _is_safe_bool(cursor)
    if function.virtual:
        function.pure = cursor.is_pure_virtual_method()
        function.final = any(kind_of(c) == Kind.CXX_FINAL_ATTR for c in libclang.children(cursor))
        function.noexcept = cursor.exception_specification_kind.name in _THROWS_NOTHING
    function.skipped = _obstacle(cursor, function)
    function.final |= _is_variadic(function) and not function.pure  # Python cannot override it
    return function


def _is_safe_bool(conversion: Cursor) -> bool:
    """Whether it gives a pointer that is only good for a test, as classes did before C++11."""
    result = conversion.result_type.get_canonical()
    if result._kind_id != cindex.TypeKind.POINTER.value:
        return bool(result._kind_id == cindex.TypeKind.MEMBERPOINTER.value)
    target = result.get_pointee()
    if target._kind_id in (cindex.TypeKind.FUNCTIONPROTO.value, cindex.TypeKind.VOID.value):
        return True
    nested = target.get_declaration()
    if nested.semantic_parent is None or nested.semantic_parent != conversion.semantic_parent:
        return False
    return nested.access_specifier != cindex.AccessSpecifier.PUBLIC or not libclang.children(nested)


def with_signatures(declared: Function, wanted: Requests) -> list[Function]:
    """The overloads that the preset gives a variadic function."""
    return _overloads(declared, declared.parameters, wanted) if _is_variadic(declared) else []


def _is_variadic(function: Function) -> bool:
    return function.skipped == _VARIADIC


def _overloads(declared: Function, fixed: list[Parameter], wanted: Requests) -> list[Function]:
    def make(given: Function) -> Function | None:
        if len(given.parameters) < len(fixed):
            return None
        named = [replace(p, name=f.name) for p, f in zip(given.parameters, fixed, strict=False)]
        function = declared.copy_with([*named, *map(replace, given.parameters[len(fixed) :])])
        function.skipped, function.variadic = "", True
        function.result = VOID if function.kind == "constructor" else given.result
        return function

    return wanted.overloads(declared.qualified, make)


def read_instances(
    types: TypeReader, template: Cursor, wanted: Requests, **common: Any
) -> list[Function]:
    instances = []
    qualified = common["qualified"]
    outermost = qualified.partition("<")[0]  # a class template's rule also reaches its members
    takes_value = [
        kind_of(each) == Kind.TEMPLATE_NON_TYPE_PARAMETER for each in template_parameters(template)
    ]
    for rule, python, arguments in wanted.function_instances([outermost, qualified]):
        if any((a.kind == "value") != v for a, v in zip(arguments, takes_value, strict=False)):
            continue
        with types.substituting(template, arguments):
            function = read_function(types, template, **common, python=python)
        function.spelling += f"<{', '.join(map(str, arguments))}>"
        if matching.fits(rule, function):
            instances.append(function)
    if wanted.has_signature(outermost):
        with types.substituting(template, ()):
            declared = read_function(types, template, **common)
        packs = (each.type.spelling.endswith("...") for each in _parameter_cursors(template))
        fixed = [p for p, is_pack in zip(declared.parameters, packs, strict=True) if not is_pack]
        instances += _overloads(declared, fixed, wanted)  # the call deduces its arguments
    return instances


def add_redeclaration(types: TypeReader, cursor: Cursor, known: Function) -> None:
    """A later declaration may add names, defaults or a comment."""
    known.comment = libclang.doxygen_comment(cursor) or known.comment or types.comments.of(cursor)
    again = read_function(types, cursor, name="", qualified="")
    for parameter, other in zip(known.parameters, again.parameters, strict=False):
        parameter.name = parameter.name or other.name
        parameter.default = parameter.default or other.default


def _obstacle(cursor: Cursor, function: Function) -> str:
    prototype = cursor.type.get_canonical()
    if prototype._kind_id != cindex.TypeKind.FUNCTIONPROTO.value:
        return ""
    if prototype.is_function_variadic():
        return _VARIADIC
    if prototype.get_ref_qualifier() == cindex.RefQualifierKind.RVALUE:
        return "it is only for temporaries (&&)"
    return ""

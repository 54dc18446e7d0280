"""The parts of libclang that its Python binding lacks, or decodes too strictly."""

import ctypes
import functools
import math
from typing import Any

from clang import cindex

Cursor = Any
ClangType = Any
Kind = cindex.CursorKind


class _String(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("flags", ctypes.c_uint))


@functools.cache
def _function(name: str, result: Any, *parameters: Any) -> Any:
    function = cindex.conf.lib[f"clang_{name}"]  # by index: a copy, free to have other types
    function.restype, function.argtypes = result, parameters
    return function


def _text(string: _String) -> str:
    data: bytes = _function("getCString", ctypes.c_char_p, _String)(string) or b""
    _function("disposeString", None, _String)(string)
    return data.decode("utf-8", "replace").replace("\r\n", "\n")


def _asks(name: str, cursor: Cursor) -> bool:
    return bool(_function(name, ctypes.c_uint, cindex.Cursor)(cursor))


is_inline_namespace = functools.partial(_asks, "Cursor_isInlineNamespace")
is_explicit = functools.partial(_asks, "CXXMethod_isExplicit")
is_anonymous_member = functools.partial(_asks, "Cursor_isAnonymousRecordDecl")
is_function_like_macro = functools.partial(_asks, "Cursor_isMacroFunctionLike")

_CONTINUE, _RECURSE = 1, 2
_VISITOR = ctypes.CFUNCTYPE(ctypes.c_int, cindex.Cursor, cindex.Cursor, ctypes.c_void_p)


def children(cursor: Cursor, recursive: bool = False) -> list[Cursor]:
    found, unit = [], cursor._tu

    def visit(child: Cursor, parent: Cursor, data: object) -> int:
        child._tu = unit
        found.append(child)
        return _RECURSE if recursive else _CONTINUE

    visit_all = _function("visitChildren", ctypes.c_uint, cindex.Cursor, _VISITOR, ctypes.c_void_p)
    visit_all(cursor, _VISITOR(visit), None)
    return found


def kind_of(cursor: Cursor) -> Any:
    """None for a kind that the binding has no name for."""
    kinds = Kind._kinds
    return kinds[cursor._kind_id] if cursor._kind_id < len(kinds) else None


def identity(cursor: Cursor) -> int:
    """The same for every declaration of one entity."""
    address: int = cursor.canonical.data[0]
    return address


def address_of(cursor: Cursor) -> int:
    """Another for each declaration."""
    address: int = cursor.data[0]
    return address


def value_type(atomic: ClangType) -> ClangType:
    of = _function("Type_getValueType", cindex.Type, cindex.Type)(atomic)
    of._tu = atomic._tu
    return of


def file_of(cursor: Cursor) -> int | None:
    """A handle of the file, for `file_name`."""
    file = ctypes.c_void_p()
    locate = _function("getExpansionLocation", None, cindex.SourceLocation, *[ctypes.c_void_p] * 4)
    where = _function("getCursorLocation", cindex.SourceLocation, cindex.Cursor)(cursor)
    locate(where, ctypes.byref(file), None, None, None)
    return file.value


def file_name(file: int) -> str:
    return _text(_function("getFileName", _String, ctypes.c_void_p)(file))


def is_in_system_header(cursor: Cursor) -> bool:
    ask = _function("Location_isInSystemHeader", ctypes.c_int, cindex.SourceLocation)
    return bool(ask(cursor.location))


def start_of(cursor: Cursor, of_comment: bool = False) -> tuple[str, int]:
    """The file and the offset in it of a declaration, or of its Doxygen comment."""
    getter = "Cursor_getCommentRange" if of_comment else "getCursorExtent"
    extent = _function(getter, cindex.SourceRange, cindex.Cursor)(cursor)
    file, offset = ctypes.c_void_p(), ctypes.c_uint()
    locate = _function("getExpansionLocation", None, cindex.SourceLocation, *[ctypes.c_void_p] * 4)
    locate(extent.start, ctypes.byref(file), None, None, ctypes.byref(offset))
    return file_name(file.value) if file.value else "", offset.value


def doxygen_comment(cursor: Cursor) -> str:
    return _text(_function("Cursor_getRawCommentText", _String, cindex.Cursor)(cursor))


def message(diagnostic: Any) -> str:
    return _text(_function("getDiagnosticSpelling", _String, cindex.c_object_p)(diagnostic.ptr))


def tokens(cursor: Cursor) -> list[str]:
    spell = _function("getTokenSpelling", _String, cindex.c_object_p, cindex.Token)
    code = (each for each in cursor.get_tokens() if each.kind != cindex.TokenKind.COMMENT)
    return [_text(spell(cursor._tu.obj, each)) for each in code]


_TERSE_OUTPUT, _POLISH_FOR_DECLARATION, _ANONYMOUS_TAG_LOCATIONS = 17, 18, 8


def printed(cursor: Cursor) -> str:
    """A declaration with its macros expanded, and no body or attributes."""
    policy = _function("getCursorPrintingPolicy", ctypes.c_void_p, cindex.Cursor)(cursor)
    choose = _function("PrintingPolicy_setProperty", None, ctypes.c_void_p, *[ctypes.c_int] * 2)
    choose(policy, _TERSE_OUTPUT, 1)
    choose(policy, _POLISH_FOR_DECLARATION, 1)
    choose(policy, _ANONYMOUS_TAG_LOCATIONS, 0)
    text = _function("getCursorPrettyPrinted", _String, cindex.Cursor, ctypes.c_void_p)
    result = _text(text(cursor, policy))
    _function("PrintingPolicy_dispose", None, ctypes.c_void_p)(policy)
    return result


def named_by(cursor: Cursor) -> Cursor | None:
    """What a using declaration or a namespace alias stands for; of overloads, the first."""
    if kind_of(cursor) == Kind.NAMESPACE_ALIAS:
        return children(cursor)[-1].referenced
    return cindex.conf.lib.clang_getOverloadedDecl(cursor.referenced, 0)


def parameter_types(function: ClangType) -> list[ClangType]:
    """As they are written, also behind `typeof`. Empty for any other type than a function's."""
    count = _function("getNumArgTypes", ctypes.c_int, cindex.Type)(function)
    return [cindex.conf.lib.clang_getArgType(function, index) for index in range(count)]


def template_of(cursor: Cursor) -> Cursor | None:
    return cindex.conf.lib.clang_getSpecializedCursorTemplate(cursor)


_INTEGER, _FLOAT, _STRING = 1, 2, 4


def evaluate(cursor: Cursor) -> int | float | str | None:
    """The value of a variable's initializer, if it is a constant number or string."""
    result = _function("Cursor_Evaluate", ctypes.c_void_p, cindex.Cursor)(cursor)
    if not result:
        return None

    def ask(name: str, kind: Any) -> Any:
        return _function(f"EvalResult_{name}", kind, ctypes.c_void_p)(result)

    value, kind = None, ask("getKind", ctypes.c_int)
    if kind == _INTEGER and ask("isUnsignedInt", ctypes.c_uint):
        value = ask("getAsUnsigned", ctypes.c_ulonglong)
    elif kind == _INTEGER:
        value = ask("getAsLongLong", ctypes.c_longlong)
    elif kind == _FLOAT:
        number = ask("getAsDouble", ctypes.c_double)
        value = number if math.isfinite(number) else None  # a literal would lose a NaN's payload
    elif kind == _STRING:
        value = ask("getAsStr", ctypes.c_char_p).decode("utf-8", "surrogateescape")
    ask("dispose", None)
    return value


def enumerator_value(cursor: Cursor, unsigned: bool) -> int:
    """The binding takes the sign from the enumerator's own type, which in C is `int`."""
    if unsigned:
        read = _function("getEnumConstantDeclUnsignedValue", ctypes.c_ulonglong, cindex.Cursor)
    else:
        read = _function("getEnumConstantDeclValue", ctypes.c_longlong, cindex.Cursor)
    value: int = read(cursor)
    return value

"""Read one enum."""

from bindweed.ir import Enum, Variable
from bindweed.parse import libclang
from bindweed.parse.libclang import Cursor, Kind, kind_of
from bindweed.parse.scope import Scope, describe
from bindweed.parse.types import TypeReader

_ENOUGH_TO_TELL_A_TWIN = 4


def _constants(cursor: Cursor) -> list[Cursor]:
    return [each for each in libclang.children(cursor) if kind_of(each) == Kind.ENUM_CONSTANT_DECL]


def read_enumerators(types: TypeReader, cursor: Cursor, scope: Scope) -> list[Variable]:
    underlying = types.read(cursor.enum_type)
    unsigned = underlying.is_unsigned or underlying.kind == "bool"
    own_scope = [cursor.spelling] if cursor.is_scoped_enum() else []
    return [
        Variable(
            kind="enumerator",
            name=each.spelling,
            qualified=scope.qualify(*own_scope, each.spelling),
            spelling=types.in_cpp(each.spelling),
            namespaces=scope.namespaces,
            parent=scope.record,
            comment=types.comments.of(each),
            type=underlying,
            value=libclang.enumerator_value(each, unsigned),
        )
        for each in _constants(cursor)
    ]


def read_enum(types: TypeReader, cursor: Cursor, scope: Scope) -> Enum:
    enum = Enum(
        underlying=types.read(cursor.enum_type),
        scoped=cursor.is_scoped_enum(),
        members=read_enumerators(types, cursor, scope),
        **describe(types, cursor, scope),
    )
    enum.spelling = types.spelling(cursor)
    for constant in _constants(cursor)[:_ENOUGH_TO_TELL_A_TWIN]:
        for each in libclang.children(constant, recursive=True):
            target = each.referenced if kind_of(each) == Kind.DECL_REF_EXPR else None
            if target is not None and kind_of(target) == Kind.ENUM_CONSTANT_DECL:
                enum.mirrors.add(types.read(target.semantic_parent.type).name)
    enum.mirrors.discard(enum.spelling)
    return enum

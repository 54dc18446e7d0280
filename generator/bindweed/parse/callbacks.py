"""What resolving typedefs loses of a callback's type: its names, and those of its parameters."""

from clang.cindex import TypeKind

from bindweed.ir import Terms, Type
from bindweed.parse import libclang
from bindweed.parse.libclang import ClangType, Cursor, Kind, kind_of
from bindweed.parse.types import TypeReader

_INDIRECT = (TypeKind.POINTER.value, TypeKind.LVALUEREFERENCE.value)


def typedefs_of(types: TypeReader, written: ClangType) -> tuple[str, ...]:
    """The typedefs that lead to a callback's type, outermost first."""
    names: list[str] = []
    while types.read(written).callback:
        if written._kind_id == TypeKind.ELABORATED.value:
            written = written.get_named_type()
        elif written._kind_id == TypeKind.TYPEDEF.value:
            names.append(types.qualified(written.get_declaration()))
            written = written.get_declaration().underlying_typedef_type
        elif written._kind_id in _INDIRECT:
            written = written.get_pointee()
        else:
            break
    return tuple(names)


def blank_terms(declaration: Cursor, of: Type) -> Terms | None:
    """For rules to fill in, if the typedef, field or variable is of a callback's type."""
    if not of.callback:
        return None
    count = len(of.callback.args) - 1
    written = [c.spelling for c in libclang.children(declaration) if kind_of(c) == Kind.PARM_DECL]
    written = written if len(written) == count else [""] * count
    return Terms([name or f"arg{number}" for number, name in enumerate(written, 1)])

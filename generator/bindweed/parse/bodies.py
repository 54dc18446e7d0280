"""Tell from its body that a function is quick: it can neither block nor take long.

Whatever cannot be seen or judged counts as slow. libclang shows no implicit destructor, and no
implicit initialization of a member, so those are judged by the types that the body names.
"""

from collections.abc import Callable

from clang.cindex import TypeKind

from bindweed.parse import libclang, quick_std
from bindweed.parse.libclang import ClangType, Cursor, Kind, kind_of

_DEEPEST_CALLS = 24

_SLOW = {
    None, Kind.FOR_STMT, Kind.CXX_FOR_RANGE_STMT, Kind.WHILE_STMT, Kind.DO_STMT, Kind.GOTO_STMT,
    Kind.INDIRECT_GOTO_STMT, Kind.ASM_STMT, Kind.MS_ASM_STMT, Kind.UNEXPOSED_STMT,
    Kind.OVERLOADED_DECL_REF,
}  # fmt: skip
_CALLEES = (Kind.FUNCTION_DECL, Kind.CXX_METHOD, Kind.CONSTRUCTOR, Kind.CONVERSION_FUNCTION)
_TEMPLATES = (Kind.CLASS_TEMPLATE, Kind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION)
_INDIRECT = {
    each.value for each in (TypeKind.POINTER, TypeKind.LVALUEREFERENCE, TypeKind.RVALUEREFERENCE)
}
_DEPENDENT = {TypeKind.DEPENDENT.value, TypeKind.UNEXPOSED.value}
_FUNCTIONS = {TypeKind.FUNCTIONPROTO.value, TypeKind.FUNCTIONNOPROTO.value}
_ALLOCATORS = ("operator new", "operator delete")


class Bodies:
    def __init__(self) -> None:
        self._verdicts: dict[tuple[str, int], bool] = {}
        self._depth = 0

    def is_quick(self, function: Cursor) -> bool:
        """For a call through this declaration, which evaluates its defaults."""
        if function.is_virtual_method() or not self._once(self._runs_quickly, function):
            return False
        return bool(function.is_definition()) or self._are_quick(_parts_of(function))

    def has_quick_members(self, record: Cursor) -> bool:
        """Whether the constructors that C++ would write for it are quick."""
        return self._once(self._members_start, record) and self._once(self._copies, record)

    def _once(self, judge: Callable[[Cursor], bool], cursor: Cursor) -> bool:
        key = judge.__name__, libclang.identity(cursor)
        if key not in self._verdicts:
            self._verdicts[key] = False  # which is what recursion finds
            self._depth += 1
            self._verdicts[key] = self._depth <= _DEEPEST_CALLS and judge(cursor)
            self._depth -= 1
        return self._verdicts[key]

    # Functions

    def _runs_quickly(self, function: Cursor) -> bool:
        if quick_std.owns(function):
            return quick_std.is_quick(function)
        definition = function if function.is_default_method() else function.get_definition()
        if definition is None:
            return quick_std.is_quick_in_c(function)
        record, kind = definition.semantic_parent, kind_of(definition)
        if definition.is_default_method():
            if kind == Kind.CONSTRUCTOR and definition.is_default_constructor():
                return self._once(self._members_start, record)
            return kind == Kind.DESTRUCTOR or (
                _is_copying(definition) and self._once(self._members_copy, record)
            )
        parts = _parts_of(definition)
        if kind_of(record) in _TEMPLATES and any(_is_dependent(each.type) for each in parts):
            return False
        if kind == Kind.CONSTRUCTOR:
            written = {each.spelling for each in parts if kind_of(each) == Kind.MEMBER_REF}
            is_inherited = definition.spelling.partition("<")[0] != record.spelling
            if is_inherited or not self._members_start(record, written):
                return False
        return self._are_quick(parts)

    def _are_quick(self, parts: list[Cursor]) -> bool:
        return not any(kind_of(each) in _SLOW for each in parts) and all(map(self._part, parts))

    def _part(self, part: Cursor) -> bool:
        kind = kind_of(part)
        if kind == Kind.CALL_EXPR:
            return self._call(part)
        if kind in (Kind.VAR_DECL, Kind.PARM_DECL):
            return self._of_type(self._copies, part.type)
        if kind == Kind.INIT_LIST_EXPR:
            return self._of_type(self.has_quick_members, part.type)
        if kind == Kind.CXX_NEW_EXPR:
            return self._of_type(self._copies, part.type.get_pointee())
        if kind == Kind.CXX_DELETE_EXPR:  # the object may be of any derived class
            return all(each.type.get_pointee().is_pod() for each in libclang.children(part))
        return True

    def _call(self, call: Cursor) -> bool:
        callee = call.referenced
        if callee is None or kind_of(callee) not in _CALLEES or not self.is_quick(callee):
            return False
        result = callee.result_type.get_canonical()
        if result._kind_id not in _INDIRECT:
            return self._of_type(self._copies, call.type)  # a temporary, which is destroyed
        # In `f()()`, libclang takes both calls for calls of `f`.
        while result._kind_id in _INDIRECT:
            result = result.get_pointee()
        return result._kind_id not in _FUNCTIONS

    # Classes

    def _of_type(self, judge: Callable[[Cursor], bool], of: ClangType) -> bool:
        of = of.get_canonical()
        while of.get_array_element_type()._kind_id != TypeKind.INVALID.value:
            of = of.get_array_element_type()
        if of._kind_id != TypeKind.RECORD.value:
            return of._kind_id not in _DEPENDENT
        record = of.get_declaration()
        if quick_std.owns(record):
            return quick_std.is_value(of)
        return self._once(judge, record)

    def _copies(self, record: Cursor) -> bool:
        """Whether copying, assigning and destroying an object is quick."""
        members = libclang.children(record)
        if any(each.spelling.startswith(_ALLOCATORS) for each in members):
            return False
        special = [each for each in members if _is_copying(each) and not each.is_deleted_method()]
        special += [each for each in members if kind_of(each) == Kind.DESTRUCTOR]
        return self._once(self._members_copy, record) and all(
            self._once(self._runs_quickly, each) for each in special
        )

    def _members_copy(self, record: Cursor) -> bool:
        members = _data_of(record)
        return members is not None and all(self._of_type(self._copies, m.type) for m in members)

    def _starts(self, record: Cursor) -> bool:
        """Whether its default constructor is quick. With none, a body shows which is called."""
        declared = [each for each in libclang.children(record) if kind_of(each) == Kind.CONSTRUCTOR]
        if not declared:
            return self._once(self._members_start, record)
        return all(self.is_quick(each) for each in declared if each.is_default_constructor())

    def _members_start(self, record: Cursor, written: set[str] | None = None) -> bool:
        """Whether it is quick to initialize the bases, and the fields that are not `written`."""
        members = _data_of(record)
        return members is not None and all(
            self._of_type(self._starts, each.type) and self._are_quick(_parts_of(each))
            for each in members
            if each.spelling not in (written or ())
        )


def _parts_of(cursor: Cursor) -> list[Cursor]:
    return libclang.children(cursor, recursive=True)


def _data_of(record: Cursor) -> list[Cursor] | None:
    """Its bases and fields. None if they are hidden, as those of a template's instance are."""
    if kind_of(record) in _TEMPLATES:
        return None
    if libclang.template_of(record) is not None:
        return [] if record.type.is_pod() else None
    bases = [c for c in libclang.children(record) if kind_of(c) == Kind.CXX_BASE_SPECIFIER]
    return [*bases, *record.type.get_fields()]


def _is_copying(member: Cursor) -> bool:
    if kind_of(member) == Kind.CONSTRUCTOR:
        return bool(member.is_copy_constructor() or member.is_move_constructor())
    return bool(kind_of(member) == Kind.CXX_METHOD and member.spelling == "operator=")


def _is_dependent(of: ClangType) -> bool:
    of = of.get_canonical()
    return of._kind_id in _DEPENDENT or "type-parameter" in of.spelling

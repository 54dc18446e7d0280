"""What of the standard library can neither block nor take long.

It is a list because the bodies differ between versions of the library, and the output must not.
"""

from clang.cindex import TypeKind

from bindweed.parse.libclang import ClangType, Cursor, Kind, kind_of

_NAMESPACES = ("std", "__gnu_cxx")
_EXCEPTIONS = {
    "exception", "bad_alloc", "logic_error", "domain_error", "invalid_argument", "length_error",
    "out_of_range", "runtime_error", "range_error", "overflow_error", "underflow_error",
}  # fmt: skip
# Making and changing these is quick, so long as they hold only numbers, pointers and one another.
_VALUES = _EXCEPTIONS | {
    "basic_string", "basic_string_view", "vector", "array", "pair", "tuple", "optional", "complex",
    "initializer_list", "allocator", "char_traits", "nullopt_t", "__normal_iterator",
}  # fmt: skip
_CHANGES = {"operator=", "operator+=", "push_back", "clear"}
# These only look, whatever is held.
_HOLDERS = _VALUES | {
    "deque", "list", "map", "set", "unordered_map", "unordered_set", "unique_ptr", "shared_ptr",
    "__shared_ptr", "__shared_ptr_access",
}  # fmt: skip
_ACCESSORS = {
    "size", "length", "empty", "data", "c_str", "get", "front", "back", "begin", "end", "value",
    "has_value", "real", "imag", "operator*", "operator->", "operator bool",
    "operator basic_string_view",
}  # fmt: skip
_SUBSCRIPTS = {"operator[]", "at"}
_CASTS = {"move", "forward", "addressof"}
_ON_VALUES = {
    "min", "max", "abs", "fabs", "sqrt", "get", "make_pair", "make_tuple", "to_string",
    "operator+", "operator-", "operator*", "operator/", "operator==", "operator!=", "operator<",
}  # fmt: skip
_FROM_C = {"abs", "fabs", "sqrt", "__assert_fail", "__builtin_expect"}


def owns(cursor: Cursor) -> bool:
    outermost = ""
    while cursor is not None and kind_of(cursor) != Kind.TRANSLATION_UNIT:
        if kind_of(cursor) == Kind.NAMESPACE:
            outermost = cursor.spelling
        cursor = cursor.semantic_parent
    return outermost in _NAMESPACES


def is_value(of: ClangType) -> bool:
    """Whether making, copying and destroying it runs none of the library's own code."""
    of = of.get_canonical()
    if of._kind_id in (TypeKind.LVALUEREFERENCE.value, TypeKind.RVALUEREFERENCE.value):
        of = of.get_pointee()
    if of._kind_id != TypeKind.RECORD.value:
        return True
    declaration = of.get_declaration()
    arguments = map(of.get_template_argument_type, range(of.get_num_template_arguments()))
    return declaration.spelling in _VALUES and owns(declaration) and all(map(is_value, arguments))


def is_quick(function: Cursor) -> bool:
    """Of a function that `owns` is true of."""
    name, owner = function.spelling, function.semantic_parent
    on_values = all(is_value(each.type) for each in function.get_arguments())
    if kind_of(function) == Kind.FUNCTION_DECL:
        return name in _CASTS or (name in _ON_VALUES and on_values)
    if kind_of(function) == Kind.CONSTRUCTOR or name in _CHANGES:
        return on_values and is_value(owner.type)
    if name in _SUBSCRIPTS:  # a map's would compare, and may insert
        return owner.spelling in _VALUES
    return name in _ACCESSORS and owner.spelling in _HOLDERS and not function.is_virtual_method()


def is_quick_in_c(function: Cursor) -> bool:
    """Of a function that the headers do not define."""
    scope = kind_of(function.semantic_parent)
    is_global = scope in (Kind.TRANSLATION_UNIT, Kind.LINKAGE_SPEC, Kind.UNEXPOSED_DECL)
    return is_global and function.spelling in _FROM_C

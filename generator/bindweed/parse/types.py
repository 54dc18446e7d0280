"""Clang's types and names, as the IR's."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, repeat

from clang.cindex import TypeKind

from bindweed import ir, platform
from bindweed.ir import BOOL, VOID, Type, TypeMap
from bindweed.parse import libclang
from bindweed.parse.c_in_cpp import CPP_KEYWORDS, new_name, tag_name
from bindweed.parse.c_names import Names
from bindweed.parse.comments import Comments
from bindweed.parse.libclang import ClangType, Cursor, Kind, kind_of
from bindweed.typemaps import C_COMPLEX, Table

DEEPEST_NESTING = 32

RECORDS = (Kind.STRUCT_DECL, Kind.CLASS_DECL, Kind.UNION_DECL)
_TAGS = (*RECORDS, Kind.ENUM_DECL)
_WIDE = ("wchar_t", "char16_t", "char32_t")
_STANDARD_POLICY = re.compile(r"(std::)?(allocator|less|hash|equal_to)<(?!void>|>)")
_PARAMETERS = (
    Kind.TEMPLATE_TYPE_PARAMETER,
    Kind.TEMPLATE_NON_TYPE_PARAMETER,
    Kind.TEMPLATE_TEMPLATE_PARAMETER,
)

_INTEGERS = {
    TypeKind.SCHAR: "signed char", TypeKind.UCHAR: "unsigned char",
    TypeKind.SHORT: "short", TypeKind.USHORT: "unsigned short",
    TypeKind.INT: "int", TypeKind.UINT: "unsigned int",
    TypeKind.LONG: "long", TypeKind.ULONG: "unsigned long",
    TypeKind.LONGLONG: "long long", TypeKind.ULONGLONG: "unsigned long long",
    TypeKind.WCHAR: "wchar_t", TypeKind.CHAR16: "char16_t", TypeKind.CHAR32: "char32_t",
}  # fmt: skip
_SIMPLE = {
    TypeKind.VOID.value: VOID,
    TypeKind.BOOL.value: BOOL,
    TypeKind.CHAR_S.value: Type("char", "char", size=1),
    TypeKind.CHAR_U.value: Type("char", "char", size=1),
    TypeKind.FLOAT.value: Type("float", "float", size=4),
    TypeKind.DOUBLE.value: Type("float", "double", size=8),
    TypeKind.LONGDOUBLE.value: Type("float", "long double", size=16),
    TypeKind.NULLPTR.value: Type("unsupported", "std::nullptr_t"),
}
_WRAPPERS: dict[int, ir.TypeKind] = {
    TypeKind.POINTER.value: "pointer",
    TypeKind.LVALUEREFERENCE.value: "reference",
    TypeKind.RVALUEREFERENCE.value: "rvalue",
}
_ARRAYS = (
    TypeKind.CONSTANTARRAY.value,
    TypeKind.INCOMPLETEARRAY.value,
    TypeKind.VARIABLEARRAY.value,
)
_FUNCTIONS = (TypeKind.FUNCTIONPROTO.value, TypeKind.FUNCTIONNOPROTO.value)


def is_unnamed(cursor: Cursor) -> bool:
    return not cursor.spelling or "(unnamed" in cursor.spelling or "(anonymous" in cursor.spelling


def template_parameters(template: Cursor) -> list[Cursor]:
    return [each for each in libclang.children(template) if kind_of(each) in _PARAMETERS]


def split_arguments(text: str) -> list[str]:
    """At the commas that are outside any bracket."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<([") - (character in ">)]")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


class TypeReader:
    def __init__(self, maps: Table, c_names: Names | None = None, nests_tags: bool = True) -> None:
        """`c_names` are given for C."""
        self.maps, self._c_names = maps, c_names or Names()
        self.is_c = c_names is not None
        self._nests_tags = self.is_c and nests_tags
        self.renamed: dict[str, str] = {}
        self.hidden_tags: set[str] = set()  # by a function or variable of the same name
        self.given: dict[int, str] = {}  # spellings of unnamed types, by identity
        self.instances: dict[str, tuple[Cursor, tuple[Type, ...]]] = {}  # with their templates
        self.template_arguments: list[Sequence[Type]] = []  # by depth, while reading a template
        self.parameter_names: list[list[str]] = []  # beside those
        self.instance: Type | None = None  # of the class template being read
        self._qualified: dict[int, str] = {}
        self._known: dict[int, Type] = {}
        self.comments = Comments()

    @contextmanager
    def substituting(self, template: Cursor, arguments: Sequence[Type]) -> Iterator[None]:
        """Read the inside of a template as that of one instance."""
        parameters = [each.spelling for each in template_parameters(template)]
        self.template_arguments.append(arguments)
        self.parameter_names.append(parameters)
        outer, self._qualified = self._qualified, {}
        try:
            yield
        finally:
            self.template_arguments.pop()
            self.parameter_names.pop()
            self._qualified = outer

    @contextmanager
    def outside_templates(self) -> Iterator[None]:
        """Set aside the instance that is being read, so as to read another that it needs."""
        outer = self.template_arguments, self.parameter_names, self.instance
        self.template_arguments, self.parameter_names, self.instance = [], [], None
        try:
            yield
        finally:
            self.template_arguments, self.parameter_names, self.instance = outer

    def substitute(self, name: str) -> Type | None:
        """The argument for the template parameter `name`."""
        for names, values in zip(self.parameter_names, self.template_arguments, strict=True):
            if name in names[: len(values)]:
                return values[names.index(name)]
        return None

    def in_cpp(self, name: str) -> str:
        if self.is_c and (name in CPP_KEYWORDS or name in self._c_names.taken):
            return self.renamed.setdefault(name, new_name(name))
        return name

    def qualified(self, cursor: Cursor) -> str:
        """How C++ names it from the global scope."""
        key = libclang.identity(cursor)
        if key not in self._qualified:
            self._qualified[key] = self.given.get(key) or self._qualify(cursor)
        return self._qualified[key]

    def _qualify(self, cursor: Cursor) -> str:
        parent = cursor.semantic_parent
        if self._nests_tags and (definition := cursor.get_definition()) is not None:
            parent = definition.lexical_parent  # C++ nests what C puts at file scope
        while parent is not None and self._is_transparent(parent):
            parent = parent.semantic_parent
        name = self.in_cpp(cursor.spelling)
        if cursor.spelling in self._c_names.shared_tags and kind_of(cursor) in _TAGS:
            name = tag_name(cursor.spelling)
        if parent is None or kind_of(parent) == Kind.TRANSLATION_UNIT:
            return name
        if kind_of(parent) == Kind.CLASS_TEMPLATE and self.instance:
            return f"{self.instance.name}::{name}"
        if kind_of(parent) in RECORDS and libclang.template_of(parent) is not None:
            return f"{self.read(parent.type).plain}::{name}"
        return f"{self.qualified(parent)}::{name}"

    def _is_transparent(self, scope: Cursor) -> bool:
        kind = kind_of(scope)
        if kind == Kind.NAMESPACE:
            return not scope.spelling or libclang.is_inline_namespace(scope)
        if kind in (*RECORDS, Kind.ENUM_DECL):
            return is_unnamed(scope) and libclang.identity(scope) not in self.given
        return kind in (Kind.LINKAGE_SPEC, Kind.UNEXPOSED_DECL)

    def spelling(self, cursor: Cursor) -> str:
        """Of a record or enum."""
        name = self.qualified(cursor)
        if name in self.hidden_tags:
            keyword = {Kind.UNION_DECL: "union", Kind.ENUM_DECL: "enum"}.get(cursor.kind, "struct")
            return f"{keyword} {name}"
        return name

    def read(self, clang_type: ClangType, depth: int = 0) -> Type:
        of = self._resolved(clang_type.get_canonical(), depth)
        return _as_wide(of, clang_type) if self.is_c and not depth else of

    def _resolved(self, canonical: ClangType, depth: int) -> Type:
        key = canonical.data[0]
        if key in self._known:
            return self._known[key]
        if depth > DEEPEST_NESTING:
            return _unsupported(f"a type nested more than {DEEPEST_NESTING} deep")
        result = self._read(canonical, depth + 1)
        if canonical.is_const_qualified():
            result = _const(result)
        if not self.template_arguments:
            self._known[key] = result
        return result

    def _read(self, canonical: ClangType, depth: int) -> Type:
        kind = canonical._kind_id
        if kind in _SIMPLE:
            return _SIMPLE[kind]
        if kind in _WRAPPERS:
            item = self.read(canonical.get_pointee(), depth)
            if item.kind == "unsupported" or item.kind in ("reference", "rvalue"):
                return item
            is_pointer = kind == TypeKind.POINTER.value
            return Type(_WRAPPERS[kind], args=(_pointed_to(item) if is_pointer else item,))
        if kind in _ARRAYS:
            item = _pointed_to(self.read(canonical.element_type, depth))
            size = max(canonical.get_array_size(), 0)
            return item if item.kind == "unsupported" else Type("array", args=(item,), size=size)
        if kind in _FUNCTIONS:
            return self._function(canonical, depth)
        if kind == TypeKind.ATOMIC.value and self.is_c:
            return self.read(libclang.value_type(canonical), depth)
        if kind == TypeKind.COMPLEX.value:
            return self.maps.of_instance(C_COMPLEX, (self.read(canonical.element_type),))
        for integer, name in _INTEGERS.items():
            if kind == integer.value:
                return Type("integer", name, size=canonical.get_size())
        if found := re.fullmatch(r"(?:const )?type-parameter-(\d+)-(\d+)", canonical.spelling):
            level, index = int(found[1]), int(found[2])
            given = self.template_arguments[level] if level < len(self.template_arguments) else ()
            return given[index] if index < len(given) else _unsupported("a template parameter")
        return self._declared(canonical, depth)

    def _function(self, canonical: ClangType, depth: int) -> Type:
        has_prototype = canonical._kind_id == TypeKind.FUNCTIONPROTO.value
        if has_prototype and canonical.is_function_variadic():
            return _unsupported("a variadic function type")
        parts = [canonical.get_result(), *(canonical.argument_types() if has_prototype else ())]
        return Type("function", args=tuple(self.read(part, depth).decayed for part in parts))

    def _declared(self, canonical: ClangType, depth: int) -> Type:
        declaration = canonical.get_declaration()
        kind = kind_of(declaration)
        if declaration.spelling in platform.VA_LIST_TAGS:
            return _unsupported("va_list")
        if kind not in (*RECORDS, Kind.ENUM_DECL, Kind.CLASS_TEMPLATE):
            known = "type-parameter" not in canonical.spelling and "/" not in canonical.spelling
            return _unsupported(canonical.spelling if known else "a dependent type")
        if is_unnamed(declaration) and libclang.identity(declaration) not in self.given:
            if kind == Kind.ENUM_DECL:
                return self.read(declaration.enum_type)
            return _unsupported("an unnamed type")
        if kind == Kind.ENUM_DECL:
            return Type("enum", self.spelling(declaration), (self.read(declaration.enum_type),))
        if canonical.get_num_template_arguments() >= 0:
            return self._instance(canonical, declaration, depth)
        if self.instance and self.instance.name.partition("<")[0] == self.qualified(declaration):
            return self.instance  # a class template naming itself
        mapped = self.maps.of_class(self.qualified(declaration))
        return mapped or Type("record", self.spelling(declaration))

    def _instance(self, canonical: ClangType, declaration: Cursor, depth: int) -> Type:
        template = declaration
        if kind_of(declaration) != Kind.CLASS_TEMPLATE:
            template = libclang.template_of(declaration)
        name = self.qualified(template)
        written = split_arguments(canonical.spelling.partition("<")[2].rpartition(">")[0])
        rows = self.maps.rows(name)
        if not rows and name.startswith("std::"):
            return _unsupported(name)
        count = canonical.get_num_template_arguments()
        if kind_of(declaration) in RECORDS and not (rows and rows[0].arity is not None):
            missing = range(len(written), count)  # the spelling leaves out values that are defaults
            written += [str(declaration.get_template_argument_value(i)) for i in missing]
        if rows:
            return self._mapped(canonical, name, rows[-1], written, depth)
        arguments = self._arguments(canonical, count, written, depth)
        arguments = tuple(_spelled(canonical, i, each) for i, each in enumerate(arguments))
        if obstacle := _first_unsupported([each for each in arguments if not each.size]):
            return obstacle
        spelling = f"{name}<{', '.join(map(str, arguments))}>"
        self.instances.setdefault(spelling, (template, arguments))
        return Type("record", spelling)

    def _mapped(
        self, canonical: ClangType, name: str, row: TypeMap, written: list[str], depth: int
    ) -> Type:
        if row.holder == "unique" and len(written) > 1 and "default_delete" not in written[1]:
            return _unsupported("a unique_ptr with a deleter of its own")
        count = canonical.get_num_template_arguments() if row.arity is None else row.arity
        arguments = self._arguments(canonical, count, written, depth)
        obstacle = _first_unsupported(arguments)
        if obstacle and not row.only_of:
            return obstacle
        is_custom = (row.is_container or row.is_mapping) and not all(
            _STANDARD_POLICY.match(each) for each in written[count:]
        )
        return self.maps.of_instance(name, arguments, self._spelling(canonical), is_custom)

    def _spelling(self, canonical: ClangType) -> str:
        """Clang's, with the arguments of the template that is being read filled in."""
        text = canonical.spelling
        # Inside a template, clang spells the templates that a type uses without their scopes.
        for template in _templates_in(canonical) if self.template_arguments else ():
            text = re.sub(rf"(?<![\w:]){template.spelling}<", f"{self.qualified(template)}<", text)
        for level, arguments in enumerate(self.template_arguments):
            for index, argument in enumerate(arguments):
                if argument.kind != "pointer":  # `const T` is not `const int *`
                    text = re.sub(rf"type-parameter-{level}-{index}\b", str(argument), text)
        if self.instance:
            text = text.replace(f"{self.instance.name.partition('<')[0]}::", f"{self.instance}::")
        return _usable(text)

    def _arguments(
        self, canonical: ClangType, count: int, written: list[str], depth: int
    ) -> tuple[Type, ...]:
        """The first `count`. Clang gives those that are types; a value is read from `written`."""
        types = map(canonical.get_template_argument_type, range(count))
        pairs = zip(types, chain(written, repeat("")), strict=False)
        return tuple(self._argument(of, text, depth) for of, text in pairs)

    def _argument(self, clang_type: ClangType, written: str, depth: int) -> Type:
        if clang_type._kind_id != TypeKind.INVALID.value:
            return self.read(clang_type, depth)
        if found := re.fullmatch(r"(-?\d+)[UL]*|true|false", written):
            return Type("value", found[1] or written)
        if re.fullmatch(r"\w+(::\w+)+", written) and not self.template_arguments:
            return Type("value", written)  # an enumerator
        return self.substitute(written) or _unsupported("such a template argument")


def _templates_in(canonical: ClangType) -> Iterator[Cursor]:
    """Those whose instances in this type depend on a template's parameters."""
    if kind_of(declaration := canonical.get_declaration()) == Kind.CLASS_TEMPLATE:
        yield declaration
        for index in range(canonical.get_num_template_arguments()):
            yield from _templates_in(canonical.get_template_argument_type(index).get_canonical())


def _unsupported(what: str) -> Type:
    return Type("unsupported", what)


def _as_wide(of: Type, written: ClangType) -> Type:
    """C's wide characters are typedefs of integers, and the shim sees C++'s own types."""
    if not any(each.kind == "integer" and each.size in (2, 4) for each in of.walk()):
        return of
    while written._kind_id in (TypeKind.ELABORATED.value, TypeKind.TYPEDEF.value):
        typedef = written.get_declaration()
        if typedef.spelling in _WIDE and libclang.is_in_system_header(typedef):
            return replace(of, name=typedef.spelling)
        if kind_of(typedef) != Kind.TYPEDEF_DECL:
            return of
        written = typedef.underlying_typedef_type
    if of.kind in ("pointer", "array") and written._kind_id in (*_WRAPPERS, *_ARRAYS):
        item = written.get_pointee() if of.kind == "pointer" else written.element_type
        return replace(of, args=(_as_wide(of.item, item),))
    return of


def _usable(spelling: str) -> str:
    """Clang's spelling without `const`; empty if the shim could not use it."""
    spelling = spelling.removeprefix("const ")
    return "" if re.search(r"type-parameter|\((anonymous|unnamed|lambda)", spelling) else spelling


def _spelled(instance: ClangType, index: int, argument: Type) -> Type:
    """An argument with no Python form, such as an iterator, can still name an instance.

    Its size then tells that its name is C++.
    """
    given = instance.get_template_argument_type(index).get_canonical()
    if argument.kind != "unsupported" or given._kind_id != TypeKind.RECORD.value:
        return argument
    spelling = _usable(given.spelling)
    return (
        Type("unsupported", spelling, const=given.is_const_qualified(), size=1)
        if spelling
        else argument
    )


def _pointed_to(item: Type) -> Type:
    """A pointer that was opaque before its target had a row stays so."""
    if item.map and item.map.formerly == "record":
        return replace(item, kind="record", map=None)
    return item


def _first_unsupported(types: Sequence[Type]) -> Type | None:
    return next((each for each in types if each.kind == "unsupported"), None)


def _const(of: Type) -> Type:
    if of.kind == "array":
        return replace(of, args=(_const(of.item),))
    return of if of.kind in ("reference", "rvalue", "unsupported") else replace(of, const=True)

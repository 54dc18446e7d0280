"""Walk the headers' cursors, and fill a Library."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from clang.cindex import AccessSpecifier, AvailabilityKind

from bindweed.errors import BindweedError
from bindweed.ir import VOID, Alias, Function, Library, Record, Template, Type, Variable
from bindweed.parse import callbacks, data_members, libclang
from bindweed.parse.bodies import Bodies
from bindweed.parse.enums import read_enum, read_enumerators
from bindweed.parse.functions import (
    add_redeclaration,
    read_function,
    read_instances,
    with_signatures,
)
from bindweed.parse.libclang import Cursor, Kind, kind_of
from bindweed.parse.requests import Requests
from bindweed.parse.scope import Scope, describe
from bindweed.parse.types import DEEPEST_NESTING, RECORDS, TypeReader, is_unnamed

MOST_DECLARATIONS = 200_000

_FUNCTIONS = (Kind.FUNCTION_DECL, Kind.CXX_METHOD, Kind.CONSTRUCTOR, Kind.CONVERSION_FUNCTION)
_TYPEDEFS = (Kind.TYPEDEF_DECL, Kind.TYPE_ALIAS_DECL)
_HIDING = (Kind.FUNCTION_DECL, Kind.VAR_DECL, Kind.FIELD_DECL, Kind.CXX_METHOD)  # a tag
_GROUPS = (Kind.LINKAGE_SPEC, Kind.UNEXPOSED_DECL)
_CLASSES = (*RECORDS, Kind.CLASS_TEMPLATE)
_HIDDEN = (AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED)


class Reader:
    def __init__(self, types: TypeReader, wanted: Requests, own: set[Path]) -> None:
        self._is_own = functools.cache(lambda name: Path(name).resolve() in own)
        self.library, self.types, self._wanted = Library(), types, wanted
        # All three are by `libclang.identity`.
        self._functions: dict[int, Function] = {}
        self._seen: set[int] = set()
        self._templates: dict[int, Scope] = {}
        self._count = 0
        self.library.is_c = types.is_c
        self._bodies = Bodies()

    def read_all(self, cursors: Sequence[Cursor], scope: Scope) -> None:
        self._count += len(cursors)
        if scope.depth > DEEPEST_NESTING or self._count > MOST_DECLARATIONS:
            place = f"{cursors[0].location.file}:{cursors[0].location.line}: " if cursors else ""
            raise BindweedError(
                f"{place}past the limits of "
                f"{MOST_DECLARATIONS} declarations and {DEEPEST_NESTING} nested scopes"
            )
        if scope.record:
            self.note_hiding(cursors)
        for cursor, following in zip_longest(cursors, cursors[1:]):
            self._read(cursor, scope, following)

    def note_hiding(self, cursors: Sequence[Cursor]) -> None:
        """In advance, as a function of the same name decides how a type is spelled."""
        queue = list(cursors)
        while queue:
            cursor = queue.pop()
            if kind_of(cursor) in _HIDING:
                self.types.hidden_tags.add(self.types.qualified(cursor))
            elif kind_of(cursor) in (Kind.NAMESPACE, *_GROUPS):
                queue += libclang.children(cursor)

    def _read(self, cursor: Cursor, scope: Scope, following: Cursor | None) -> None:
        kind, record = kind_of(cursor), scope.record
        public = not record or cursor.access_specifier not in _HIDDEN
        if kind == Kind.NAMESPACE:
            merged = not cursor.spelling or libclang.is_inline_namespace(cursor)
            namespaces = scope.namespaces + (() if merged else (cursor.spelling,))
            self.read_all(self._inside(cursor), Scope(namespaces, None, scope.depth + 1))
        elif kind == Kind.UNEXPOSED_DECL and cursor.spelling and public:
            self._template(cursor, scope)  # of a variable
        elif kind in (Kind.USING_DECLARATION, Kind.NAMESPACE_ALIAS) and not record:
            self._reexport(cursor, scope)
        elif kind in _GROUPS:
            self.read_all(self._inside(cursor), scope)
        elif kind in _FUNCTIONS or kind == Kind.FUNCTION_TEMPLATE:
            self._function(cursor, scope, public)
        elif kind == Kind.FRIEND_DECL:
            for friend in libclang.children(cursor):
                if kind_of(friend) == Kind.FUNCTION_DECL:
                    self._function(friend, replace(scope, record=None), True, friend=True)
        elif record and kind == Kind.FIELD_DECL:
            self._field(cursor, scope, record, public)
        elif record and kind == Kind.CXX_BASE_SPECIFIER:
            self._base(cursor, record, public)
        elif record and kind == Kind.USING_DECLARATION:
            self._using(cursor, record, public)
        elif record and kind == Kind.PACKED_ATTR:
            record.packed = True
        elif record and kind in RECORDS and libclang.is_anonymous_member(cursor):
            self._anonymous_member(cursor, scope, record, public)
        elif public and kind in RECORDS and _is_all_there_is(cursor):
            self._record(cursor, scope, following)
        elif public and kind == Kind.ENUM_DECL and _is_all_there_is(cursor):
            self._enum(cursor, scope)
        elif public and kind == Kind.VAR_DECL and self._is_new(cursor, scope):
            self._variable(cursor, scope)
        elif public and kind in _TYPEDEFS and self._is_new(cursor, scope):
            self._typedef(cursor, scope)
        elif public and kind == Kind.CLASS_TEMPLATE and cursor.is_definition():
            self._templates[libclang.identity(cursor)] = scope
            self._template(cursor, scope)
        elif public and kind == Kind.TYPE_ALIAS_TEMPLATE_DECL:
            self._template(cursor, scope)

    def _inside(self, block: Cursor) -> list[Cursor]:
        """Without what a system header declares that is included within the block."""
        return [
            each
            for each in libclang.children(block)
            if not libclang.is_in_system_header(each) or self._is_own(libclang.start_of(each)[0])
        ]

    def _is_new(self, cursor: Cursor, scope: Scope) -> bool:
        """False for a repeated declaration, and for a member's definition outside its class."""
        key = libclang.identity(cursor)
        outside = not scope.record and kind_of(cursor.semantic_parent) in _CLASSES
        if outside or (key in self._seen and not self.types.template_arguments):
            return False
        self._seen.add(key)
        return True

    def _typedef(self, cursor: Cursor, scope: Scope) -> None:
        of = self.types.read(cursor.underlying_typedef_type)
        if scope.record and cursor.spelling == "key_type":
            scope.record.has_key_type = True
        terms = callbacks.blank_terms(cursor, of)
        alias = Alias(type=of, terms=terms, **describe(self.types, cursor, scope))
        self.library.aliases.append(alias)

    def _reexport(self, cursor: Cursor, scope: Scope) -> None:
        """`using other::name;` or `namespace name = other;`."""
        target = libclang.named_by(cursor)
        if target is not None:
            alias = Alias(type=VOID, **describe(self.types, cursor, scope))
            alias.target = self.types.qualified(target)
            self.library.aliases.append(alias)

    def _template(self, cursor: Cursor, scope: Scope) -> None:
        reason = "it is a template, and the preset lists no `instances` of it"
        template = Template(**describe(self.types, cursor, scope), skipped=reason)
        if kind_of(cursor) == Kind.CLASS_TEMPLATE and self.types.maps.rows(template.spelling):
            template.skipped, template.covered = "", True
        self.library.templates.append(template)

    def _function(self, cursor: Cursor, scope: Scope, public: bool, friend: bool = False) -> None:
        record, key = scope.record, libclang.identity(cursor)
        if record and cursor.spelling.partition("<")[0] == record.constructor_name:
            record.declares_constructor = True
        if not self._is_new(cursor, scope):
            known = self._functions.get(key)
            if known and not known.parent:
                add_redeclaration(self.types, cursor, known)
                known.keeps_gil &= self._bodies.is_quick(cursor)  # it may add a default
            return
        is_deleted = cursor.availability == AvailabilityKind.NOT_AVAILABLE
        if is_deleted or not (public or _concerns_subclasses(cursor)):
            return
        common = describe(self.types, cursor, scope) | {"public": public}
        if not record:  # only argument-dependent lookup finds a friend
            common["spelling"] = cursor.spelling if friend else f"::{common['spelling']}"
        functions = record.functions if record else self.library.functions
        if kind_of(cursor) != Kind.FUNCTION_TEMPLATE:
            function = self._functions[key] = read_function(self.types, cursor, **common)
            function.keeps_gil = self._bodies.is_quick(cursor)
            functions += with_signatures(function, self._wanted) or [function]
        elif instances := read_instances(self.types, cursor, self._wanted, **common):
            for instance in instances:
                same = (each for each in functions if each.spelling == instance.spelling)
                if all(each.signature != instance.signature for each in same):
                    functions.append(instance)
        else:
            self._template(cursor, scope)

    def _field(self, cursor: Cursor, scope: Scope, record: Record, public: bool) -> None:
        of = self.types.read(cursor.type)
        data_members.note_field(self.library, record, of, public)
        if public and not is_unnamed(cursor):
            field = Variable(kind="field", type=of, **describe(self.types, cursor, scope))
            field.spelling = self.types.in_cpp(field.name)
            field.bit_width = cursor.get_bitfield_width() if cursor.is_bitfield() else None
            self._note_callback(field, cursor)
            record.fields.append(field)

    def _note_callback(self, variable: Variable, cursor: Cursor) -> None:
        variable.typedefs = callbacks.typedefs_of(self.types, cursor.type)
        variable.terms = callbacks.blank_terms(cursor, variable.type)

    def _anonymous_member(self, cursor: Cursor, scope: Scope, record: Record, public: bool) -> None:
        """An anonymous struct or union, whose fields count as those of `record`."""
        members = libclang.children(cursor)
        if public:
            before = len(record.fields)
            self.read_all(members, replace(scope, depth=scope.depth + 1))
            for field in record.fields[before:]:
                field.overlaid = True
            return
        for member in members:  # which clang calls public, as they are within it
            if kind_of(member) == Kind.FIELD_DECL:
                self._field(member, scope, record, public=False)
            elif libclang.is_anonymous_member(member):
                self._anonymous_member(member, scope, record, public=False)

    def _base(self, cursor: Cursor, record: Record, public: bool) -> None:
        base = self.types.read(cursor.type)
        self.instance(base)
        data_members.note_base(self.library, record, base, public)
        if public:
            record.bases.append(base)
        if public and base.name == "std::pair":  # as the items of a map's iterator may be
            for name, of in zip(("first", "second"), base.args, strict=True):
                qualified = f"{record.qualified}::{name}"
                field = Variable(kind="field", name=name, qualified=qualified, type=of)
                field.spelling, field.parent, field.namespaces = name, record, record.namespaces
                record.fields.append(field)

    def _using(self, cursor: Cursor, record: Record, public: bool) -> None:
        named = [c for c in libclang.children(cursor) if kind_of(c) == Kind.TYPE_REF]
        types = [self.types.read(each.type) for each in named]
        base = next((each for each in reversed(types) if self.instance(each)), None)
        names = [record.name, *(each.name for each in record.bases)]
        short = {name.partition("<")[0].rpartition("::")[2] for name in names}
        if cursor.spelling.partition("<")[0] in short:
            record.usings.append((base if base in record.bases else None, ""))
        elif public:
            record.usings.append((base, cursor.spelling))

    def _record(self, cursor: Cursor, written_in: Scope, following: Cursor | None) -> None:
        if self.types.template_arguments:
            return  # nested in a template
        made_up_name = self._name_if_unnamed(cursor, following)
        of = self.types.read(cursor.type)
        mapped = bool(of.map and not of.map.is_template)
        if (of.kind != "record" and not mapped) or of.name in self.library.records:
            return
        scope = self._home_of(cursor, written_in, is_named=not made_up_name)
        if scope is None:
            return
        record = Record(**describe(self.types, cursor, scope))
        record.spelling, record.hoisted = of.name, scope.record is not written_in.record
        if made_up_name:
            record.name, record.text = made_up_name, ""
            record.qualified = scope.qualify(made_up_name)
        if of.name in self.types.instances:
            self._name_instance(record)
        self._fill(record, cursor, scope)
        record.mapped, record.covered = mapped, record.covered or mapped
        record.c_size = max(cursor.type.get_size(), 0) if self.types.is_c else 0
        record.quick_members = cursor.is_definition() and self._bodies.has_quick_members(cursor)
        if not cursor.is_definition():
            record.complete, record.covered = False, True  # the package's `ffi` has it
        for field in record.fields:
            offset = cursor.type.get_offset(field.name)
            field.bit_offset = offset if offset >= 0 else None

    def _home_of(self, cursor: Cursor, written_in: Scope, is_named: bool) -> Scope | None:
        """The scope that a record is a member of; None if it is out of reach there."""
        parent = cursor.semantic_parent
        if not written_in.record and kind_of(parent) in RECORDS:  # defined outside its class
            outer = self.library.records.get(self.types.read(parent.type).name)
            if not outer or cursor.canonical.access_specifier in _HIDDEN:
                return None
            return Scope(outer.namespaces, outer, written_in.depth)
        if self.types.is_c and is_named:  # C gives every tag file scope
            return Scope(depth=written_in.depth)
        return written_in

    def _name_if_unnamed(self, cursor: Cursor, user: Cursor | None) -> str:
        """An unnamed record is called after the declaration that follows and uses it."""
        if user is None or not is_unnamed(cursor):
            return ""
        if kind_of(user) not in (Kind.FIELD_DECL, Kind.VAR_DECL, *_TYPEDEFS):
            return ""
        name = self.types.qualified(user)
        declared = name if kind_of(user) in _TYPEDEFS else f"decltype({name})"
        self.types.given[libclang.identity(cursor)] = f"bindweed::Unnamed<{declared}>"
        return f"{user.spelling}_{_keyword(cursor)}"

    def _fill(self, record: Record, cursor: Cursor, scope: Scope) -> None:
        record.keyword = _keyword(cursor)
        self.library.records[record.spelling] = record
        self.read_all(libclang.children(cursor), Scope(scope.namespaces, record, scope.depth + 1))

    def _name_instance(self, record: Record) -> None:
        spelling = record.spelling
        template, record.arguments = self.types.instances[spelling]
        record.template = self.types.qualified(template)
        record.qualified = spelling
        record.name = template.spelling + spelling.removeprefix(record.template)
        record.covered = True  # until a typedef or the preset names it

    def instance(self, of: Type) -> Record | None:
        """The record of a type. That of a template's instance is read now, from the template."""
        if of.kind != "record" or of.name in self.library.records:
            return self.library.records.get(of.name)
        template, arguments = self.types.instances.get(of.name, (None, ()))
        scope = None if template is None else self._templates.get(libclang.identity(template))
        if template is None or scope is None:
            return None
        depth = scope.depth + len(self.types.template_arguments)
        with self.types.outside_templates():
            record = Record(**describe(self.types, template, scope), hoisted=bool(scope.record))
            record.spelling = of.name
            self._name_instance(record)
            with self.types.substituting(template, arguments):
                self.types.instance = record.type
                self._fill(record, template.get_definition(), replace(scope, depth=depth))
        return record

    def _enum(self, cursor: Cursor, scope: Scope) -> None:
        scope = Scope() if self.types.is_c else scope
        if is_unnamed(cursor):
            self.library.variables += read_enumerators(self.types, cursor, scope)
        elif not self.types.template_arguments:
            enum = read_enum(self.types, cursor, scope)
            self.library.enums[enum.spelling] = enum

    def _variable(self, cursor: Cursor, scope: Scope) -> None:
        of = self.types.read(cursor.type)
        variable = Variable(kind="variable", type=of, **describe(self.types, cursor, scope))
        if of.const and of.kind != "enum" and not self.types.template_arguments:
            variable.value = libclang.evaluate(cursor)
        self._note_callback(variable, cursor)
        self.library.variables.append(variable)


def _keyword(record: Cursor) -> str:
    return "union" if kind_of(record) == Kind.UNION_DECL else "struct"


def _concerns_subclasses(function: Cursor) -> bool:
    if kind_of(function) == Kind.CONSTRUCTOR:
        return bool(function.access_specifier == AccessSpecifier.PROTECTED)
    return bool(function.is_virtual_method())


def _is_all_there_is(cursor: Cursor) -> bool:
    """Whether it is the definition, or there is none."""
    return bool(cursor.is_definition()) or cursor.get_definition() is None

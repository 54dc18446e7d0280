"""Walk the headers' cursors, and fill a Library."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from clang.cindex import AccessSpecifier, AvailabilityKind

from bindweed.errors import BindweedError
from bindweed.frontend import libclang
from bindweed.frontend.enums import read_enum, read_enumerators
from bindweed.frontend.functions import parameter_cursors, read_function
from bindweed.frontend.libclang import Cursor, Kind, kind_of
from bindweed.frontend.scope import Scope, describe
from bindweed.frontend.types import DEEPEST_NESTING, RECORDS, TypeReader, is_unnamed
from bindweed.ir import VOID, Alias, Function, Library, Record, Template, Type, Variable

MOST_DECLARATIONS = 200_000

_FUNCTIONS = (Kind.FUNCTION_DECL, Kind.CXX_METHOD, Kind.CONSTRUCTOR, Kind.CONVERSION_FUNCTION)
_TYPEDEFS = (Kind.TYPEDEF_DECL, Kind.TYPE_ALIAS_DECL)
_HIDING = (Kind.FUNCTION_DECL, Kind.VAR_DECL, Kind.FIELD_DECL, Kind.CXX_METHOD)  # a tag
_GROUPS = (Kind.LINKAGE_SPEC, Kind.UNEXPOSED_DECL)
_HIDDEN = (AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED)

# Given a template's name and its parameters' names: the Python name, if any, and the arguments.
Instances = Callable[[str, list[str]], list[tuple[str, tuple[Type, ...]]]]


class Reader:
    def __init__(self, types: TypeReader, instances: Instances) -> None:
        self.library, self.types, self._instances = Library(), types, instances
        self._functions: dict[int, Function] = {}
        self._seen: set[int] = set()
        self._templates: dict[int, Scope] = {}
        self._count = 0

    def read_all(self, cursors: Sequence[Cursor], scope: Scope) -> None:
        self._count += len(cursors)
        if scope.depth > DEEPEST_NESTING or self._count > MOST_DECLARATIONS:
            place = cursors[0].location if cursors else None
            raise BindweedError(
                f"{f'{place.file}:{place.line}: ' if place else ''}past the limits of "
                f"{MOST_DECLARATIONS} declarations and {DEEPEST_NESTING} nested scopes"
            )
        if scope.record:
            self.note_hiding(cursors)
        for index, cursor in enumerate(cursors):
            self._read(cursor, scope, cursors[index + 1 : index + 2])

    def note_hiding(self, cursors: Sequence[Cursor]) -> None:
        """In advance, as a function of the same name decides how a type is spelled."""
        queue = list(cursors)
        while queue:
            cursor = queue.pop()
            if kind_of(cursor) in _HIDING:
                self.types.hidden_tags.add(self.types.qualified(cursor))
            elif kind_of(cursor) in (Kind.NAMESPACE, *_GROUPS):
                queue += libclang.children(cursor)

    def _read(self, cursor: Cursor, scope: Scope, following: Sequence[Cursor]) -> None:
        kind, record = kind_of(cursor), scope.record
        public = not record or cursor.access_specifier not in _HIDDEN
        if kind == Kind.NAMESPACE:
            merged = not cursor.spelling or libclang.is_inline_namespace(cursor)
            namespaces = scope.namespaces + (() if merged else (cursor.spelling,))
            self.read_all(libclang.children(cursor), Scope(namespaces, None, scope.depth + 1))
        elif kind == Kind.UNEXPOSED_DECL and cursor.spelling and public:
            self._template(cursor, scope)  # of a variable
        elif kind in (Kind.USING_DECLARATION, Kind.NAMESPACE_ALIAS) and not record:
            self._reexport(cursor, scope)
        elif kind in _GROUPS:
            self.read_all(libclang.children(cursor), scope)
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
        elif kind in RECORDS:
            self._record(cursor, scope, following, public)
        elif public and kind == Kind.ENUM_DECL and _is_all_there_is(cursor):
            self._enum(cursor, scope)
        elif public and kind == Kind.VAR_DECL and self._is_new(cursor, scope):
            self._variable(cursor, scope)
        elif public and kind in _TYPEDEFS and self._is_new(cursor, scope):
            aliased = self.types.read(cursor.underlying_typedef_type)
            self.library.aliases.append(Alias(type=aliased, **describe(self.types, cursor, scope)))
        elif public and kind == Kind.CLASS_TEMPLATE and cursor.is_definition():
            self._templates[libclang.identity(cursor)] = scope
            self._template(cursor, scope)
        elif public and kind == Kind.TYPE_ALIAS_TEMPLATE_DECL:
            self._template(cursor, scope)

    def _is_new(self, cursor: Cursor, scope: Scope) -> bool:
        """False for a repeated declaration, and for a member's definition outside its class."""
        key = libclang.identity(cursor)
        outside = not scope.record and kind_of(cursor.semantic_parent) in (
            *RECORDS,
            Kind.CLASS_TEMPLATE,
        )
        if outside or (key in self._seen and not self.types.template_arguments):
            return False
        self._seen.add(key)
        return True

    def _reexport(self, cursor: Cursor, scope: Scope) -> None:
        """`using other::name;` or `namespace name = other;`."""
        target = libclang.named_by(cursor)
        if target is not None:
            alias = Alias(type=VOID, **describe(self.types, cursor, scope))
            alias.target = self.types.qualified(target)
            self.library.aliases.append(alias)

    def _template(self, cursor: Cursor, scope: Scope) -> None:
        reason = "it is a template, and the preset lists no `instances` of it"
        self.library.templates.append(
            Template(**describe(self.types, cursor, scope), skipped=reason)
        )

    def _function(self, cursor: Cursor, scope: Scope, public: bool, friend: bool = False) -> None:
        record, kind = scope.record, kind_of(cursor)
        if record and cursor.spelling.partition("<")[0] == record.name.partition("<")[0]:
            record.declares_constructor = True
        if not self._is_new(cursor, scope):
            self._redeclared(cursor)
            return
        if cursor.availability == AvailabilityKind.NOT_AVAILABLE:
            return  # deleted
        protected = (
            kind == Kind.CONSTRUCTOR and cursor.access_specifier == AccessSpecifier.PROTECTED
        )
        if not public and not protected and not cursor.is_virtual_method():
            return
        common = describe(self.types, cursor, scope)
        common["public"] = public
        if not record:  # only argument-dependent lookup finds a friend
            common["spelling"] = cursor.spelling if friend else f"::{common['spelling']}"
        target = record.functions if record else self.library.functions
        if kind != Kind.FUNCTION_TEMPLATE:
            target.append(read_function(self.types, cursor, **common))
            self._functions[libclang.identity(cursor)] = target[-1]
            return
        names = [each.spelling for each in parameter_cursors(cursor)]
        instances = self._instances(common["qualified"].partition("<")[0], names)
        for python, arguments in instances:
            with self.types.substituting(cursor, arguments):
                function = read_function(self.types, cursor, **common, python=python)
            function.spelling += f"<{', '.join(map(str, arguments))}>"
            if not any(
                (f.spelling, f.signature) == (function.spelling, function.signature) for f in target
            ):
                target.append(function)
        if not instances:
            self._template(cursor, scope)

    def _redeclared(self, cursor: Cursor) -> None:
        """A later declaration may add names, defaults or a comment."""
        known = self._functions.get(libclang.identity(cursor))
        if not known or known.parent:
            return
        known.comment = known.comment or libclang.comment(cursor)
        again = read_function(self.types, cursor, name="", qualified="")
        for parameter, other in zip(known.parameters, again.parameters, strict=False):
            parameter.name = parameter.name or other.name
            parameter.default = parameter.default or other.default

    def _field(self, cursor: Cursor, scope: Scope, record: Record, public: bool) -> None:
        of = self.types.read(cursor.type)
        record.data_types.append(of)
        record.holds_pointers |= self._refers_elsewhere(of)
        record.has_private_data |= not public
        record.holds_unique |= any(map(self._is_unique, of.walk()))
        if public and not is_unnamed(cursor):
            field = Variable(kind="field", type=of, **describe(self.types, cursor, scope))
            field.spelling = self.types.in_cpp(field.name)
            field.bit_width = cursor.get_bitfield_width() if cursor.is_bitfield() else None
            record.fields.append(field)

    def _is_unique(self, of: Type) -> bool:
        inner = self.library.records.get(of.name)
        return of.name == "unique_ptr" or bool(inner and inner.holds_unique)

    def _refers_elsewhere(self, of: Type) -> bool:
        for part in of.walk():
            inner = self.library.records.get(part.name)
            if part.kind in ("pointer", "reference") or part.name in ("string_view", "unique_ptr"):
                return True
            if part.kind == "record" and (not inner or inner.holds_pointers):
                return True
        return False

    def _base(self, cursor: Cursor, record: Record, public: bool) -> None:
        base = self.types.read(cursor.type)
        known = self.instance(base)
        record.data_types.append(base)
        record.holds_pointers |= bool(known and known.holds_pointers)
        record.holds_unique |= self._is_unique(base)
        if public:
            record.bases.append(base)
        else:
            record.has_private_data = True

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

    def _record(
        self, cursor: Cursor, scope: Scope, following: Sequence[Cursor], public: bool
    ) -> None:
        outer = scope.record
        if outer and libclang.is_anonymous_member(cursor):
            before = len(outer.fields)
            if public:
                self.read_all(libclang.children(cursor), replace(scope, depth=scope.depth + 1))
            for field in outer.fields[before:]:
                field.overlaid = True
            outer.has_private_data |= not public
            return
        complete = cursor.get_definition() is not None
        if not public or (complete and not cursor.is_definition()) or self.types.template_arguments:
            return
        name = self._name_if_unnamed(cursor, following)
        of = self.types.read(cursor.type)
        if of.kind != "record" or of.name in self.library.records:
            return
        lexical = scope
        if not outer and kind_of(cursor.semantic_parent) in RECORDS:  # defined outside its class
            outer = self.library.records.get(self.types.read(cursor.semantic_parent.type).name)
            if not outer or cursor.canonical.access_specifier in _HIDDEN:
                return
            scope = Scope(outer.namespaces, outer, scope.depth)
        elif self.types.is_c and not name:
            scope = Scope(depth=scope.depth)
        record = Record(
            **describe(self.types, cursor, scope),
            complete=complete,
            hoisted=scope.record is not lexical.record,
        )
        if name:
            record.name, record.text = name, ""
            record.qualified = scope.qualify(name)

        record.spelling = of.name
        if of.name in self.types.instances:
            self._name_instance(record, of.name)
        self._fill(record, cursor, scope)
        if not complete:
            record.covered = True  # the package's `ffi` has it
        for field in record.fields:
            offset = cursor.type.get_offset(field.name)
            field.bit_offset = offset if offset >= 0 else None

    def _name_if_unnamed(self, cursor: Cursor, following: Sequence[Cursor]) -> str:
        user = following[0] if following and is_unnamed(cursor) else None
        if user is None or kind_of(user) not in (Kind.FIELD_DECL, Kind.VAR_DECL, *_TYPEDEFS):
            return ""
        name = self.types.qualified(user)
        declared = name if kind_of(user) in _TYPEDEFS else f"decltype({name})"
        self.types.given[libclang.identity(cursor)] = f"bindweed::Unnamed<{declared}>"
        return f"{user.spelling}_{'union' if kind_of(cursor) == Kind.UNION_DECL else 'struct'}"

    def _fill(self, record: Record, cursor: Cursor, scope: Scope) -> None:
        record.keyword = "union" if kind_of(cursor) == Kind.UNION_DECL else "struct"
        self.library.records[record.spelling] = record
        self.read_all(libclang.children(cursor), Scope(scope.namespaces, record, scope.depth + 1))

    def _name_instance(self, record: Record, spelling: str) -> None:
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
        types = self.types
        outer = types.template_arguments, types.parameter_names, types.instance
        types.template_arguments, types.parameter_names, types.instance = [], [], None
        record = Record(**describe(self.types, template, scope), hoisted=bool(scope.record))
        record.spelling = of.name
        self._name_instance(record, of.name)
        with types.substituting(template, arguments):
            types.instance = record.type
            self._fill(
                record, template.get_definition(), replace(scope, depth=len(outer[0]) + scope.depth)
            )
        types.template_arguments, types.parameter_names, types.instance = outer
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
        self.library.variables.append(variable)


def _is_all_there_is(cursor: Cursor) -> bool:
    return bool(cursor.is_definition()) or cursor.get_definition() is None

"""Arrange a library's declarations into modules."""

from bindweed.emit import lengths
from bindweed.emit.api_builder import ApiBuilder
from bindweed.emit.classes import Classes
from bindweed.emit.layout import Call, quoted
from bindweed.emit.members import Members, lazy
from bindweed.emit.output import Assignment, LazyClass, Module, Output, Statement, number_name
from bindweed.emit.python_types import PythonTypes
from bindweed.emit.scopes import Scopes
from bindweed.errors import BindweedError
from bindweed.ir import Library, Record
from bindweed.preset import Preset, Renamed


class Emitter:
    """`dropped` has the shim symbols that failed to build, each with the reason."""

    def __init__(
        self, library: Library, preset: Preset, runtime: str, dropped: dict[str, str]
    ) -> None:
        self.output, self.api = Output(dropped=dropped), ApiBuilder(preset.package)
        self.types = PythonTypes(library, self.output, preset.package, runtime)
        self._library, self._preset, self._scopes = library, preset, Scopes(library)
        self._members = Members(library, self.output, self.types, self.api)
        self._declare_enums()
        self._classes = Classes(self._scopes, self.output, self.types, self._members, self.api)
        self._written: set[Record] = set()
        parts = [path.split(".") for path in self._scopes.modules]
        paths = {".".join(each[:count]) for each in parts for count in range(len(each) + 1)}
        self.output.modules = {path: Module(path) for path in sorted({"", *paths})}
        for module in self.output.modules.values():
            self._write_module(module)
        self._add_renamed(preset.aliases)
        takes = (each for shim in self.output.functions.values() for each in shim.takes)
        self.output.has_landings = library.is_c and any(map(lengths.never_returns, takes))

    def _declare_enums(self) -> None:
        for enum in filter(lambda each: each.bound, self._library.enums.values()):
            arguments = [quoted(enum.path), quoted(number_name(enum.underlying))]
            if enum.flag:
                arguments.append("flag=True")
            self.types.declare(enum, Call("_package.bound_enum", arguments))
            self.output.enumerators[enum.path] = {m.python: int(m.value or 0) for m in enum.members}
            self.api.add_enum(enum)

    def _write_module(self, module: Module) -> None:
        path, statements, members, scopes = module.path, module.body, self._members, self._scopes
        for other in self.output.modules:
            parent, _, name = other.rpartition(".")
            if other and parent == path:
                statements.append(lazy(name, f"_package.find({quoted(other)})"))
        has_ffi = path == (self._preset.c_module or "")
        has_ffi &= all(each.python != "ffi" for each in scopes.declarations(path))
        self.api.add_module(path, has_ffi)
        if has_ffi:
            statements.append(lazy("ffi", "_package.addresses.c_types.ffi"))
        for export in self._preset.exports if not path else ():
            statements.append(lazy(export.name, f"_package.extra({quoted(export.target)})"))
            self.api.add_alias(export.name, f"{self._preset.package}._extras.{export.target}")
        statements += members.enums(scopes.enums[path])
        unscoped = [each for each in scopes.enums[path] if not each.scoped]
        module.unscoped_enums = [f"_t.{self.types.binding(each)}" for each in unscoped]
        statements += members.variables(scopes.variables[path])
        if scopes.imports_circularly(path):
            statements += map(self._on_first_use, scopes.records[path])
        else:
            for record in scopes.records[path]:
                self._write_outermost(record, statements)
        statements += members.functions(scopes.functions[path])
        statements += members.aliases(scopes.aliases[path])

    def _write_outermost(self, record: Record, statements: list[Statement]) -> None:
        """The class statement that `record` stands in, after those that define its bases."""
        while record.parent and not record.hoisted:
            record = record.parent
        if record in self._written:
            return
        self._written.add(record)
        needed = [base for each in self._inside(record) for base in each.python_bases]
        for other in [*filter(None, [record.parent]), *needed]:
            if other.module == record.module:
                self._write_outermost(other, statements)
        statements += self._statement(record)
        for member in self._defined_outside(record):
            self._write_outermost(member, statements)

    def _on_first_use(self, record: Record) -> LazyClass:
        """These modules import each other, so define their classes after both have loaded."""
        body: list[Statement] = []
        queue = [record]
        for each in queue:
            body += self._statement(each)
            queue += self._defined_outside(each)
        return LazyClass(record.python, body)

    def _statement(self, record: Record) -> list[Statement]:
        if not record.parent:
            return [self._classes.statement(record, record.python)]
        name = f"_{record.path.replace('.', '_')}"
        attach = f"_package.find({quoted(record.parent.path)}).{record.python}"
        return [self._classes.statement(record, name), Assignment(attach, name)]

    def _defined_outside(self, record: Record) -> list[Record]:
        members = (each for holder in self._inside(record) for each in self._scopes.records[holder])
        return [each for each in members if each.hoisted]

    def _inside(self, record: Record) -> list[Record]:
        nested = [each for each in self._scopes.records[record] if not each.hoisted]
        return [record, *(inner for each in nested for inner in self._inside(each))]

    def _add_renamed(self, aliases: list[Renamed]) -> None:
        paths = self.api.paths() if aliases else set()
        for alias in aliases:
            place = f"{alias.origin}: {alias.title}"
            for needed in (alias.target, alias.name.rpartition(".")[0]):
                if needed not in paths:
                    raise BindweedError(f"{place}: there is no {needed}")
            if alias.name in paths:
                raise BindweedError(f"{place}: {alias.name} is in use; give `versions`")
            self.output.renamed[alias.name] = alias.target
            target = f"{self._preset.package}.{alias.target}"
            self.api.add_alias(alias.name, target, deprecated=True)

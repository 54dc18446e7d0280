"""Arrange a library's declarations into modules."""

from bindweed.emit.classes import Classes
from bindweed.emit.converters import Converters
from bindweed.emit.layout import Block, Call, quoted
from bindweed.emit.members import Members, lazy
from bindweed.emit.model import Module, Plan, number_name
from bindweed.emit.scopes import Scopes
from bindweed.emit.surface import Surface
from bindweed.errors import BindweedError
from bindweed.ir import Library, Record
from bindweed.preset import Preset, Renamed


class Planner:
    """`dropped` has the shim symbols that failed to build, each with the reason."""

    def __init__(
        self, library: Library, preset: Preset, runtime: str, dropped: dict[str, str]
    ) -> None:
        self.plan, self.surface = Plan(dropped=dropped), Surface(preset.package)
        self.converters = Converters(library, self.plan, preset.package, runtime)
        self._library, self._preset, self._scopes = library, preset, Scopes(library)
        self._members = Members(library, self.plan, self.converters, self.surface)
        self._declare_enums()
        self._classes = Classes(
            self._scopes, self.plan, self.converters, self._members, self.surface
        )
        self._written: set[Record] = set()
        parts = [path.split(".") for path in self._scopes.modules]
        paths = {".".join(each[:count]) for each in parts for count in range(len(each) + 1)}
        self.plan.modules = {path: Module(path) for path in sorted({"", *paths})}
        for module in self.plan.modules.values():
            self._write_module(module)
        self._add_renamed(preset.aliases)

    def _declare_enums(self) -> None:
        for enum in filter(lambda each: each.bound, self._library.enums.values()):
            arguments = [quoted(enum.path), quoted(number_name(enum.underlying))]
            if enum.flag:
                arguments.append("flag=True")
            self.converters.declare(enum, Call("_rt.Enum", arguments))
            self.plan.enumerators[enum.path] = {m.python: int(m.value or 0) for m in enum.members}
            self.surface.add_enum(enum)

    def _write_module(self, module: Module) -> None:
        path, blocks, members, scopes = module.path, module.blocks, self._members, self._scopes
        for other in self.plan.modules:
            parent, _, name = other.rpartition(".")
            if other and parent == path:
                blocks.append(lazy(name, f"_package.find({quoted(other)})"))
        has_ffi = path == (self._preset.c_module or "")
        has_ffi &= all(each.python != "ffi" for each in scopes.declarations(path))
        self.surface.add_module(path, has_ffi)
        if has_ffi:
            blocks.append(lazy("ffi", "_package.handles.ffi"))
        for export in self._preset.exports if not path else ():
            blocks.append(lazy(export.name, f"_package.extra({quoted(export.target)})"))
            self.surface.add_alias(export.name, f"{self._preset.package}._extras.{export.target}")
        blocks += members.enums(scopes.enums[path])
        unscoped = [each for each in scopes.enums[path] if not each.scoped]
        module.unscoped_enums = [str(self.converters.declared(each)) for each in unscoped]
        blocks += members.variables(scopes.variables[path], 0)
        if scopes.is_tangled(path):
            blocks += map(self._on_first_use, scopes.records[path])
        else:
            for record in scopes.records[path]:
                self._write_outermost(record, blocks)
        blocks += members.functions(scopes.functions[path], 0)
        blocks += members.aliases(scopes.aliases[path])

    def _write_outermost(self, record: Record, blocks: list[Block]) -> None:
        """The class statement that `record` stands in, after those that define its bases."""
        while record.parent and not record.hoisted:
            record = record.parent
        if record in self._written:
            return
        self._written.add(record)
        needed = [base for each in self._inside(record) for base in each.python_bases]
        for other in [*filter(None, [record.parent]), *needed]:
            if other.module == record.module:
                self._write_outermost(other, blocks)
        blocks += self._statement(record, 0)
        for member in self._defined_outside(record):
            self._write_outermost(member, blocks)

    def _on_first_use(self, record: Record) -> Block:
        """In a tangled module, a class cannot be defined until the import is over."""
        body, queue = [], [record]
        for each in queue:
            body += self._statement(each, 4)
            queue += self._defined_outside(each)
        body.append(Block([f"return {record.python}"]))
        return Block(["@_rt.lazy", f"def {record.python}():"], body, spaced=True)

    def _statement(self, record: Record, indent: int) -> list[Block]:
        if not record.parent:
            return [self._classes.block(record, record.python, indent)]
        name = f"_{record.path.replace('.', '_')}"
        attach = f"_package.find({quoted(record.parent.path)}).{record.python} = {name}"
        return [self._classes.block(record, name, indent), Block([attach])]

    def _defined_outside(self, record: Record) -> list[Record]:
        members = (each for holder in self._inside(record) for each in self._scopes.records[holder])
        return [each for each in members if each.hoisted]

    def _inside(self, record: Record) -> list[Record]:
        nested = [each for each in self._scopes.records[record] if not each.hoisted]
        return [record, *(inner for each in nested for inner in self._inside(each))]

    def _add_renamed(self, aliases: list[Renamed]) -> None:
        paths = self.surface.paths() if aliases else set()
        for alias in aliases:
            place = f"{alias.origin}: {alias.title}"
            for needed in (alias.target, alias.name.rpartition(".")[0]):
                if needed not in paths:
                    raise BindweedError(f"{place}: there is no {needed}")
            if alias.name in paths:
                raise BindweedError(f"{place}: {alias.name} is in use; give `versions`")
            self.plan.renamed[alias.name] = alias.target
            target = f"{self._preset.package}.{alias.target}"
            self.surface.add_alias(alias.name, target, deprecated=True)

"""Arrange a library's declarations into modules and classes."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from bindweed.errors import BindweedError
from bindweed.ir import Declaration, Function, Library, Record
from bindweed.plan import shim_class
from bindweed.plan.converters import Converters, number_name
from bindweed.plan.layout import Call, lines, quoted
from bindweed.plan.members import Members, lazy
from bindweed.plan.model import Block, Module, Plan, ShimClass, ShimException, Unbindable
from bindweed.plan.shim_function import is_indexable
from bindweed.plan.surface import Surface
from bindweed.preset import Link, Preset

D = TypeVar("D", bound=Declaration)


def _by_scope(declarations: Iterable[D]) -> dict[Record | str, list[D]]:
    scopes: dict[Record | str, list[D]] = defaultdict(list)
    for each in declarations:
        if each.bound:
            scopes[each.parent or each.module].append(each)
    return scopes


class Planner:
    """`dropped` has the shim symbols that failed to build, each with the reason."""

    def __init__(
        self, library: Library, preset: Preset, runtime: str, dropped: dict[str, str]
    ) -> None:
        self.plan, self.surface = Plan(dropped=dropped), Surface(preset.package)
        self.converters = Converters(library, self.plan, preset.package, runtime)
        self._members = Members(library, self.plan, self.converters, self.surface)
        self._library, self._preset = library, preset
        self._records = _by_scope(library.records.values())
        self._enums = _by_scope(library.enums.values())
        self._functions = _by_scope(library.functions)
        self._variables = _by_scope(library.variables)
        self._aliases = _by_scope(library.aliases)
        self._shims: dict[Record, ShimClass] = {}
        self._written: set[Record] = set()
        self._declare_types()
        for path in self._module_paths():
            self._write_module(path)
        self._add_renamed(preset.aliases)

    def _declare_types(self) -> None:
        for enum in filter(lambda each: each.bound, self._library.enums.values()):
            underlying = quoted(number_name(enum.underlying))
            self.converters.declare(
                enum, f"_rt.Enum({quoted(enum.path)}, {underlying}{', flag=True' * enum.flag})"
            )
            self.plan.enumerators[enum.path] = {m.python: int(m.value or 0) for m in enum.members}
            self.surface.add_enum(enum)
        for record in self._library.records.values():
            if record.bound and not record.exception:
                self.converters.declare(record, shim_class.converter_definition(self.plan, record))
                self._shims[record] = shim_class.describe(self.plan, record)

    def _module_paths(self) -> list[str]:
        groups = (self._records, self._enums, self._functions, self._variables, self._aliases)
        used = {scope for group in groups for scope in group if isinstance(scope, str)}
        prefixes = {
            ".".join(path.split(".")[:n]) for path in used for n in range(path.count(".") + 2)
        }
        self.plan.modules = {path: Module(path) for path in sorted({"", *prefixes})}
        return list(self.plan.modules)

    def _write_module(self, path: str) -> None:
        module, members = self.plan.modules[path], self._members
        blocks = module.blocks
        for other in self.plan.modules:
            parent, _, name = other.rpartition(".")
            if other and parent == path:
                blocks.append(lazy(name, f"_package.find({quoted(other)})"))
        own = [*self._functions[path], *self._variables[path], *self._records[path]]
        has_ffi = path == (self._preset.c_module or "") and all(d.python != "ffi" for d in own)
        self.surface.add_module(path, has_ffi)
        blocks += [lazy("ffi", "_package.handles.ffi")] * has_ffi
        for export in self._preset.exports if not path else ():
            blocks.append(lazy(export.name, f"_package.extra({quoted(export.target)})"))
            self.surface.add_alias(export.name, f"{self._preset.package}._extras.{export.target}")
        blocks += members.enums(self._enums[path])
        module.unscoped_enums = [
            str(self.converters.declared(e)) for e in self._enums[path] if not e.scoped
        ]
        blocks += members.variables(self._variables[path], 0)
        for record in self._library.records.values():
            if record.bound and record.module == path:
                self._write_outermost(record, blocks)
        blocks += members.functions(self._functions[path], 0)
        blocks += members.aliases(self._aliases[path])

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
        name = record.python if not record.parent else f"_{record.path.replace('.', '_')}"
        blocks.append(self._class(record, name, 0))
        if record.parent:
            blocks.append(
                Block([f"_package.find({quoted(record.parent.path)}).{record.python} = {name}"])
            )

    def _inside(self, record: Record) -> list[Record]:
        nested = [each for each in self._records[record] if not each.hoisted]
        return [record, *(inner for each in nested for inner in self._inside(each))]

    def _class(self, record: Record, name: str, indent: int) -> Block:
        members, inner = self._members, indent + 4
        body = [Block(["__slots__ = ()"], spaced=True)] * (not record.exception)
        body += members.enums(self._enums[record])
        body += members.variables(self._variables[record], inner)
        body += members.aliases(self._aliases[record])
        body += [self._class(r, r.python, inner) for r in self._records[record] if not r.hoisted]
        if record.exception:
            decorator = self._exception(record)
            body += members.functions(record.functions, inner)
        else:
            decorator = [f"@{self.converters.declared(record)}.bind"]
            body += self._behaviour(record, inner)
        head = lines(Call(f"class {name}", self._bases(record)), indent, after=":")
        return Block(decorator + head, body or [Block(["pass"])], spaced=True)

    def _behaviour(self, record: Record, indent: int) -> list[Block]:
        shim = self._shims[record]
        overrides = shim_class.add_trampoline(self.plan, self.converters, record, shim)
        constructors = [each for each in record.functions if each.kind == "constructor"]
        for each in constructors:
            if each.bound and not overrides and ("abstract" in record.traits or not each.public):
                each.skipped = "only a subclass can call it, and Python cannot override the class"
        blocks = self._members.functions(record.functions, indent, shim.trampoline, overrides)
        blocks += self._members.variables(record.fields, indent)
        bound = [each for each in record.functions if each.bound]
        self._allow_conversions(record, [each for each in bound if each.implicit])
        special = []
        if not any(each.bound for each in constructors):
            reason = (
                "is abstract"
                if "abstract" in record.traits
                else "has no constructor: the library makes it"
            )
            special.append(f"__init__ = _rt.no_constructor({quoted(reason)})")
        elif not record.mixins and "copy" in record.traits:
            special.append("__copy__ = _rt.copy")
            self.surface.add_copy(record)
        if record.handle_root and not any(
            f.python == "__eq__" and not f.declared_as for f in bound
        ):
            special.append("__hash__ = _rt.hash_handle")
        if any(f.python == "__getitem__" and not is_indexable(record, f) for f in bound):
            special.append("__iter__ = None  # nothing says where the items end")
        return blocks + [Block([line]) for line in special]

    def _allow_conversions(self, record: Record, constructors: list[Function]) -> None:
        sources = [
            self.converters.of_parameter(each.inputs[0]).name
            for each in constructors
            if each.inputs
        ]
        if sources:
            name = self.converters.declared(record).name
            names = "".join(f"{quoted(each)}, " for each in sources).strip()
            self.plan.converters[name] = f"{self.plan.converters[name][:-1]}, implicit=({names}))"

    def _exception(self, record: Record) -> list[str]:
        fields = {}
        for field in (
            f for holder in [record, *record.ancestors] for f in holder.fields if f.bound
        ):
            try:
                fields[field] = self.converters.of(field.type)
            except Unbindable as reason:
                field.skipped = str(reason)
            else:
                if field.parent is record:
                    self.surface.add_field(field, fields[field].gives, fields[field].gives)
        # A handler for a base must come after those for what derives from it.
        self.plan.exceptions.insert(
            0, ShimException(record.spelling, record.path, [f.spelling for f in fields])
        )
        packed = self.converters.tuple_of(list(fields.values()))
        names = [quoted(field.python) for field in fields]
        return [f"@{Call('_package.exception', [quoted(record.path), str(packed), *names])}"]

    def _bases(self, record: Record) -> list[Call | str]:
        package, runtime = self._preset.package, self.converters.runtime
        related = [b for b in record.python_bases if bool(b.exception) == bool(record.exception)]
        bases = {f"_package.extra({quoted(m)})": f"{package}._extras.{m}" for m in record.mixins}
        bases |= {self._refer_to(base, record): f"{package}.{base.path}" for base in related}
        if record.exception and not related:
            bases["_rt.BoundError"] = f"{runtime}._errors.BoundError"
        if record.exception and record.exception not in [base.exception for base in related]:
            bases[f"_rt.builtins.{record.exception}"] = f"builtins.{record.exception}"
        if not record.exception and not related:
            bases["_rt.Object"] = f"{runtime}.Object"
        self.surface.add_class(record, list(bases.values()))
        return list(bases)

    def _refer_to(self, base: Record, user: Record) -> str:
        """By its plain name where that is sure to mean it."""
        outer = user.parent if not user.hoisted else None
        siblings = (
            [
                *self._records[outer],
                *self._enums[outer],
                *self._aliases[outer],
                *self._variables[outer],
            ]
            if outer
            else []
        )
        hidden = any(each.python == base.python and each is not user for each in siblings)
        if not base.parent and base.module == user.module and not hidden:
            return base.python
        return (
            f"_package.find({quoted(base.path)})"
            if base.exception
            else f"{self.converters.declared(base)}.cls"
        )

    def _add_renamed(self, aliases: list[Link]) -> None:
        paths = self.surface.paths() if aliases else set()
        for alias in aliases:
            scope = alias.name.rpartition(".")[0]
            if alias.target not in paths or (scope and scope not in paths):
                missing = alias.target if alias.target not in paths else scope
                raise BindweedError(f"{alias.origin}: {alias.title}: there is no {missing}")
            if alias.name in paths:
                raise BindweedError(
                    f"{alias.origin}: {alias.title}: {alias.name} is in use; give `versions`"
                )
            self.plan.renamed[alias.name] = alias.target
            self.surface.add_alias(
                alias.name, f"{self._preset.package}.{alias.target}", deprecated=True
            )

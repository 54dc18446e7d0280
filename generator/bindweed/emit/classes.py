"""The Python statement of one class, with the classes that are nested in it."""

from bindweed.emit import catalog, shim_class
from bindweed.emit.converters import Converters
from bindweed.emit.layout import Block, Call, lines, python_tuple, quoted
from bindweed.emit.members import Members
from bindweed.emit.model import Plan, ShimException, Unbindable
from bindweed.emit.scopes import Scopes
from bindweed.emit.shim_arguments import is_indexable
from bindweed.emit.surface import Surface
from bindweed.ir import Function, Record

_COPY = "__copy__ = _rt.copy"


class Classes:
    def __init__(
        self, scopes: Scopes, plan: Plan, converters: Converters, members: Members, surface: Surface
    ) -> None:
        self._scopes, self._plan, self._surface = scopes, plan, surface
        self._converters, self._members = converters, members
        bound = [r for r in converters.library.records.values() if r.bound and not r.exception]
        for record in bound:
            converters.declare(record, shim_class.converter_definition(plan, record))
        self._shims = {record: shim_class.describe(plan, record) for record in bound}

    def block(self, record: Record, name: str, indent: int) -> Block:
        members, scopes, inner = self._members, self._scopes, indent + 4
        body = [] if record.exception else [Block(["__slots__ = ()"], spaced=True)]
        body += members.enums(scopes.enums[record])
        body += members.variables(scopes.variables[record], inner)
        body += members.aliases(scopes.aliases[record])
        body += [self.block(r, r.python, inner) for r in scopes.records[record] if not r.hoisted]
        if record.exception:
            decorator = self._exception(record)
            body += members.functions(record.functions, inner)
        else:
            decorator = f"@{self._converters.declared(record)}.bind"
            body += self._behaviour(record, inner)
        head = lines(Call(f"class {name}", self._bases(record)), indent, after=":")
        return Block([decorator, *head], body or [Block(["pass"])], spaced=True)

    def _behaviour(self, record: Record, indent: int) -> list[Block]:
        shim = self._shims[record]
        overrides = shim_class.add_trampoline(self._plan, self._converters, record, shim)
        for each in record.functions:
            for_subclasses = "abstract" in record.traits or not each.public
            if each.kind == "constructor" and each.bound and for_subclasses and not overrides:
                each.skipped = "only a subclass can call it, and Python cannot override the class"
        blocks = self._members.functions(record.functions, indent, shim.trampoline, overrides)
        blocks += self._members.variables(record.fields, indent)
        bound = [each for each in record.functions if each.bound]
        self._allow_conversions(record, [each for each in bound if each.implicit and each.inputs])
        special = _special_methods(record, bound)
        if _COPY in special:
            self._surface.add_copy(record)
        return blocks + [Block([line]) for line in special]

    def _allow_conversions(self, record: Record, constructors: list[Function]) -> None:
        sources = [quoted(self._converters.of_parameter(f.inputs[0]).name) for f in constructors]
        if sources:
            name, definitions = self._converters.declared(record).name, self._plan.converters
            arguments = [*definitions[name].arguments, python_tuple(sources, "implicit=")]
            definitions[name] = Call(definitions[name].head, arguments)

    def _exception(self, record: Record) -> str:
        fields = {}
        for field in (f for holder in record.lineage for f in holder.fields):
            try:
                if field.bound:
                    fields[field] = self._converters.of(field.type)
            except Unbindable as reason:
                field.skipped = str(reason)
        for field, converter in fields.items():
            if field.parent is record:
                self._surface.add_field(field, converter.gives, converter.gives)
        # A handler for a base must come after those for what derives from it.
        handler = ShimException(record.spelling, record.path, [f.spelling for f in fields])
        self._plan.exceptions.insert(0, handler)
        packed = self._converters.define(catalog.tuple_of(list(fields.values())))
        names = [quoted(field.python) for field in fields]
        return f"@{Call('_package.failures.bind', [quoted(record.path), str(packed), *names])}"

    def _bases(self, record: Record) -> list[str]:
        package, runtime = self._converters.package, self._converters.runtime
        related = [b for b in record.python_bases if bool(b.exception) == bool(record.exception)]
        bases = {f"_package.extra({quoted(m)})": f"{package}._extras.{m}" for m in record.mixins}
        bases |= {self._refer_to(base, record): f"{package}.{base.path}" for base in related}
        if record.exception and not related:
            bases["_rt.BoundError"] = f"{runtime}._errors.BoundError"
        if record.exception and record.exception not in [base.exception for base in related]:
            bases[f"_rt.builtins.{record.exception}"] = f"builtins.{record.exception}"
        if not record.exception and not related:
            bases["_rt.Object"] = f"{runtime}.Object"
        self._surface.add_class(record, list(bases.values()))
        return list(bases)

    def _refer_to(self, base: Record, user: Record) -> str:
        """By its plain name where that is sure to mean it."""
        nested_in = user.parent if not user.hoisted else None
        siblings = self._scopes.declarations(nested_in) if nested_in else []
        hidden = any(each.python == base.python and each is not user for each in siblings)
        at_hand = base.module == user.module and not self._scopes.is_tangled(user.module)
        if not base.parent and at_hand and not hidden:
            return base.python
        return f"_package.find({quoted(base.path)})"


def _special_methods(record: Record, bound: list[Function]) -> list[str]:
    special = []
    if all(each.kind != "constructor" for each in bound):
        abstract = "abstract" in record.traits
        reason = "is abstract" if abstract else "has no constructor: the library makes it"
        special.append(f"__init__ = _rt.no_constructor({quoted(reason)})")
    elif "copy" in record.traits:
        special.append(_COPY)
    if record.handle_root and not any(f.python == "__eq__" and not f.declared_as for f in bound):
        special.append("__hash__ = _rt.hash_handle")
    if any(f.python == "__getitem__" and not is_indexable(record, f) for f in bound):
        special.append("__iter__ = None  # nothing says where the items end")
    return special

"""The Python statement of one class, with the classes that are nested in it."""

import re

from bindweed.emit import aggregates, handles, shim_class
from bindweed.emit.api_builder import ApiBuilder
from bindweed.emit.layout import Call, quoted
from bindweed.emit.members import Members
from bindweed.emit.output import (
    Assignment,
    ClassStatement,
    Output,
    ShimException,
    ShimThrown,
    Statement,
    Unbindable,
)
from bindweed.emit.python_types import PythonTypes
from bindweed.emit.scopes import Scopes
from bindweed.emit.shim_arguments import Arguments
from bindweed.ir import Function, Record, pointer_to
from bindweed.passes.protocols import is_indexable

_COPY = Assignment("__copy__", "_rt.copy")
_ERROR_NAME = re.compile(r"error|exception", re.IGNORECASE)
_MESSAGE_NAME = re.compile(r"what|(get_?)?(message|msg)", re.IGNORECASE)


class Classes:
    def __init__(
        self, scopes: Scopes, output: Output, types: PythonTypes, members: Members, api: ApiBuilder
    ) -> None:
        self._scopes, self._output, self._api = scopes, output, api
        self._types, self._members = types, members
        bound = [r for r in types.library.records.values() if r.bound and not r.exception]
        for record in bound:
            types.declare(record, shim_class.binding(output, types.library, record))
        self._shims = {
            record: shim_class.describe(output, types.library, record) for record in bound
        }
        for record in reversed(bound):  # so that a handler for a base comes later
            if message := _message_if_thrown(record):
                output.thrown.append(ShimThrown(self._shims[record].alias, record.path, message))

    def statement(self, record: Record, name: str) -> ClassStatement:
        members, scopes = self._members, self._scopes
        body: list[Statement] = [] if record.exception else [Assignment("__slots__", "()", True)]
        body += members.enums(scopes.enums[record])
        body += members.variables(scopes.variables[record])
        body += members.aliases(scopes.aliases[record])
        body += [self.statement(r, r.python) for r in scopes.records[record] if not r.hoisted]
        if record.exception:
            decorator: Call | str = self._exception(record)
            body += members.functions(record.functions)
        else:
            decorator = f"_t.{self._types.binding(record)}.bind"
            body += self._behaviour(record)
        return ClassStatement(name, self._bases(record), decorator, body)

    def _behaviour(self, record: Record) -> list[Statement]:
        shim = self._shims[record]
        shim_class.add_trampoline(self._output, self._types, record, shim)
        for each in record.functions:
            for_subclasses = "abstract" in record.traits or not each.public
            if each.kind == "constructor" and each.bound and for_subclasses and not shim.trampoline:
                each.skipped = "only a subclass can call it, and Python cannot override the class"
        statements = self._members.functions(record.functions, shim.trampoline)
        statements += self._members.variables(record.fields)
        bound = [each for each in record.functions if each.bound]
        shim.sources = [
            Arguments(self._types.library, each).caster(each.inputs[0])
            for each in bound
            if each.implicit and each.kind == "constructor" and each.takes_one_argument
        ]
        shim.sources += ["bindweed::AnyText"] * bool(record.text_constructors)
        if record.implied:
            shim.c_pointer = self._types.c_types.spell(pointer_to(record.type))
        special = [*aggregates.constructor(record, self._api), *_special_methods(record, bound)]
        if _COPY in special:
            self._api.add_copy(record)
        # A type checker takes a class for unhashable if it has an __eq__ and no __hash__ beside it.
        may_hash = record.mixins or handles.special_methods(record, bound)
        if may_hash and any(each.python == "__eq__" for each in bound):
            self._api.add_hash(record)
        return [*statements, *special]

    def _exception(self, record: Record) -> Call:
        fields = {}
        for field in (f for holder in record.lineage for f in holder.fields):
            try:
                if field.bound:
                    fields[field] = self._types.of(field.type)
            except Unbindable as reason:
                field.skipped = str(reason)
        for field, annotations in fields.items():
            if field.parent is record:
                self._api.add_field(field, annotations.gives, annotations.gives)
        # A handler for a base must come after those for what derives from it.
        handler = ShimException(record.spelling, record.path, [f.spelling for f in fields])
        self._output.exceptions.insert(0, handler)
        names = [quoted(field.python) for field in fields]
        return Call("_package.exception", [quoted(record.path), *names])

    def _bases(self, record: Record) -> list[str]:
        package, runtime = self._types.package, self._types.runtime
        related = [b for b in record.python_bases if bool(b.exception) == bool(record.exception)]
        bases = {f"_package.extra({quoted(m)})": f"{package}._extras.{m}" for m in record.mixins}
        bases |= {self._refer_to(base, record): f"{package}.{base.path}" for base in related}
        if record.exception and not related:
            bases["_rt.BoundError"] = f"{runtime}._errors.BoundError"
        if record.exception and record.exception not in [base.exception for base in related]:
            bases[f"_rt.builtins.{record.exception}"] = f"builtins.{record.exception}"
        if not record.exception and not related:
            bases["_rt.Object"] = f"{runtime}.Object"
        self._api.add_class(record, list(bases.values()))
        return list(bases)

    def _refer_to(self, base: Record, user: Record) -> str:
        """By its plain name where that is sure to mean it."""
        nested_in = user.parent if not user.hoisted else None
        siblings = self._scopes.declarations(nested_in) if nested_in else []
        hidden = any(each.python == base.python and each is not user for each in siblings)
        at_hand = base.module == user.module and not self._scopes.imports_circularly(user.module)
        if not base.parent and at_hand and not hidden:
            return base.python
        return f"_package.find({quoted(base.path)})"


def _special_methods(record: Record, bound: list[Function]) -> list[Assignment]:
    special = []
    if all(each.kind != "constructor" for each in bound):
        abstract = "abstract" in record.traits
        reason = "is abstract" if abstract else "has no constructor: the library makes it"
        special.append(Assignment("__init__", f"_rt.no_constructor({quoted(reason)})"))
    elif "copy" in record.traits:
        special.append(_COPY)
    special += handles.special_methods(record, bound)
    names = {f.python for holder in record.lineage for f in holder.functions if f.bound}
    if any(f.python == "__len__" for f in bound) and "__bool__" not in names:
        special.append(Assignment("__bool__", "_rt.truth  # which len() does not decide"))
    is_keyed = any(f.python == "__getitem__" and not is_indexable(record, f) for f in bound)
    if is_keyed and "__iter__" not in names:
        special.append(Assignment("__iter__", "None  # nothing says where the items end"))
    return special


def _message_if_thrown(record: Record) -> str:
    """The method with the text of a class that is named as an error, if it is one that links."""
    for each in record.functions if _ERROR_NAME.search(record.name) else ():
        is_getter = each.bound and each.public and each.const and not each.parameters
        if is_getter and each.result.is_text and _MESSAGE_NAME.fullmatch(each.name):
            return each.spelling
    return ""

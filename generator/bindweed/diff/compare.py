"""Find what each old name now gives, and compare the two."""

import typing
from collections.abc import Iterator

from bindweed.api import Alias, Api, Class, Constant, Enum, Field, Function
from bindweed.diff.annotations import Types
from bindweed.diff.api_index import ApiIndex, Declaration, Member
from bindweed.diff.changes import Action, Change, Difference
from bindweed.diff.overloads import compare_overloads
from bindweed.diff.values import is_end_marker, is_version
from bindweed.support.dotted import parent


def compare(old: Api, new: Api) -> Difference:
    actions = typing.get_args(Action)
    changes = sorted(
        dict.fromkeys(_Comparison(old, new).changes()),
        key=lambda change: (not change.breaking, actions.index(change.action), change.name),
    )
    return Difference(new.package, old.version, new.version, tuple(changes))


def _kind(declaration: Declaration) -> str:
    match declaration:
        case Function() if declaration.path.endswith(".__init__"):
            return "constructor"
        case Function(kind="static"):
            return "static method"
        case Class(kind="opaque"):
            return "opaque type"
        case Class() | Function():
            return declaration.kind
        case Enum(flag=True):
            return "flag enum"
        case Member():
            return "enumerator"
    return type(declaration).__name__.lower()


def _offset(bits: int) -> str:
    return f"byte {bits // 8}" + (f", bit {bits % 8}" if bits % 8 else "")


class _Comparison:
    def __init__(self, old: Api, new: Api) -> None:
        self.old, self.new = ApiIndex(old), ApiIndex(new)
        self.types = Types(self.old, self.new)

    def changes(self) -> Iterator[Change]:
        """A scope that came or went is listed without its contents."""
        successors = {path: self.new.find(path) for path in self.old.declarations}
        removed = {path for path, successor in successors.items() if successor is None}
        for path, before in self.old.declarations.items():
            after = successors[path]
            if after is not None:
                yield from self._compare(self._name(path), before, after)
            elif parent(path) not in removed:
                yield Change(self._name(path), "removed", _kind(before), True)

        known = {after.path for after in successors.values() if after} | successors.keys()
        added = self.new.declarations.keys() - known
        for path in added:
            if parent(path) not in added:
                yield Change(self._name(path), "added", _kind(self.new.declarations[path]), False)

    def _name(self, path: str) -> str:
        return f"{self.new.api.package}.{path}"

    def _compare(self, name: str, old: Declaration, new: Declaration) -> Iterator[Change]:
        if isinstance(old, Alias):
            yield from self._alias(name, old, new)
            return
        if isinstance(self.new.declarations.get(old.path), Alias):
            what = "name (the old one is kept)"
            yield Change(name, "changed", what, False, name, self._target(new))
        match old, new:
            case Function(), Function():
                if old.kind != new.kind:
                    yield Change(name, "changed", "kind", new.kind == "method", old.kind, new.kind)
                yield from compare_overloads(name, old, new, self.types)
            case Class(), Class():
                yield from self._class(name, old, new)
            case Enum(), Enum():
                yield from self._enum(name, old, new)
            case Field(), Field():
                yield from self._field(name, old, new)
            case ((Member() | Constant()), (Member() | Constant())):
                yield from self._value(name, old, new)
            case _ if type(old) is not type(new):
                yield Change(name, "changed", "kind", True, _kind(old), _kind(new))

    def _target(self, declaration: Declaration) -> str:
        return (
            declaration.target if isinstance(declaration, Alias) else self._name(declaration.path)
        )

    def _alias(self, name: str, old: Alias, new: Declaration) -> Iterator[Change]:
        before = self.old.find(old.path) or old
        if isinstance(before, Alias) and isinstance(new, Alias):
            return  # hand-written Python, of which only the name is stored
        if self.new.find(before.path) is not new:
            yield Change(name, "changed", "target", True, self._target(before), self._target(new))

    def _class(self, name: str, old: Class, new: Class) -> Iterator[Change]:
        if old.kind != new.kind:
            yield Change(name, "changed", "kind", old.kind != "opaque", _kind(old), _kind(new))
        elif old.size != new.size and old.size is not None and new.size is not None:
            sizes = f"{old.size} bytes", f"{new.size} bytes"
            yield Change(name, "changed", "size", old.kind == "struct", *sizes)
        bases_before, bases_after = (
            [base for base in cls.bases if "._" not in base] for cls in (old, new)
        )
        for base in bases_before:
            if not self.types.narrowed(base, self._name(new.path)):
                yield Change(name, "removed", "base", True, old=base)
        for base in bases_after:
            if not any(self.types.same(known, base) for known in bases_before):
                yield Change(name, "added", "base", False, new=base)

    def _enum(self, name: str, old: Enum, new: Enum) -> Iterator[Change]:
        if old.flag != new.flag:
            yield Change(name, "changed", "kind", old.flag, _kind(old), _kind(new))
        if old.scoped != new.scoped:
            scopes = ("scoped" if enum.scoped else "unscoped" for enum in (old, new))
            yield Change(name, "changed", "scope", new.scoped, *scopes)

    def _field(self, name: str, old: Field, new: Field) -> Iterator[Change]:
        if not self.types.same(old.annotation, new.annotation):
            yield Change(name, "changed", "type", True, old.annotation, new.annotation)
        elif (old.accepts is None) != (new.accepts is None):
            access = ("writable" if field.accepts else "read-only" for field in (old, new))
            yield Change(name, "changed", "access", new.accepts is None, *access)
        elif old.accepts and new.accepts and not self.types.widened(old.accepts, new.accepts):
            yield Change(name, "changed", "assigned type", True, old.accepts, new.accepts)
        if old.live != new.live:
            reads = ("live" if field.live else "a copy" for field in (old, new))
            yield Change(name, "changed", "access", old.live, *reads)
        before, after = old.bit_offset, new.bit_offset
        if before != after and before is not None and after is not None:
            yield Change(name, "changed", "offset", True, _offset(before), _offset(after))

    def _value(self, name: str, old: Member | Constant, new: Member | Constant) -> Iterator[Change]:
        if isinstance(old, Member) and isinstance(new, Member):
            expected = is_end_marker(old) and is_end_marker(new)
        else:
            expected = is_version(old.path) or (isinstance(new, Constant) and new.informative)
            before, after = (
                item.annotation if isinstance(item, Constant) else "int" for item in (old, new)
            )
            if not self.types.same(before, after):
                yield Change(name, "changed", "type", True, before, after)
        values = repr(old.value), repr(new.value)  # as text, a NaN equals itself
        if values[0] != values[1] and old.value is not None and new.value is not None:
            what = "enumerator" if isinstance(old, Member) else "value"
            yield Change(name, "changed", what, not expected, *values)

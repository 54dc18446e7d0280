"""What each C++ type is in Python. The compiler finds its caster, with the facts noted here."""

import hashlib
import keyword
from collections.abc import Collection
from typing import NamedTuple

from bindweed import typemaps
from bindweed.emit import lengths
from bindweed.emit.c_types import CTypes
from bindweed.emit.layout import Call
from bindweed.emit.output import Output, Unbindable, identifier
from bindweed.ir import Enum, Library, Record, Terms, Type

_LONGEST_NAME = 48
_BUFFER = "_typeshed.ReadableBuffer"
_NUMBERS = {"void": "None", "bool": "bool", "char": "str", "integer": "int", "float": "float"}


class Annotations(NamedTuple):
    accepts: str
    gives: str


class PythonTypes:
    """A type with no Python form raises Unbindable."""

    def __init__(self, library: Library, output: Output, package: str, runtime: str) -> None:
        self.library, self.c_types = library, CTypes(library)
        self._output, self.package, self.runtime = output, package, runtime
        self._known: dict[Type, Annotations] = {}
        self._declared: dict[Record | Enum, str] = {}

    def declare(self, declaration: Record | Enum, binding: Call) -> None:
        """Have its binding in `_types.py`."""
        name = identifier(declaration.path) or "unnamed"
        unusable = keyword.iskeyword(name) or len(name) > _LONGEST_NAME or name[0].isdigit()
        if unusable or name in self._output.bindings:
            digest = hashlib.sha256(declaration.path.encode()).hexdigest()[:6]
            name = f"{name[:_LONGEST_NAME].lstrip('0123456789')}_{digest}"
        self._declared[declaration], self._output.bindings[name] = name, binding

    def binding(self, declaration: Record | Enum) -> str:
        """Its name in `_types.py`."""
        return self._declared[declaration]

    def of(self, of: Type) -> Annotations:
        of = of.plain
        if of not in self._known:
            self._known[of] = self._annotate(of)
        return self._known[of]

    def of_object_or_none(self, of: Type) -> Annotations:
        return _both(f"{self._class_in(of)} | None")

    def of_memory(self) -> Annotations:
        pointer = f"{self.runtime}.Pointer | None"
        return Annotations(f"{_BUFFER} | {pointer}", pointer)

    def of_any_array(self, of: Type) -> Annotations:
        """For a pointer, or a vector of them, that a rule lists under `arrays`."""
        self.use_caster(typemaps.ARRAY.header)
        one = typemaps.ARRAY.accepts.format(runtime=self.runtime)
        return Annotations(one if of.kind == "pointer" else f"collections.abc.Sequence[{one}]", "")

    def of_counted(self, of: Type) -> Annotations:
        """For a pointer or array whose length a rule gives."""
        if of.decayed.kind != "pointer":
            raise Unbindable(f"`buffers` needs a pointer, not {of}")
        item = of.decayed.item
        self.use_caster(lengths.COUNTED_HEADER)
        if item.kind not in _NUMBERS or item.name == "long double":
            return _both(f"list[{self.of(item).gives}]")
        is_bytes = item.const and item.name in ("void", "char", "unsigned char")
        return _both("bytes" if is_bytes else "memoryview")

    def of_callback(self, of: Type, terms: Terms) -> Annotations:
        assert of.callback
        plain = self.of(of.plain.decayed)
        self.use_caster(lengths.TERMS_HEADER)
        counted = {terms.names.index(each) for each in terms.lengths}
        accepts = self.of_callable(of.callback, counted).accepts
        return plain._replace(accepts=accepts + f" | {self.runtime}.Pointer" * (not of.plain.map))

    def of_callable(self, signature: Type, counted: Collection[int] = ()) -> Annotations:
        if any(_refers_to_value(each) and not each.item.const for each in signature.args[1:]):
            raise Unbindable("a callback cannot have outputs")
        if _refers_to_value(signature.item):
            raise Unbindable("a callback cannot return a reference to a value")
        for each in signature.args:
            require_two_way(each)
        result, *parameters = map(self.of, signature.args)
        for index in counted:
            parameters[index] = self.of_counted(signature.args[index + 1])
        reply = "object" if signature.item.kind == "void" else result.accepts
        return Annotations(
            _callable([each.gives for each in parameters], reply),
            _callable([each.accepts for each in parameters], result.gives),
        )

    def use_caster(self, header: str) -> None:
        self._output.caster_headers.add(header)

    def _annotate(self, of: Type) -> Annotations:
        match of.kind:
            case kind if kind in _NUMBERS:
                return _both(_NUMBERS[kind])
            case "enum":
                return self._enum(of)
            case "record":
                name, record = self._class_in(of), self.library.record(of)
                converts = bool(record and record.text_constructors)
                return Annotations(name + f" | str | {_BUFFER}" * converts, name)
            case "array" if not of.size:
                raise Unbindable("an array of unknown length has no Python form")
            case "array" if of.item.kind == "char":
                return Annotations(f"str | {_BUFFER}", "str")
            case "array":
                accepts, gives = self.of(of.item)
                return Annotations(f"collections.abc.Sequence[{accepts}]", f"list[{gives}]")
            case "pointer":
                return self._pointer(of)
            case "mapped":
                return self._mapped(of)
        raise no_form(of)

    def _enum(self, of: Type) -> Annotations:
        enum = self.library.enums.get(of.name)
        if enum is None:  # of a header that is not bound, and so a plain number
            return _both("bool" if of.item.kind == "bool" else "int")
        if enum not in self._declared:
            raise Unbindable(f"the enum {of} is not bound")
        self._output.enum_paths[of.name] = enum.path
        return _both(f"{self.package}.{enum.path}")

    def _class_in(self, of: Type) -> str:
        """That a value, reference or pointer is of."""
        record = self.library.record(of)
        if not record or record not in self._declared:
            raise Unbindable(f"the class in {of} is not bound")
        return f"{self.package}.{record.path}"

    def _pointer(self, of: Type) -> Annotations:
        item, pointer = of.item, f"{self.runtime}.Pointer"
        if item.kind == "function":
            accepts = self.of_callable(item).accepts
            _require_closure(item)
            return Annotations(f"{accepts} | {pointer}", "typing.Any")
        if item.kind == "record" and (record := self.library.record(of)):
            either = self.of_object_or_none(record.type).gives
            if record.implied:
                return Annotations(
                    f"{either} | {self.runtime}._typing.CData | {pointer}", "typing.Any"
                )
            return Annotations(either if record.free else f"{either} | {pointer}", either)
        if item.kind == "char":
            return Annotations("str | " * item.const + self.of_memory().accepts, "str | None")
        if item.kind in ("record", "pointer"):
            if any(each.kind in ("mapped", "array") for each in of.walk()):
                raise no_form(of)
            self._output.c_types[str(of)] = self.c_types.spell(of)
            return Annotations(f"{self.runtime}._typing.CData | {pointer} | None", "typing.Any")
        if of.is_stream:
            return Annotations(f"{self.of(item).accepts} | None", "")
        if item.kind == "mapped" and not item.const:
            raise Unbindable(f"{no_form(of)}, unless the preset lists it under `outputs`")
        if item.kind not in (*_NUMBERS, "enum") or item.size > 8:
            raise no_form(of)
        self.of(item)
        return self.of_memory()

    def _mapped(self, of: Type) -> Annotations:
        row = of.map
        assert row
        if row.holder or row.is_callable:
            if of.item.kind != ("record" if row.holder else "function"):
                raise no_form(of)
            return self.of_object_or_none(of.item) if row.holder else self.of_callable(of.item)
        for each in of.args:
            require_two_way(each)
        parts: list[tuple[str, str]] = [self.of(each) for each in of.args if each.kind != "value"]
        if row.header:
            self.use_caster(row.header)
        return Annotations(*typemaps.annotations(of, parts, self.runtime))


def no_form(of: Type) -> Unbindable:
    return Unbindable(f"{of} has no Python form")


def require_two_way(of: Type) -> None:
    """A stream can only be a parameter."""
    if any(each.map and each.map.is_stream for each in of.walk()):
        raise no_form(of)


def _both(annotation: str) -> Annotations:
    return Annotations(annotation, annotation)


def _callable(parameters: list[str], result: str) -> str:
    return f"collections.abc.Callable[[{', '.join(parameters)}], {result}] | None"


def _refers_to_value(of: Type) -> bool:
    return of.kind == "reference" and of.item.kind != "record"


def _require_closure(signature: Type) -> None:
    """cffi's closure passes only numbers and addresses."""
    for of in signature.args:
        is_number = of.kind in (*_NUMBERS, "enum") and of.name != "long double"
        if not is_number and of.kind not in ("pointer", "reference"):
            raise Unbindable(f"a function pointer cannot pass {of} by value")
    if signature.item.kind == "reference":
        raise Unbindable("a function pointer cannot return a reference")

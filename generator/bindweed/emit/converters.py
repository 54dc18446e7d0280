"""Choose the converter for each C++ type, and give it a name in `_types.py`."""

import hashlib
import keyword
from dataclasses import replace

from bindweed.emit import catalog, helpers
from bindweed.emit.c_types import CTypes
from bindweed.emit.catalog import Converter
from bindweed.emit.layout import Call
from bindweed.emit.model import Plan, Unbindable, identifier, number_name
from bindweed.ir import Enum, Library, Parameter, Record, Type

_LONGEST_NAME = 48


class Converters:
    """What a public method returns is defined. A type with no Python form raises Unbindable."""

    def __init__(self, library: Library, plan: Plan, package: str, runtime: str) -> None:
        self.library, self.c_types = library, CTypes(library)
        self._plan, self.package, self.runtime = plan, package, runtime
        self._names: dict[str, str] = {}  # by definition
        self._known: dict[Type, Converter] = {}
        self._declared: dict[Record | Enum, Converter] = {}

    def define(self, converter: Converter) -> Converter:
        """Have it in `_types.py`, once, and return it under the name that it has there."""
        name = self.add_definition(converter.name, converter.definition)
        return converter if name == converter.name else replace(converter, name=name)

    def add_definition(self, proposal: str, definition: Call) -> str:
        text = str(definition)
        if text not in self._names:
            name = identifier(proposal) or "unnamed"
            unusable = keyword.iskeyword(name) or len(name) > _LONGEST_NAME or name[0].isdigit()
            if unusable or name in self._plan.converters:
                digest = hashlib.sha256(text.encode()).hexdigest()[:6]
                name = f"{name[:_LONGEST_NAME].lstrip('0123456789')}_{digest}"
            self._names[text], self._plan.converters[name] = name, definition
        return self._names[text]

    def declare(self, declaration: Record | Enum, definition: Call) -> None:
        annotation = f"{self.package}.{declaration.path}"
        converter = Converter(declaration.path, definition, annotation, annotation)
        self._declared[declaration] = self.define(converter)

    def declared(self, declaration: Record | Enum) -> Converter:
        return self._declared[declaration]

    def of(self, of: Type) -> Converter:
        """As a result, or inside a container."""
        of = of.plain
        if of not in self._known:
            self._known[of] = self.define(self._choose(of))
        return self._known[of]

    def of_parameter(self, parameter: Parameter, counted: bool = False) -> Converter:
        """An array's length is only a maximum where another parameter may be its count."""
        of = parameter.type
        if of.kind == "reference" and of.item.kind in ("array", "function"):
            raise _no_form(of)
        if parameter.consumed:
            return self.define(catalog.given_away(self._instance(of)))
        if of.kind == "reference" and of.item.kind == "record" and not of.item.const:
            return self.define(catalog.writable(self._instance(of)))
        if of.kind == "array" and of.item.kind not in ("record", "pointer", "array"):
            return self.define(self._pointer(of.decayed, least=0 if counted else of.size))
        sized = parameter.length and not parameter.terminated
        if sized and of.points_to("char") and of.item.const:
            return self.define(catalog.sized_text(catalog.c_string(True, self.runtime)))
        return self.of(_readable(of.decayed) if parameter.readonly else of.decayed)

    def of_override(self, signature: Type) -> Converter:
        return self.define(catalog.function(self._callback_parts(signature)))

    def _choose(self, of: Type) -> Converter:
        match of.kind:
            case "void":
                return catalog.VOID
            case "bool":
                return catalog.BOOL
            case "char":
                return catalog.CHAR
            case "integer":
                return catalog.integer(number_name(of))
            case "float":
                return catalog.floating("float" if of.name == "float" else "double")
            case "enum":
                return self._enum(of)
            case "record":
                return self._instance(of)
            case "array" if not of.size:
                raise Unbindable("an array of unknown length has no Python form")
            case "array" if of.item.kind == "char":
                return catalog.char_array(of.size)
            case "array":
                return catalog.sequence(self.of(of.item), of.size)
            case "pointer":
                return self._pointer(of)
            case "std":
                return self._std(of)
        raise _no_form(of)

    def _enum(self, of: Type) -> Converter:
        enum = self.library.enums.get(of.name)
        if enum is None:  # of a header that is not bound, and so a plain number
            return catalog.BOOL if of.item.kind == "bool" else catalog.integer(number_name(of.item))
        if enum not in self._declared:
            raise Unbindable(f"the enum {of} is not bound")
        return self._declared[enum]

    def _instance(self, of: Type) -> Converter:
        """Of the class that a value, reference or pointer is of."""
        record = self.library.record(of)
        if record not in self._declared:
            raise Unbindable(f"the class in {of} is not bound")
        return self._declared[record]

    def _pointer(self, of: Type, least: int = 0) -> Converter:
        item, const = of.item, of.item.const
        if item.kind == "function":
            parts = self._callback_parts(item)
            c_type, relay = helpers.relay(self._plan, item)
            return catalog.function_pointer(parts, c_type, relay, self.runtime)
        if item.kind == "record" and (record := self.library.record(of)):
            instance = self._instance(record.type)
            if record.free:
                return catalog.nullable(instance, const)
            return catalog.instance_pointer(instance, const, self.runtime)
        if item.kind == "char" and (const or not least):
            return catalog.c_string(const, self.runtime)
        if item.kind in ("record", "pointer"):
            if any(each.kind in ("std", "array") for each in of.walk()):
                raise _no_form(of)
            return catalog.opaque(self.c_types.spell(of), self.runtime)
        if item.kind == "std" and not const:
            raise Unbindable(f"{_no_form(of)}, unless the preset lists it under `outputs`")
        if item.kind not in ("void", "bool", "char", "integer", "float", "enum") or item.size > 8:
            raise _no_form(of)
        target = self.of(item)
        if item.kind == "void":
            element = "None"
        else:
            element = target.name if item.name in self.library.enums else f'"{target.name}"'
        return catalog.address(target, element, const, least, self.runtime)

    def _std(self, of: Type) -> Converter:
        match of.name:
            case "string" | "string_view":
                return catalog.STRING
            case "vector" if of.item.name == "unsigned char":
                return catalog.BYTES
            case "vector" | "deque" | "list":
                return catalog.sequence(self.of(of.item))
            case "array":
                return catalog.sequence(self.of(of.item), int(of.args[1].name))
            case "set" | "unordered_set":
                return catalog.set_of(self.of(of.item))
            case "pair" | "tuple":
                return catalog.tuple_of([self.of(each) for each in of.args])
            case "map" | "unordered_map":
                return catalog.mapping(*map(self.of, of.args))
            case "optional":
                return catalog.optional(self.of(of.item))
            case "unique_ptr" if of.item.kind == "record":
                return catalog.given_away(self._instance(of.item))
            case "shared_ptr" if of.item.kind == "record":
                return catalog.nullable(self._instance(of.item), of.item.const)
            case "function" if of.item.kind == "function":
                parts = self._callback_parts(of.item)
                return catalog.function(parts, helpers.caller(self._plan, of.item))
        raise _no_form(of)

    def _callback_parts(self, signature: Type) -> list[Converter]:
        result, *parameters = signature.args
        if any(_refers_to_value(each) and not each.item.const for each in parameters):
            raise Unbindable("a callback cannot have outputs")
        if _refers_to_value(result):
            raise Unbindable("a callback cannot return a reference to a value")
        return [self.of(each) for each in signature.args]


def _no_form(of: Type) -> Unbindable:
    return Unbindable(f"{of} has no Python form")


def _refers_to_value(of: Type) -> bool:
    return of.kind == "reference" and of.item.kind != "record"


def _readable(of: Type) -> Type:
    """With every pointer to const, so that read-only buffers pass."""
    if of.kind == "pointer":
        return replace(of, args=(replace(of.item, const=True),))
    return replace(of, args=tuple(map(_readable, of.args)))

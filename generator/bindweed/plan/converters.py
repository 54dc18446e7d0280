"""For each C++ type, the runtime's converter and the annotations. `_types.py` is made of these."""

import hashlib
import keyword
from collections.abc import Callable
from dataclasses import dataclass, replace

from bindweed.ir import Enum, Library, Parameter, Record, Type
from bindweed.plan import helpers
from bindweed.plan.c_types import CTypes
from bindweed.plan.layout import quoted
from bindweed.plan.model import Plan, Unbindable, identifier

BUFFER = "_typeshed.ReadableBuffer"
_LONGEST_NAME = 48


@dataclass(frozen=True)
class Converter:
    name: str
    accepts: str
    gives: str

    def __str__(self) -> str:
        return f"_t.{self.name}"


class Converters:
    def __init__(self, library: Library, plan: Plan, package: str, runtime: str) -> None:
        self.library, self.c_types = library, CTypes(library)
        self._plan, self.package, self.runtime = plan, package, runtime
        self._names: dict[str, str] = {}  # by definition
        self._known: dict[Type, Converter] = {}
        self._declared: dict[Record | Enum, Converter] = {}
        self.pointer = f"{runtime}.Pointer"

    def define(self, name: str, definition: str, accepts: str, gives: str = "") -> Converter:
        if definition not in self._names:
            name = identifier(name) or "unnamed"
            if (
                name in self._plan.converters
                or keyword.iskeyword(name)
                or len(name) > _LONGEST_NAME
                or name[0].isdigit()
            ):
                digest = hashlib.sha256(definition.encode()).hexdigest()[:6]
                name = f"{name[:_LONGEST_NAME].lstrip('0123456789')}_{digest}"
            self._names[definition], self._plan.converters[name] = name, definition
        return Converter(self._names[definition], accepts, gives or accepts)

    def declare(self, declaration: Record | Enum, definition: str) -> Converter:
        annotation = f"{self.package}.{declaration.path}"
        self._declared[declaration] = self.define(declaration.path, definition, annotation)
        return self._declared[declaration]

    def declared(self, declaration: Record | Enum) -> Converter:
        return self._declared[declaration]

    def of(self, of: Type) -> Converter:
        """As a result, or inside a container."""
        of = of.plain
        if of not in self._known:
            build: Callable[[Type], Converter] = getattr(self, f"_{of.kind}", self._unsupported)
            self._known[of] = build(of)
        return self._known[of]

    def of_parameter(self, parameter: Parameter, counted: bool = False) -> Converter:
        """An array's length is only a maximum where another parameter may be its count."""
        of = parameter.type
        if of.kind == "reference" and of.item.kind in ("array", "function"):
            return self._unsupported(of)
        if parameter.consumed:
            return self._variant(self._class_of(of), "given", "GivenAway")
        if of.kind == "reference" and of.item.kind == "record" and not of.item.const:
            return self.writable(self._class_of(of))
        if of.kind == "array" and of.item.kind not in ("record", "pointer", "array"):
            return self._pointer(of.decayed, least=0 if counted else of.size)
        sized = parameter.length and not parameter.terminated
        if of.kind == "pointer" and of.item.kind == "char" and sized and of.item.const:
            return replace(
                self.define("sized_text", "_rt.CString(const=True, sized=True)", ""),
                accepts=self.of(of).accepts,
            )
        return self.of(_readable(of.decayed) if parameter.readonly else of.decayed)

    def writable(self, record: Record) -> Converter:
        instance = self.of(record.type)
        return self.define(
            f"writable_{instance.name}", f"_rt.Reference({instance.name})", instance.accepts
        )

    def tuple_of(self, items: list[Converter]) -> Converter:
        names = [each.name for each in items]
        accepts, gives = (
            ", ".join(getattr(i, side) for i in items) or "()" for side in ("accepts", "gives")
        )
        definition = f"_rt.Tuple({', '.join(names)})"
        return self.define(
            f"tuple_of_{'_'.join(names)}", definition, f"tuple[{accepts}]", f"tuple[{gives}]"
        )

    def owned_memory(self, of: Type) -> Converter:
        address = self.of(of)
        return self.define(
            f"owned_{address.name}", f"_rt.OwnedMemory({address.name})", address.gives
        )

    def callable(
        self, signature: Type, *, pointer: bool = False, callable_back: bool = False
    ) -> Converter:
        result, *parameters = signature.args
        if any(
            each.kind == "reference" and not each.item.const and each.item.kind != "record"
            for each in parameters
        ):
            raise Unbindable("a callback cannot have outputs")
        if result.kind == "reference" and result.item.kind != "record":
            raise Unbindable("a callback cannot return a reference to a value")
        parts = [self.of(each) for each in signature.args]
        names = [each.name for each in parts]
        returns = "object" if result.kind == "void" else parts[0].accepts
        annotation = _callable([each.gives for each in parts[1:]], returns)
        name = "_".join(["callback" if pointer else "function", *names])
        if pointer:
            c_type, relay = helpers.relay(self._plan, signature)
            definition = f"_rt.FunctionPointer({quoted(c_type)}, _lib.{relay}, {', '.join(names)})"
            return self.define(name, definition, f"{annotation} | {self.pointer}", "typing.Any")
        if callable_back:
            names.append(f"call=_lib.{helpers.caller(self._plan, signature)}")
        gives = _callable([each.accepts for each in parts[1:]], parts[0].gives)
        return self.define(name, f"_rt.Function({', '.join(names)})", annotation, gives)

    # One method for each kind of type

    def _unsupported(self, of: Type) -> Converter:
        raise Unbindable(f"{of} has no Python form")

    def _void(self, of: Type) -> Converter:
        return self.define("void", "_rt.Void()", "None")

    def _bool(self, of: Type) -> Converter:
        return self.define("bool", "_rt.Bool()", "bool")

    def _char(self, of: Type) -> Converter:
        return self.define("char", "_rt.Char()", "str")

    def _integer(self, of: Type) -> Converter:
        name = number_name(of)
        return self.define(name, f'_rt.Integer("{name}")', "int")

    def _float(self, of: Type) -> Converter:
        name = "float" if of.name == "float" else "double"
        return self.define(name, f'_rt.Float("{name}")', "float")

    def _enum(self, of: Type) -> Converter:
        enum = self.library.enums.get(of.name)
        if enum is None:  # of a header that is not bound, and so a plain number
            return self.of(of.item) if of.item.kind != "char" else self._integer(of.item)
        if enum not in self._declared:
            raise Unbindable(f"the enum {of} is not bound")
        return self._declared[enum]

    def _class_of(self, of: Type) -> Record:
        record = self.library.record(of)
        if record not in self._declared:
            raise Unbindable(f"the class in {of} is not bound")
        return record

    def _record(self, of: Type) -> Converter:
        return self._declared[self._class_of(of)]

    def _variant(
        self, record: Record, prefix: str, kind: str, const: bool = False, more: str = ""
    ) -> Converter:
        instance = self.of(record.type)
        name = f"{'const_' * const}{prefix}_{instance.name}"
        definition = f"_rt.{kind}({instance.name}{', const=True' * const})"
        gives = f"{instance.gives} | None"
        return self.define(name, definition, gives + more, gives)

    def _array(self, of: Type) -> Converter:
        if of.item.kind == "char" and of.size:
            return self.define(f"char_{of.size}", f"_rt.Text({of.size})", f"str | {BUFFER}", "str")
        if not of.size:
            raise Unbindable("an array of unknown length has no Python form")
        return self._sequence(of.item, of.size)

    def _sequence(self, of: Type, size: int | None = None) -> Converter:
        item = self.of(of)
        name = f"list_of_{item.name}" if size is None else f"array_of_{size}_{item.name}"
        definition = f"_rt.Sequence({item.name}{'' if size is None else f', {size}'})"
        return self.define(
            name, definition, f"collections.abc.Sequence[{item.accepts}]", f"list[{item.gives}]"
        )

    def _pointer(self, of: Type, least: int = 0) -> Converter:
        item, const = of.item, of.item.const
        prefix, flags = "const_" * const, ", const=True" * const + f", least={least}" * bool(least)
        buffer = f"{BUFFER} | {self.pointer} | None"
        record = self.library.record(of) if item.kind == "record" else None
        if item.kind == "function":
            return self.callable(item, pointer=True)
        if record and record.free:
            return self._variant(record, "optional", "Nullable", const)
        if record:
            return self._variant(
                record, "pointer_to", "InstancePointer", const, f" | {self.pointer}"
            )
        if item.kind == "char" and (const or not least):
            definition = f"_rt.CString({'const=True' * const})"
            return self.define(
                f"{prefix}c_string", definition, "str | " * const + buffer, "str | None"
            )
        if item.kind in ("record", "pointer"):
            if any(each.kind in ("std", "array") for each in of.walk()):
                return self._unsupported(of)
            c_type = self.c_types.spell(of)
            name = c_type.replace("*", "pointer").removeprefix("struct ")
            accepts = f"{self.runtime}._typing.CData | {self.pointer} | None"
            return self.define(name, f"_rt.Opaque({quoted(c_type)})", accepts, "typing.Any")
        if item.kind not in ("void", "bool", "char", "integer", "float", "enum") or item.size > 8:
            hint = ", unless the preset lists it under `outputs`" * (
                item.kind == "std" and not const
            )
            raise Unbindable(f"{of} has no Python form{hint}")
        target = self.of(item).name
        is_bound_enum = item.name in self.library.enums
        argument = "None" if item.kind == "void" else target if is_bound_enum else f'"{target}"'
        definition = f"_rt.Address({argument}{flags})"
        return self.define(
            f"{prefix}pointer_to_{target}", definition, buffer, f"{self.pointer} | None"
        )

    def _std(self, of: Type) -> Converter:
        first = of.args[0] if of.args else of
        match of.name:
            case "string" | "string_view":
                return self.define("string", "_rt.Text()", f"str | {BUFFER}", "str")
            case "vector" if first.name == "unsigned char":
                return self.define(
                    "bytes", "_rt.Bytes()", f"{BUFFER} | collections.abc.Sequence[int]", "bytes"
                )
            case "vector" | "deque" | "list":
                return self._sequence(first)
            case "array":
                return self._sequence(first, int(of.args[1].name))
            case "set" | "unordered_set":
                item = self.of(first)
                accepts = f"collections.abc.Collection[{item.accepts}]"
                return self.define(
                    f"set_of_{item.name}", f"_rt.Set({item.name})", accepts, f"set[{item.gives}]"
                )
            case "pair" | "tuple":
                return self.tuple_of([self.of(each) for each in of.args])
            case "map" | "unordered_map":
                key, item = map(self.of, of.args)
                return self.define(
                    f"dict_of_{key.name}_to_{item.name}",
                    f"_rt.Mapping({key.name}, {item.name})",
                    f"collections.abc.Mapping[{key.accepts}, {item.accepts}]",
                    f"dict[{key.gives}, {item.gives}]",
                )
            case "optional":
                item = self.of(first)
                accepts, gives = (
                    f"{each.removesuffix(' | None')} | None" for each in (item.accepts, item.gives)
                )
                return self.define(
                    f"maybe_{item.name}", f"_rt.Optional({item.name})", accepts, gives
                )
            case "unique_ptr" if first.kind == "record":
                return self._variant(self._class_of(first), "given", "GivenAway")
            case "shared_ptr" if first.kind == "record":
                return self._variant(self._class_of(first), "optional", "Nullable", first.const)
            case "function" if first.kind == "function":
                return self.callable(first, callable_back=True)
        return self._unsupported(of)


def _callable(parameters: list[str], result: str) -> str:
    return f"collections.abc.Callable[[{', '.join(parameters)}], {result}] | None"


def number_name(of: Type) -> str:
    if of.kind != "integer":
        return "int8" if of.kind == "char" else of.name
    return f"{'u' * of.name.startswith(('unsigned', 'char'))}int{8 * of.size}"


def _readable(of: Type) -> Type:
    """With every pointer to const, so that read-only buffers pass."""
    if of.kind == "pointer":
        return replace(of, args=(replace(of.item, const=True),))
    return replace(of, args=tuple(map(_readable, of.args)))

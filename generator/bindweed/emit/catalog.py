"""The runtime's converters: how `_types.py` writes each, and what it accepts and gives."""

from dataclasses import dataclass

from bindweed.emit.layout import Call, quoted

_BUFFER = "_typeshed.ReadableBuffer"


@dataclass(frozen=True)
class Converter:
    name: str  # in `_types.py`; a proposal, until `Converters.define` has seen it
    definition: Call
    accepts: str  # this and the next are annotations
    gives: str

    def __str__(self) -> str:
        return f"_t.{self.name}"


def _runtime(name: str, *arguments: str) -> Call:
    return Call(f"_rt.{name}", arguments)


# Values

VOID = Converter("void", _runtime("Void"), "None", "None")
BOOL = Converter("bool", _runtime("Bool"), "bool", "bool")
CHAR = Converter("char", _runtime("Char"), "str", "str")
STRING = Converter("string", _runtime("Text"), f"str | {_BUFFER}", "str")
BYTES = Converter("bytes", _runtime("Bytes"), f"{_BUFFER} | collections.abc.Sequence[int]", "bytes")


def integer(name: str) -> Converter:
    return Converter(name, _runtime("Integer", quoted(name)), "int", "int")


def floating(name: str) -> Converter:
    return Converter(name, _runtime("Float", quoted(name)), "float", "float")


def char_array(size: int) -> Converter:
    return Converter(f"char_{size}", _runtime("Text", str(size)), STRING.accepts, "str")


# Containers


def sequence(item: Converter, size: int | None = None) -> Converter:
    accepts, gives = f"collections.abc.Sequence[{item.accepts}]", f"list[{item.gives}]"
    if size is None:
        return Converter(f"list_of_{item.name}", _runtime("Sequence", item.name), accepts, gives)
    definition = _runtime("Sequence", item.name, str(size))
    return Converter(f"array_of_{size}_{item.name}", definition, accepts, gives)


def set_of(item: Converter) -> Converter:
    accepts, gives = f"collections.abc.Collection[{item.accepts}]", f"set[{item.gives}]"
    return Converter(f"set_of_{item.name}", _runtime("Set", item.name), accepts, gives)


def tuple_of(items: list[Converter]) -> Converter:
    names = [each.name for each in items]
    return Converter(
        f"tuple_of_{'_'.join(names)}",
        _runtime("Tuple", *names),
        f"tuple[{', '.join(each.accepts for each in items) or '()'}]",
        f"tuple[{', '.join(each.gives for each in items) or '()'}]",
    )


def mapping(key: Converter, item: Converter) -> Converter:
    return Converter(
        f"dict_of_{key.name}_to_{item.name}",
        _runtime("Mapping", key.name, item.name),
        f"collections.abc.Mapping[{key.accepts}, {item.accepts}]",
        f"dict[{key.gives}, {item.gives}]",
    )


def optional(item: Converter) -> Converter:
    definition = _runtime("Optional", item.name)
    return Converter(f"maybe_{item.name}", definition, _or_none(item.accepts), _or_none(item.gives))


def _or_none(annotation: str) -> str:
    return f"{annotation.removesuffix(' | None')} | None"


# Objects of a bound class, whose own converter is `instance`


def writable(instance: Converter) -> Converter:
    definition = _runtime("Reference", instance.name)
    return Converter(f"writable_{instance.name}", definition, instance.accepts, instance.gives)


def given_away(instance: Converter) -> Converter:
    either = _or_none(instance.gives)
    definition = _runtime("GivenAway", instance.name)
    return Converter(f"given_{instance.name}", definition, either, either)


def nullable(instance: Converter, const: bool) -> Converter:
    prefix, flags = _constness(const)
    definition = _runtime("Nullable", instance.name, *flags)
    either = _or_none(instance.gives)
    return Converter(f"{prefix}optional_{instance.name}", definition, either, either)


def instance_pointer(instance: Converter, const: bool, runtime: str) -> Converter:
    prefix, flags = _constness(const)
    definition = _runtime("InstancePointer", instance.name, *flags)
    gives = _or_none(instance.gives)
    accepts = f"{gives} | {runtime}.Pointer"
    return Converter(f"{prefix}pointer_to_{instance.name}", definition, accepts, gives)


def _constness(const: bool) -> tuple[str, list[str]]:
    """What it adds to a converter's name, and to its arguments."""
    return ("const_", ["const=True"]) if const else ("", [])


# Other pointers


def c_string(const: bool, runtime: str) -> Converter:
    if not const:
        return Converter("c_string", _runtime("CString"), _memory(runtime), "str | None")
    accepts = f"str | {_memory(runtime)}"
    return Converter("const_c_string", _runtime("CString", "const=True"), accepts, "str | None")


def sized_text(text: Converter) -> Converter:
    definition = _runtime("CString", "const=True", "sized=True")
    return Converter("sized_text", definition, text.accepts, text.gives)


def address(item: Converter, element: str, const: bool, least: int, runtime: str) -> Converter:
    """`element` names the item's type to the runtime, and `least` is the fewest items to take."""
    prefix, flags = _constness(const)
    if least:
        flags.append(f"least={least}")
    name, definition = f"{prefix}pointer_to_{item.name}", _runtime("Address", element, *flags)
    return Converter(name, definition, _memory(runtime), f"{runtime}.Pointer | None")


def owned_memory(pointer: Converter) -> Converter:
    definition = _runtime("OwnedMemory", pointer.name)
    return Converter(f"owned_{pointer.name}", definition, pointer.gives, pointer.gives)


def opaque(c_type: str, runtime: str) -> Converter:
    name = c_type.replace("*", "pointer").removeprefix("struct ")
    accepts = f"{runtime}._typing.CData | {runtime}.Pointer | None"
    return Converter(name, _runtime("Opaque", quoted(c_type)), accepts, "typing.Any")


def _memory(runtime: str) -> str:
    return f"{_BUFFER} | {runtime}.Pointer | None"


# Callables, whose `parts` are the result and then the parameters


def function(parts: list[Converter], caller: str | None = None) -> Converter:
    """With a `caller` in the shim, Python can call one that C++ gives it."""
    names = [each.name for each in parts]
    arguments = [*names, f"call=_lib.{caller}"] if caller else names
    return Converter(
        f"function_{'_'.join(names)}",
        _runtime("Function", *arguments),
        _callback(parts),
        _callable([each.accepts for each in parts[1:]], parts[0].gives),
    )


def function_pointer(parts: list[Converter], c_type: str, relay: str, runtime: str) -> Converter:
    names = [each.name for each in parts]
    return Converter(
        f"callback_{'_'.join(names)}",
        _runtime("FunctionPointer", quoted(c_type), f"_lib.{relay}", *names),
        f"{_callback(parts)} | {runtime}.Pointer",
        "typing.Any",
    )


def _callback(parts: list[Converter]) -> str:
    result, *parameters = parts
    returns = "object" if result.definition == VOID.definition else result.accepts
    return _callable([each.gives for each in parameters], returns)


def _callable(parameters: list[str], result: str) -> str:
    return f"collections.abc.Callable[[{', '.join(parameters)}], {result}] | None"

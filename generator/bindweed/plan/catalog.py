"""The runtime's converters: how `_types.py` writes each, and what it accepts and gives."""

from dataclasses import dataclass

from bindweed.plan.layout import quoted

_BUFFER = "_typeshed.ReadableBuffer"


@dataclass(frozen=True)
class Converter:
    name: str  # in `_types.py`; a proposal, until `Converters.define` has seen it
    definition: str
    accepts: str  # this and the next are annotations
    gives: str

    def __str__(self) -> str:
        return f"_t.{self.name}"


# Values

VOID = Converter("void", "_rt.Void()", "None", "None")
BOOL = Converter("bool", "_rt.Bool()", "bool", "bool")
CHAR = Converter("char", "_rt.Char()", "str", "str")
STRING = Converter("string", "_rt.Text()", f"str | {_BUFFER}", "str")
BYTES = Converter("bytes", "_rt.Bytes()", f"{_BUFFER} | collections.abc.Sequence[int]", "bytes")


def integer(name: str) -> Converter:
    return Converter(name, f'_rt.Integer("{name}")', "int", "int")


def floating(name: str) -> Converter:
    return Converter(name, f'_rt.Float("{name}")', "float", "float")


def char_array(size: int) -> Converter:
    return Converter(f"char_{size}", f"_rt.Text({size})", STRING.accepts, "str")


# Containers


def sequence(item: Converter, size: int | None = None) -> Converter:
    accepts, gives = f"collections.abc.Sequence[{item.accepts}]", f"list[{item.gives}]"
    if size is None:
        return Converter(f"list_of_{item.name}", f"_rt.Sequence({item.name})", accepts, gives)
    definition = f"_rt.Sequence({item.name}, {size})"
    return Converter(f"array_of_{size}_{item.name}", definition, accepts, gives)


def set_of(item: Converter) -> Converter:
    accepts, gives = f"collections.abc.Collection[{item.accepts}]", f"set[{item.gives}]"
    return Converter(f"set_of_{item.name}", f"_rt.Set({item.name})", accepts, gives)


def tuple_of(items: list[Converter]) -> Converter:
    names = [each.name for each in items]
    return Converter(
        f"tuple_of_{'_'.join(names)}",
        f"_rt.Tuple({', '.join(names)})",
        f"tuple[{', '.join(each.accepts for each in items) or '()'}]",
        f"tuple[{', '.join(each.gives for each in items) or '()'}]",
    )


def mapping(key: Converter, item: Converter) -> Converter:
    return Converter(
        f"dict_of_{key.name}_to_{item.name}",
        f"_rt.Mapping({key.name}, {item.name})",
        f"collections.abc.Mapping[{key.accepts}, {item.accepts}]",
        f"dict[{key.gives}, {item.gives}]",
    )


def optional(item: Converter) -> Converter:
    definition = f"_rt.Optional({item.name})"
    return Converter(f"maybe_{item.name}", definition, _or_none(item.accepts), _or_none(item.gives))


def _or_none(annotation: str) -> str:
    return f"{annotation.removesuffix(' | None')} | None"


# Objects of a bound class, whose own converter is `instance`


def writable(instance: Converter) -> Converter:
    definition = f"_rt.Reference({instance.name})"
    return Converter(f"writable_{instance.name}", definition, instance.accepts, instance.gives)


def given_away(instance: Converter) -> Converter:
    either = _or_none(instance.gives)
    return Converter(f"given_{instance.name}", f"_rt.GivenAway({instance.name})", either, either)


def nullable(instance: Converter, const: bool) -> Converter:
    prefix, flag = _constness(const)
    definition, either = f"_rt.Nullable({instance.name}{flag})", _or_none(instance.gives)
    return Converter(f"{prefix}optional_{instance.name}", definition, either, either)


def instance_pointer(instance: Converter, const: bool, runtime: str) -> Converter:
    prefix, flag = _constness(const)
    definition, gives = f"_rt.InstancePointer({instance.name}{flag})", _or_none(instance.gives)
    accepts = f"{gives} | {runtime}.Pointer"
    return Converter(f"{prefix}pointer_to_{instance.name}", definition, accepts, gives)


def _constness(const: bool) -> tuple[str, str]:
    """What it adds to a converter's name, and to its arguments."""
    return ("const_", ", const=True") if const else ("", "")


# Other pointers


def c_string(const: bool, runtime: str) -> Converter:
    if not const:
        return Converter("c_string", "_rt.CString()", _memory(runtime), "str | None")
    accepts = f"str | {_memory(runtime)}"
    return Converter("const_c_string", "_rt.CString(const=True)", accepts, "str | None")


def sized_text(text: Converter) -> Converter:
    return Converter("sized_text", "_rt.CString(const=True, sized=True)", text.accepts, text.gives)


def address(item: Converter, element: str, const: bool, least: int, runtime: str) -> Converter:
    """`element` names the item's type to the runtime, and `least` is the fewest items to take."""
    prefix, flags = _constness(const)
    if least:
        flags += f", least={least}"
    name, definition = f"{prefix}pointer_to_{item.name}", f"_rt.Address({element}{flags})"
    return Converter(name, definition, _memory(runtime), f"{runtime}.Pointer | None")


def owned_memory(pointer: Converter) -> Converter:
    definition = f"_rt.OwnedMemory({pointer.name})"
    return Converter(f"owned_{pointer.name}", definition, pointer.gives, pointer.gives)


def opaque(c_type: str, runtime: str) -> Converter:
    name = c_type.replace("*", "pointer").removeprefix("struct ")
    accepts = f"{runtime}._typing.CData | {runtime}.Pointer | None"
    return Converter(name, f"_rt.Opaque({quoted(c_type)})", accepts, "typing.Any")


def _memory(runtime: str) -> str:
    return f"{_BUFFER} | {runtime}.Pointer | None"


# Callables, whose `parts` are the result and then the parameters


def function(parts: list[Converter], caller: str | None = None) -> Converter:
    """With a `caller` in the shim, Python can call one that C++ gives it."""
    names = [each.name for each in parts]
    arguments = [*names, f"call=_lib.{caller}"] if caller else names
    return Converter(
        f"function_{'_'.join(names)}",
        f"_rt.Function({', '.join(arguments)})",
        _callback(parts),
        _callable([each.accepts for each in parts[1:]], parts[0].gives),
    )


def function_pointer(parts: list[Converter], c_type: str, relay: str, runtime: str) -> Converter:
    names = [each.name for each in parts]
    return Converter(
        f"callback_{'_'.join(names)}",
        f"_rt.FunctionPointer({quoted(c_type)}, _lib.{relay}, {', '.join(names)})",
        f"{_callback(parts)} | {runtime}.Pointer",
        "typing.Any",
    )


def _callback(parts: list[Converter]) -> str:
    result, *parameters = parts
    returns = "object" if result.definition == VOID.definition else result.accepts
    return _callable([each.gives for each in parameters], returns)


def _callable(parameters: list[str], result: str) -> str:
    return f"collections.abc.Callable[[{', '.join(parameters)}], {result}] | None"

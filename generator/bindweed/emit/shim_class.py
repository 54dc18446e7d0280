"""What the shim and `_types.py` must know of a class: its bases, layout and virtual methods."""

from collections.abc import Callable

from bindweed.emit import helpers
from bindweed.emit.converters import Converters
from bindweed.emit.layout import Call, python_tuple, quoted
from bindweed.emit.model import Override, Plan, ShimClass, Unbindable, symbol_for
from bindweed.ir import Function, Record, Type
from bindweed.passes.naming import allowed


def _alias(record: Record) -> str:
    """Inside bindweed's templates, its own names would hide the library's."""
    return symbol_for(record.path, "class")


def describe(plan: Plan, record: Record) -> ShimClass:
    members = []
    if "polymorphic" in record.traits:
        members.append("static constexpr bool polymorphic = true;")
    elif "copy" in record.traits and "destroy" in record.traits and not record.holds_pointers:
        members.append("static constexpr bool copy_for_callbacks = true;")
    if record.free:
        members.append(f"static void free({_alias(record)} *object) {{ ::{record.free}(object); }}")
    if record.handle:
        empty_too = "true" if record.methods_named("get")[0].parameters else ""
        members.append("static constexpr bool handle = true;")
        head = f"static auto identify(const {_alias(record)} &self)"
        members.append(f"{head} {{ return self.get({empty_too}); }}")
    ancestors = [_alias(each) for each in record.ancestors]
    plan.classes.append(ShimClass(_alias(record), record.spelling, record.path, ancestors, members))
    return plan.classes[-1]


def converter_definition(plan: Plan, record: Record) -> Call:
    arguments: list[Call | str] = [quoted(record.path), str(record.size)]

    def offer(key: str, make: Callable[[Plan, Record], str]) -> None:
        try:
            arguments.append(f"{key}=_lib.{make(plan, record)}")
        except Unbindable:
            return  # the converter says so if it is ever needed

    offer("type_of", helpers.type_of)
    traits = frozenset() if record.free else record.traits
    if {"default", "destroy"} <= traits and "zeroed" not in traits:
        offer("place", helpers.place)
    arguments += [
        f"{trait}=True" for trait in ("plain", "zeroed", "polymorphic") if trait in traits
    ]
    fields = [each for each in record.fields if each.bound]
    offsets = [
        f"{quoted(each.python)}: {each.bit_offset // 8}"
        for each in fields
        if each.bit_offset is not None and not each.bit_width
    ]
    numbers = [
        quoted(f.python) for f in fields if f.type.kind in ("bool", "integer", "float", "enum")
    ]
    if offsets:
        arguments.append(Call("offsets=", offsets, ("{", "}")))
    if numbers and "zeroed" in traits:
        arguments.append(python_tuple(numbers, "shown="))
    return Call("_rt.Instance", arguments)


def add_trampoline(plan: Plan, converters: Converters, record: Record, shim: ShimClass) -> str:
    """Define the C++ subclass that calls Python. Returns its entry in `_types.py`, if it can."""
    name = symbol_for(record.path, "overrides")
    if name in plan.dropped:
        return ""
    entries: list[Call] = []
    for method in record.overridable:
        signature = Type(
            "function", args=(method.result, *(p.type.decayed for p in method.parameters))
        )
        try:
            converter = converters.of_override(signature)
        except Unbindable:
            if method.pure:
                shim.overrides.clear()
                return ""
            continue
        shim.overrides.append(_override(method, signature, len(entries)))
        python = quoted(method.python or allowed(method.name))
        entries.append(Call("", [python, converter.name, str(method.pure)]))
    if not entries:
        return ""
    shim.trampoline = name
    definition = Call("_rt.Overrides", [converters.declared(record).name, *entries])
    return converters.add_definition(f"overrides_of_{record.path}", definition)


def _override(method: Function, signature: Type, index: int) -> Override:
    names = [f"argument{number}" for number in range(1, len(signature.args))]
    declared = ", ".join(f"{of} {name}" for of, name in zip(signature.args[1:], names, strict=True))
    qualifiers = (" const" if method.const else "") + (" noexcept" if method.noexcept else "")
    python = f"bindweed::Python<{str(not method.noexcept).lower()}, {signature}>::call"
    body = [
        f"void *method = python_method({index});",
        f"{'' if method.pure else 'if (method) '}return {Call(python, ['method', *names])};",
    ]
    if not method.pure:
        assert method.parent
        forwarded = ", ".join(f"std::forward<decltype({name})>({name})" for name in names)
        body.append(f"return {_alias(method.parent)}::{method.spelling}({forwarded});")
    return Override(f"{method.result} {method.spelling}({declared}){qualifiers} override", body)

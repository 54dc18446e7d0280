"""Shim functions that serve a type, rather than one declaration."""

from bindweed.emit.model import Plan, ShimFunction, Unbindable, number_name, symbol_for
from bindweed.ir import Record, Type


def _closure_type(of: Type) -> str:
    """A type that the calling convention passes in the same way."""
    if of.kind in ("pointer", "reference"):
        return "uintptr_t"
    if of.kind == "enum":
        return _closure_type(of.item)
    if of.kind in ("bool", "char"):
        return "uint8_t"
    if of.kind == "integer":
        return f"{number_name(of)}_t"
    if of.name in ("void", "float", "double"):
        return of.name
    raise Unbindable(f"a function pointer cannot pass {of} by value")


def relay(plan: Plan, signature: Type) -> tuple[str, str]:
    """The C type of a cffi closure for a function pointer, and the function that it calls."""
    result, *parameters = (_closure_type(each) for each in signature.args)
    if signature.item.kind == "reference":
        raise Unbindable("a function pointer cannot return a reference")
    body = [
        "try {",
        f"    return bindweed::Relay<{signature}>::call(target_word, raw_word);",
        "} catch (...) {",
        "    return bindweed::fail();",
        "}",
    ]
    symbol = symbol_for("relay", str(signature))
    plan.add(ShimFunction(symbol, ["target_word", "raw_word"], body, guarded=False))
    return f"{result}({', '.join(parameters)})", symbol


def caller(plan: Plan, signature: Type) -> str:
    """Calls a std::function that C++ returned."""
    words = [f"argument{number}_word" for number in range(1, len(signature.args))]
    arguments = [
        f"bindweed::get<{of.item}>({word})"
        if of.kind == "reference" and of.item.kind == "record"
        else f"bindweed::take<{of.plain}>({word})"
        for of, word in zip(signature.args[1:], words, strict=True)
    ]
    function = f"*static_cast<std::function<{signature}> *>(bindweed::box_of(self_word)->object)"
    call = f"function_({', '.join(arguments)})"
    body = [f"auto &function_ = {function};"]
    if signature.item.kind == "void":
        body += [f"{call};", "return call_.result();"]
    else:
        body += [f"return call_.result(bindweed::give({call}));"]
    return plan.add(ShimFunction(symbol_for("call", str(signature)), ["self_word", *words], body))


def type_of(plan: Plan, record: Record) -> str:
    body = [f"return bindweed::enrolled<{record.spelling}>();"]
    return plan.add(ShimFunction(symbol_for(record.path, "type"), [], body, guarded=False))


def place(plan: Plan, record: Record) -> str:
    body = [
        f"bindweed::place<{record.spelling}>(address_word, construct_word);",
        "return call_.result();",
    ]
    symbol = symbol_for(record.path, "place")
    return plan.add(ShimFunction(symbol, ["address_word", "construct_word"], body))

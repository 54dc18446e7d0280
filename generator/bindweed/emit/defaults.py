"""A default that is a plain literal stands in the Python signature. C++ evaluates the others."""

import re

from bindweed.ir import Function, Parameter

_LITERALS = {
    "bool": re.compile("true|false"),
    "integer": re.compile(r"(0|-?[1-9]\d{0,8})[UL]*"),
    "float": re.compile(r"(-?\d+(?:\.\d*)?)[FL]?"),
}


def python_default(parameter: Parameter) -> str | None:
    of, text = parameter.type.plain, parameter.default or ""
    if parameter.output:
        return None
    if of.kind == "pointer" and text in ("nullptr", "0"):
        return "None"
    found = of.kind in _LITERALS and _LITERALS[of.kind].fullmatch(text)
    if not found:
        return None
    if of.kind == "integer":
        bits = 8 * of.size if of.is_unsigned else 8 * of.size - 1
        lowest = 0 if of.is_unsigned or "U" in text else -(1 << bits)
        return found[1] if lowest <= int(found[1]) < 1 << bits else None
    if of.kind == "float":  # 0.1F is another number than 0.1 when the parameter is a double
        return repr(float(found[1])) if of.name == "float" or "F" not in text else None
    return text.title()


def left_to_cpp(function: Function) -> list[Parameter]:
    return [p for p in function.inputs if p.default is not None and python_default(p) is None]

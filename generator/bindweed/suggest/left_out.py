"""The rule that would bind a declaration which is left out."""

import re

from bindweed.ir import Declaration, Function, Library, Template
from bindweed.suggest.model import Value
from bindweed.suggest.rules import one_overload, toml

_OPERATORS = {"++": "increment", "--": "decrement", "*": "value", "->": "pointer", "=": "assign"}


def rule_that_binds(library: Library, declaration: Declaration) -> str:
    """As TOML, or "" if no rule would. `T` stands for a type that only the user can choose."""
    keys: dict[str, Value] = {}
    if isinstance(declaration, Template) and "the preset skips" not in declaration.skipped:
        keys = _for_template(declaration)
    elif isinstance(declaration, Function):
        keys = _for_function(library, declaration)
    if "cannot spell" in declaration.skipped:
        keys = {"rename": re.sub(r"\W", "_", declaration.name, flags=re.ASCII)}
    return toml({"match": declaration.qualified} | keys) if keys else ""


def _for_template(template: Template) -> dict[str, Value]:
    if template.is_macro:
        names = template.text.partition("(")[2].partition(")")[0].replace(",", " ").split()
        return {"signature": f"T({', '.join('T' * len(names))})"}
    is_bindable = re.search(r"\b(class|struct|union) \w+ ?(final)? ?(:|$)|\)", template.text)
    return {"instances": ["T"]} if is_bindable and " using " not in template.text else {}


def _for_function(library: Library, function: Function) -> dict[str, Value]:
    reason, parameters = function.skipped, function.parameters
    if "it is variadic" in reason:
        types = [*(str(each.type) for each in parameters), "T"]
        return {"signature": f"{function.result}({', '.join(types)})"}
    if "under `outputs`" in reason:
        pointers = [each for each in parameters if each.type.points_to("mapped")]
        return {"outputs": [each.name for each in pointers if not each.type.item.const]}
    if "constructor with outputs" in reason:
        return {"inputs": [each.name for each in function.outputs]}
    if "another overload" in reason and function.kind != "constructor":
        overloads = [f for f in library.all_functions() if f.qualified == function.qualified]
        return one_overload(function, overloads) | {"rename": f"{function.python}_2"}
    symbol = function.name.removeprefix("operator")
    is_copy = symbol == "=" and library.record(parameters[0].type) is not None
    if reason.startswith("Python") and function.parent and symbol in _OPERATORS and not is_copy:
        return {"rename": _OPERATORS[symbol]}
    if "is not bound" in reason:
        for of in (function.result, *(each.type for each in parameters)):
            for part in of.walk():
                if instance := _instance_in(library, part.name) if part.kind == "record" else None:
                    return instance
    return {}


def _instance_in(library: Library, spelling: str) -> dict[str, Value]:
    """The rule for a template's instance that is not bound."""
    record = library.records.get(spelling)
    found = re.fullmatch(r"([\w:]+)<(.*)>", spelling)
    if not found or (record and (record.bound or record.skipped)):
        return {}
    return {"match": found[1], "instances": [found[2]]}

"""The functions that read and assign a field or variable."""

from dataclasses import replace

from bindweed.ir import (
    MODULE,
    RESULT,
    SELF,
    VOID,
    Function,
    How,
    Library,
    Lifetime,
    Parameter,
    Variable,
)
from bindweed.passes.lifetimes import points_elsewhere


def _accessor(variable: Variable, operator: str) -> Function:
    return Function(
        kind="method" if variable.kind == "field" else "function",
        name=variable.name,
        qualified=variable.qualified,
        spelling=variable.spelling,
        parent=variable.parent,
        python=variable.python,
        module=variable.module,
        variable=variable,
        operator=operator,
        parameters=[],
        result=VOID,
    )


def _target(variable: Variable) -> str:
    return f"{{0}}.{variable.spelling}" if variable.kind == "field" else variable.spelling


def _is_locked(variable: Variable) -> bool:
    return variable.kind == "field" and bool(variable.parent and variable.parent.locked)


def _is_unsized(variable: Variable) -> bool:
    return variable.type.kind == "array" and not variable.type.size


def lends_objects(function: Function) -> bool:
    """Whether it reads a `live` field that has objects in containers."""
    of = function.result
    is_live = function.variable and function.variable.live and function.kind == "method"
    has_objects = of.kind == "mapped" and any(each.kind == "record" for each in of.walk())
    return bool(is_live and has_objects and not of.callback and not of.const)


def getter(variable: Variable) -> Function:
    function = _accessor(variable, _target(variable))
    function.keeps_gil = not _is_locked(variable)
    function.result, function.const = variable.type, variable.kind == "field"
    refers = any(each.kind in ("record", "pointer") for each in variable.type.walk())
    is_text = variable.type.points_to("char") and not variable.length
    function.result_length = variable.length
    if variable.kind == "field" and (
        variable.length or _is_unsized(variable) or (refers and not is_text)
    ):
        function.lifetimes.append(Lifetime("keeps", RESULT, SELF))
    return function


def setter(library: Library, variable: Variable) -> Function | None:
    """None if it cannot be assigned."""
    if variable.kind == "macro" or _is_unsized(variable):
        return None
    if variable.kind == "field" and variable.parent and variable.parent.free:
        return None  # the library would free what Python had put there
    of = variable.type
    element = next(each for each in of.walk() if each.kind != "array")
    record = library.record(element) if element.kind == "record" else None
    if element.const or of.kind == "reference" or (record and "assign" not in record.traits):
        return None
    target = _target(variable)
    function = _accessor(variable, f"{target} = {{1}}")
    value = Parameter("value", replace(of, const=False), python="value", terms=variable.terms)
    function.parameters.append(value)
    # Assigning any other type runs code of the library's, which may block.
    is_quick = all(
        each.map.is_text or each.map.is_container if each.map else each.kind != "record"
        for each in of.walk()
    )
    is_quick |= of.kind == "pointer" or bool(record and "plain" in record.traits)
    function.keeps_gil = is_quick and not _is_locked(variable) and not (record and record.locked)
    if of.kind == "array":
        function.operator = f"{{1}}.assign_to(std::addressof({target}))"
    elif variable.bit_width:
        function.operator = f"{target} = bindweed::fitting({{1}}, {variable.bit_width})"
    elif of.kind == "integer":  # or an unnamed enum
        function.operator = f"{target} = static_cast<decltype({target})>({{1}})"
    if points_elsewhere(library, of):
        is_field = variable.kind == "field"
        how: How = "holds" if is_field else "keeps"
        if element.kind == "record":
            how = "copies"
        keeper = SELF if is_field else MODULE
        function.lifetimes.append(Lifetime(how, keeper, "value", slot=variable.python))
    return function

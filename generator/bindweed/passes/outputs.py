"""Which pointers and references are outputs, and which stand for a value, where no rule says."""

from bindweed.ir import VOID, Function, Library, Parameter, Type

BY_VALUE = "is no pointer or reference"


def infer(library: Library) -> None:
    for function in library.all_functions():
        for parameter in function.parameters:
            _infer(function, parameter)
        if function.result.is_stream and any(each.type.is_stream for each in function.parameters):
            function.result = VOID  # it returns its stream, for chaining
        if function.outputs and function.kind == "constructor":
            function.skipped = "it is a constructor with outputs"


def _points_to_value(of: Type) -> bool:
    row = of.item.map if of.kind == "pointer" else None
    return bool(row and (row.is_text or row.is_container or row.is_bytes or row.is_mapping))


def _infer(function: Function, parameter: Parameter) -> None:
    of = parameter.type
    if of.is_stream or function.braced:
        parameter.output = False
    if parameter.output is None and of.kind == "reference" and not of.item.const:
        parameter.output = of.item.kind not in ("record", "function", "array")
    if parameter.output and of.kind not in ("reference", "pointer"):
        function.skipped = function.skipped or f"its output {parameter.name} {BY_VALUE}"
        parameter.output = parameter.by_value = False
    if _points_to_value(of) and not parameter.output:
        if parameter.output is None and not of.item.const:
            if parameter.default:  # null often selects other behaviour
                parameter.left_out = True
                return
            parameter.output = True
        parameter.by_value = not (of.item.const and parameter.length)
    if parameter.by_value and parameter.output:
        may_start_empty = _points_to_value(of) and parameter is function.parameters[-1]
        parameter.default = "{}" if may_start_empty or parameter.default else None

"""A non-const reference to anything but a class is an output, unless a rule says otherwise."""

from bindweed.ir import Library


def infer(library: Library) -> None:
    for function in library.all_functions():
        for parameter in function.parameters:
            of = parameter.type
            if parameter.output is None and of.kind == "reference" and not of.item.const:
                parameter.output = of.item.kind not in ("record", "function", "array")
            if parameter.output and of.kind not in ("reference", "pointer"):
                function.skipped = f"its output {parameter.name} is no pointer or reference"
                parameter.output = False
        if function.outputs and function.kind == "constructor":
            function.skipped = "it is a constructor with outputs"

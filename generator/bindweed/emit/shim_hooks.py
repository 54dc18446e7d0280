"""A preset's hook as a call inside a shim function."""

from bindweed.emit.layout import Call
from bindweed.emit.shim_arguments import Arguments, local_of
from bindweed.ir import Function
from bindweed.preset import hooks


def expand(function: Function, arguments: Arguments, hook: str) -> Call:
    name, written = hooks.parse(hook)
    parameters = {each.name: each for each in function.parameters}
    constructs = function.kind == "constructor"
    expanded = []
    for argument in written:
        raw = hooks.raw_name(argument)
        if argument in parameters:
            expanded.append(local_of(parameters[argument]))
        elif raw in parameters:
            expanded.append(arguments.raw(parameters[raw]))
        elif raw:
            expanded.append("box_.get()" if raw == "result" or constructs else "slots_[0].box")
        elif argument == "arguments":
            named = parameters.values()
            expanded += [f'bindweed::named("{each.python}", {local_of(each)})' for each in named]
        elif argument == "where":
            expanded.append(f'"{function.path.removesuffix(".__init__")}"')
        elif argument in ("self", "result"):
            expanded.append("result_" if constructs else f"{argument}_")
        else:
            expanded.append(argument)
    return Call(f"::{name}", expanded)

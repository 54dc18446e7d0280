"""A preset's hook as a call inside a shim function."""

from bindweed.emit.layout import Call
from bindweed.emit.shim_arguments import local_of, word_of
from bindweed.ir import Function, Library, Parameter
from bindweed.preset import hooks


def expand(library: Library, function: Function, hook: str) -> Call:
    name, arguments = hooks.parse(hook)
    parameters = {each.name: each for each in function.parameters}
    constructs = function.kind == "constructor"
    expanded = []
    for argument in arguments:
        raw = hooks.raw_name(argument)
        if argument in parameters:
            expanded.append(local_of(parameters[argument]))
        elif raw in parameters:
            expanded.append(_raw(library, parameters[raw]))
        elif raw:
            is_new = raw == "result" or constructs
            expanded.append("box_.get()" if is_new else "bindweed::box_of(self_word)")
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


def _raw(library: Library, parameter: Parameter) -> str:
    of, word = parameter.type.decayed.plain, word_of(parameter)
    if of.kind != "std":
        return f"bindweed::{'box_or_null' if library.record(of) else 'buffer_of'}({word})"
    if of.name.startswith("string") or of.item.name == "unsigned char":
        return f"bindweed::buffer_of({word})"
    if of.item.kind == "pointer" and not library.record(of.item):
        return f"bindweed::Buffers({word})"
    if of.name.endswith("map"):
        return f"bindweed::items_of<bindweed::Entry>({word})"
    item = "Box *" if library.record(of.item) else "word"
    return f"bindweed::items_of<bindweed::{item}>({word})"

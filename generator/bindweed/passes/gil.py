"""Release the GIL where the shim does more than call a quick function, unless a rule has said."""

from bindweed.errors import BindweedError
from bindweed.ir import Function, Library


def decide(library: Library) -> None:
    for function in library.all_functions():
        if not function.keeps_gil:
            continue
        locks = _locks(library, function)
        if not function.gil_rule:
            function.keeps_gil = not (locks or function.hooks or _asks_slow_size(function))
        elif locks and function.bound:
            raise BindweedError(
                f"{function.gil_rule}: {function.qualified} cannot keep the GIL, "
                "as it waits for an object of a `locked` class"
            )


def _locks(library: Library, function: Function) -> bool:
    records = [library.record(each.type) for each in function.inputs]
    records += [function.parent] if function.kind == "method" else []
    return any(each and each.locked for each in records)


def _asks_slow_size(function: Function) -> bool:
    """`[]` is checked against `size()`."""
    if function.name != "operator[]" or not function.parent:
        return False
    return not all(each.keeps_gil for each in function.parent.methods_named("size"))

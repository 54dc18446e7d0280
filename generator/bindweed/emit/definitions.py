"""The Python declaration of one overload: its names and defaults, and its policy as data."""

import functools
import re

from bindweed.emit import defaults, handles
from bindweed.emit.layout import Code, python_tuple, quoted
from bindweed.emit.output import Definition, Unbindable
from bindweed.emit.overload import Overload
from bindweed.emit.python_types import PythonTypes
from bindweed.ir import MODULE, RESULT, SELF, VOID, Function, pointer_to

_MODULES_OF_ANNOTATIONS = ("collections.abc", "_typeshed", "typing")


def define(types: PythonTypes, overload: Overload, symbol: str, overrides: bool) -> Definition:
    """With `overrides`, it is a constructor of a class whose methods Python may override."""
    function = overload.function
    modules = map(
        re.escape,
        [f"{types.runtime}._typing", types.runtime, types.package, *_MODULES_OF_ANNOTATIONS],
    )
    short = functools.partial(re.compile(rf"(?<![\w.])({'|'.join(modules)})\.").sub, "")
    parameters = ["self"] if function.has_self else []
    last_unnamed = next((p for p in reversed(function.inputs) if p.positional), None)
    for each in function.inputs:
        parameters.append(f"{each.python}: {short(overload.accepts[each])}")
        if each.default is not None:
            parameters[-1] += f" = {defaults.python_default(each) or '_rt.OMITTED'}"
        if each is last_unnamed:
            parameters.append("/")
    policy = _policy(types, overload, overrides)
    return Definition(function.python, parameters, short(overload.returns), symbol, policy)


def _policy(types: PythonTypes, overload: Overload, overrides: bool) -> list[Code]:
    """The attributes of the runtime's `Declaration`."""
    function = overload.function
    lifetimes = [] if handles.is_copy(function) else _lifetimes(function, overrides)
    given_away = [p for p in function.inputs if p.consumed or p.type.has_unique_ptr]
    lists: dict[str, list[Code]] = {
        "lifetimes": [python_tuple([quoted(part) for part in each]) for each in lifetimes],
        "invalidates": [quoted(_input(function, each)) for each in function.invalidates],
        "not_null": [quoted(each.python) for each in function.inputs if each.not_null],
        "gives_away": [quoted(each.python) for each in given_away],
        "success": [str(each) for each in function.success if overload.checks_status],
    }
    policy: list[Code] = ["keeps_gil=True"] * (function.keeps_gil or handles.is_copy(function))
    policy += [python_tuple(items, f"{key}=") for key, items in lists.items() if items]
    if function.raises and overload.checks_status:
        raised = types.library.records.get(function.raises)
        if not raised or not raised.exception:
            raise Unbindable(f"the preset's `raises` names {function.raises}, no bound exception")
        policy.append(f"raises={quoted(raised.path)}")
    if wrapper := _wrapper(function):
        policy.append(f"wrapper={wrapper}")
    return policy


def _input(function: Function, name: str) -> str:
    inputs = {each.name: each.python for each in function.inputs}
    inputs |= {SELF: "self"} if function.kind == "method" else {}
    if name not in inputs:
        raise Unbindable(f"the preset's lifetime for {name.strip('<>')} names no input")
    return inputs[name]


def _lifetimes(function: Function, overrides: bool) -> list[tuple[str, ...]]:
    made = [RESULT, *(each.name for each in function.outputs)]
    made += [SELF] if function.kind == "constructor" else []
    keepers = dict.fromkeys(made, "return") | {MODULE: "global"}
    found: list[tuple[str, ...]] = []
    left_out = {each.name for each in function.parameters if each.left_out}
    for each in function.lifetimes:
        if {each.keeper, each.kept} & left_out:
            continue
        keeper = keepers.get(each.keeper) or _input(function, each.keeper)
        name = [each.slot or each.kept] if each.how == "holds" else []
        found.append((keeper, each.how, _input(function, each.kept), *name))
    if function.variable and found and not function.parameters:  # what was assigned to it, too
        found.append(("return", "reads", "self", function.python))
    if overrides:  # under a name that no parameter or field can have
        found.append(("return", "holds", "self", " overrides"))
    return found


def _wrapper(function: Function) -> str:
    of, reads = function.result.plain, function.variable and function.variable.kind
    is_list = of.kind == "array" and of.size and not function.result_length
    if reads == "field" and is_list and of.item.kind != "char":
        return "_rt.array_field"
    variable = function.variable
    if variable and variable.live and variable.is_container and not function.parameters:
        return "_rt.live_field"
    if reads == "macro" and of == pointer_to(VOID):
        return "_rt.pointer_even_if_null"
    return handles.wrapper(function)

"""For `explain()`: repeats a call in a process where oneDNN says why it or a kernel declines."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import textwrap
from collections import defaultdict
from contextlib import suppress

import dnnl

from . import recipes
from .errors import ADVICE, GuardError

_BY_HAND = "run the program with ONEDNN_VERBOSE=all, and oneDNN prints any reason that it has"
_NONE_TRIED = "oneDNN tried no implementation: it may have none for these data types."
_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import repeat; repeat()"
_START, _REFUSED = "-- the call", "-- refused"
_SECONDS = 120
_DECOMPRESSING = ("matmul", "inner_product_forward", "convolution_forward")
# Before a reason: engine, primitive, implementation, propagation, descs, attributes, aux, shapes.
_PROBLEM_FIELDS = 8


def explain(error: dnnl.error) -> str:
    if isinstance(error, GuardError):  # oneDNN never saw the call, and the message is the reason
        return str(error)
    recipe, message = vars(error).get("_recipe"), str(error).removesuffix(ADVICE)
    if recipe is None or not sys.executable:
        return f"{message}\nThis call cannot be repeated elsewhere; {_BY_HAND}."
    try:
        was_refused, reasons = _repeated(recipe)
    except (OSError, subprocess.TimeoutExpired) as trouble:
        return f"{message}\nRepeating the call failed ({trouble}); {_BY_HAND}."
    if not was_refused:
        return f"{message}\nThe call was not refused again in a new process; {_BY_HAND}."
    if not reasons and error.status is dnnl.status.unimplemented:  # it picks candidates by types
        reasons = f"{message}\n{_NONE_TRIED}"
    return _advice(recipe) + (reasons or f"{message}\noneDNN gives no further reason.")


def why_passed_over(recipe: recipes.Recipe | None, kernel: str) -> str:
    """Why the kernels before this one in oneDNN's list declined a call that succeeded."""
    if recipe is None or not sys.executable:
        return f"It is not known why other kernels declined; {_BY_HAND}."
    try:
        _, reasons = _repeated(recipe)
    except (OSError, subprocess.TimeoutExpired) as trouble:
        return f"Repeating the call failed ({trouble}); {_BY_HAND}."
    if not reasons:
        return f"{_advice(recipe)}oneDNN names no kernel that declined before {kernel}."
    return (
        f"{_advice(recipe)}The kernels before {kernel} declined:\n{textwrap.indent(reasons, '  ')}"
    )


def _advice(recipe: recipes.Recipe) -> str:
    """oneDNN's own reason for this mistake speaks only of data types."""
    given = dict(recipe.steps[-1].kwargs)
    if not {"src_desc", "weights_desc"} <= given.keys() or not recipe.steps[-1].name.startswith(
        _DECOMPRESSING
    ):
        return ""
    data, weights = (
        recipes.follow(given[key]).get_data_type().name for key in ("src_desc", "weights_desc")
    )
    steps = given["attr"].steps if "attr" in given else ()
    modes = [dict(step.kwargs) for step in steps if step.name == "set_fpmath_mode"]
    if (
        not data.startswith(("f", "bf"))
        or weights not in ("s8", "u8", "s4", "u4")
        or (modes and modes[-1].get("apply_to_int"))
    ):
        return ""
    return (
        f"The weights are {weights} and the data is {data}. oneDNN converts such weights only "
        "after attr.set_fpmath_mode(dnnl.fpmath_mode.strict, True), and that call is missing.\n"
    )


def _repeated(recipe: recipes.Recipe) -> tuple[bool, str]:
    """Whether the call was refused, and the reasons that oneDNN gave meanwhile."""
    # Reading the ISA fixes it, which choosing an implementation has done already.
    chooses = recipe.steps[-1].name.endswith(("primitive_desc", "reorder", "compile"))
    child = subprocess.run(
        [sys.executable, "-c", _CHILD, *map(str, sys.path)],
        input=pickle.dumps((recipe, dnnl.get_effective_cpu_isa() if chooses else None)),
        env=os.environ
        | {"ONEDNN_VERBOSE": "error,check,dispatch", "ONEDNN_VERBOSE_TIMESTAMP": "0"},
        capture_output=True,
        timeout=_SECONDS,
    )
    lines = child.stdout.decode(errors="replace").splitlines()
    return _REFUSED in lines, _reasons(lines[lines.index(_START) :]) if _START in lines else ""


def repeat() -> None:
    """The child's side."""
    recipe, isa = pickle.load(sys.stdin.buffer)
    if isa is not None:
        with suppress(dnnl.error):  # a build may have no such control
            dnnl.set_max_cpu_isa(isa)
    # Making the arguments is verbose too, and says nothing about this call.
    call = recipes.prepare(recipe)
    print(_START, flush=True)
    try:
        call()
    except dnnl.error:
        print(_REFUSED, flush=True)


def _reasons(lines: list[str]) -> str:
    """oneDNN's lines, without their prefixes and source locations, each reason once."""
    implementations: dict[str, list[str]] = defaultdict(list)
    for line in lines:
        fields = line.split(",")
        stages = [i for i, f in enumerate(fields) if f.endswith(("check", "dispatch", "error"))]
        if not line.startswith("onednn_verbose") or not stages or "template" in line:
            continue
        details = fields[stages[0] + 2 :]
        if details and details[-1].startswith("src/"):
            details.pop()
        if len(details) > _PROBLEM_FIELDS and details[0] in ("cpu", "gpu"):
            implementations[",".join(details[_PROBLEM_FIELDS:])].append(details[2])
        else:
            implementations.setdefault(",".join(details), [])
    return "\n".join(
        f"{reason} ({', '.join(dict.fromkeys(names))})" if names else reason
        for reason, names in implementations.items()
    )

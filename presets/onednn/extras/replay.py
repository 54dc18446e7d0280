"""`error.explain()`: repeats a refused call in a process where oneDNN says why it refuses."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress

import dnnl

from . import recipes
from .errors import ADVICE, GuardError

_BY_HAND = "run the program with ONEDNN_VERBOSE=all, and oneDNN prints any reason that it has"
_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import repeat; repeat()"
_START, _REFUSED = "-- the call", "-- refused"
_SECONDS = 120
# Before a reason: engine, primitive, implementation, propagation, descs, attributes, aux, shapes.
_PROBLEM_FIELDS = 8


def explain(error: dnnl.error) -> str:
    if isinstance(error, GuardError):  # oneDNN never saw the call, and the message is the reason
        return str(error)
    recipe, message = vars(error).get("_recipe"), str(error).removesuffix(ADVICE)
    if recipe is None or not sys.executable:
        return f"{message}\nThis call cannot be repeated elsewhere; {_BY_HAND}."
    # Reading the ISA fixes it, which choosing an implementation has done already.
    chooses = recipe.steps[-1].name.endswith(("primitive_desc", "reorder", "compile"))
    try:
        child = subprocess.run(
            [sys.executable, "-c", _CHILD, *map(str, sys.path)],
            input=pickle.dumps((recipe, dnnl.get_effective_cpu_isa() if chooses else None)),
            env=os.environ
            | {"ONEDNN_VERBOSE": "error,check,dispatch", "ONEDNN_VERBOSE_TIMESTAMP": "0"},
            capture_output=True,
            timeout=_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as trouble:
        return f"{message}\nRepeating the call failed ({trouble}); {_BY_HAND}."
    lines = child.stdout.decode(errors="replace").splitlines()
    if _REFUSED not in lines:
        return f"{message}\nThe call was not refused again in a new process; {_BY_HAND}."
    if reasons := _reasons(lines[lines.index(_START) :]):
        return reasons
    if error.status is dnnl.status.unimplemented:  # it picks its candidates by data types
        return f"{message}\noneDNN tried no implementation: it may have none for these data types."
    return f"{message}\noneDNN gives no further reason."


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

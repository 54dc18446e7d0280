"""Takes away from a failing case whatever it fails without."""

from . import runner


def _without(mapping, *keys):
    return {key: value for key, value in mapping.items() if key not in keys}


def _without_post_op(case, index):
    tensors = {}
    for name, tensor in case["tensors"].items():
        stem, _, number = name.rpartition("_")
        if stem not in ("operand", "condition"):
            tensors[name] = tensor
        elif int(number) != index:
            tensors[f"{stem}_{int(number) - (int(number) > index)}"] = tensor
    post_ops = case["post_ops"][:index] + case["post_ops"][index + 1 :]
    return case | {"tensors": tensors, "post_ops": post_ops}


def simpler_primitives(case):
    """Each case that is one step simpler than this one."""
    tensors = case["tensors"]
    for index in range(len(case.get("post_ops", []))):
        yield _without_post_op(case, index)
    for kind in ("scales", "zero_points"):
        for name, table in case.get(kind, {}).items():
            yield case | {kind: _without(case[kind], name)}
            usual = "f32" if kind == "scales" else "s32"
            for simpler in ((usual, 0), (usual, *table[1:])):
                if simpler != table:
                    yield case | {kind: case[kind] | {name: simpler}}
    yield from (_without(case, key) for key in ("in_place", "late") if key in case)
    if "shift" not in case:
        yield case | {"shift": 0}
    if "bias" in tensors:
        yield case | {"tensors": _without(tensors, "bias", "diff_bias")}
    for names in [list(tensors), *([name] for name in tensors)] * ("in_place" not in case):
        plain = {name: (*tensors[name][:2], "plain") for name in names}
        wide = {name: ("f32", *tensors[name][1:]) for name in names if "condition" not in name}
        for change in (plain, wide):
            if tensors | change != tensors:
                yield case | {"tensors": tensors | change}


def shrunk(family, outcome, api):
    """The simplest case that is found to fail in the same way, with the same kernel."""
    while True:
        jobs = [(family, case) for case in family.simpler(outcome.case)]
        for each in runner.play(jobs, api):
            if (each.kind, each.kernel) == (outcome.kind, outcome.kernel):
                outcome = each
                break
        else:
            return outcome

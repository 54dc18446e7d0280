"""Short ways to write a case by hand."""

IMAGES = [8, 64, 56, 56]  # of a realistic size


def t(dims, of="f32", layout="plain"):
    return of, list(dims), layout


def case(family, tensors, prop_kind=None, **rest):
    """A backward case gets each gradient that it lacks in the layout of its tensor."""
    names = {"backward_weights": ["dst", "weights"]}.get(prop_kind, ["dst", "src"])
    if prop_kind and prop_kind.startswith("backward"):
        names += ["weights"] * (family == "prelu")
        tensors = tensors | {f"diff_{n}": tensors.get(f"diff_{n}", tensors[n]) for n in names}
    found = {"family": family, "tensors": tensors, "shift": 0} | rest
    return found | {"pass": prop_kind} if prop_kind else found


def adding(base, operand):
    """The case with a post-op that adds this tensor."""
    return base | {
        "tensors": base["tensors"] | {"operand_0": operand},
        "post_ops": [("binary", "add")],
    }


def same(family, data, prop_kind=None, options=None, **tensors):
    """Of a primitive whose result is like its source."""
    return case(family, {"src": data, "dst": data} | tensors, prop_kind, options=options or {})


def reorder(dims, src, dst, **rest):
    return case("reorder", {"src": t(dims, src), "dst": t(dims, dst)}, **rest)


def matmul(m, k, n, types=("f32", "f32", "f32"), batch=(), **rest):
    shapes = {"src": [m, k], "weights": [k, n], "dst": [m, n]}
    pairs = zip(shapes.items(), types, strict=True)
    return case("matmul", {name: t([*batch, *dims], of) for (name, dims), of in pairs}, **rest)


def changed(base, **tensors):
    return base | {"tensors": base["tensors"] | tensors}


def relaid(base, **layouts):
    tensors = base["tensors"]
    return changed(base, **{name: (*tensors[name][:2], each) for name, each in layouts.items()})


def convolution(src, weights, dst, family="convolution", stride=1, **rest):
    """Without padding."""
    rank = len(src[1]) - 2
    options = {"alg_kind": f"{family}_direct", "strides": [stride] * rank}
    options |= {key: [0] * rank for key in ("dilates", "padding_l", "padding_r")}
    return case(family, {"src": src, "weights": weights, "dst": dst}, options=options, **rest)


def windowed(base, **window):
    return base | {"options": base["options"] | window}


def inner_product(src, weights, dst="f32", prop_kind=None, **rest):
    tensors = {"src": src, "weights": weights, "dst": t([src[1][0], weights[1][0]], dst)}
    return case("inner_product", tensors, prop_kind, **rest)


def pooling(dims, dst="f32", **rest):
    """Of each 2x2 square."""
    options = {"alg_kind": "pooling_max", "kernel": [2, 2], "strides": [2, 2]}
    options |= {key: [0, 0] for key in ("dilation", "padding_l", "padding_r")}
    tensors = {"src": t(dims), "dst": t([*dims[:2], dims[2] // 2, dims[3] // 2], dst)}
    return case("pooling", tensors, options=options, **rest)


def resampling(src, dst, **rest):
    return case(
        "resampling", {"src": src, "dst": dst}, options={"alg_kind": "resampling_linear"}, **rest
    )


def softmax(data, prop_kind=None, axis=1, **tensors):
    options = {"alg_kind": "softmax_accurate", "softmax_axis": axis}
    return same("softmax", data, prop_kind, options, **tensors)


def binary(data):
    tensors = {"src": data, "src_1": data, "dst": data}
    return case("binary", tensors, options={"alg_kind": "binary_add"})


def lrn(data, prop_kind, how, size):
    options = {"alg_kind": f"lrn_{how}", "local_size": size, "alpha": 1.3, "beta": 0.75, "k": 1.0}
    return same("lrn", data, prop_kind, options)


def normalization(kind, data, prop_kind, flags, statistics=None, **options):
    """With the tensors that the flags ask for, and statistics of these dimensions."""
    tensors = (
        dict.fromkeys(["mean", "variance"]["rms_norm" in flags :], t(statistics))
        if statistics
        else {}
    )
    if "use_scale" in flags:
        tensors["scale"] = t([data[1][-1 if kind == "layer" else 1]])
    options |= {"epsilon": 0.05, "flags": flags}
    return same(f"{kind}_normalization", data, prop_kind, options, **tensors)

"""The elementwise algorithms in PyTorch, by oneDNN's names, as its manual defines them."""

import torch
from torch.nn import functional

# The references run in float64, which PyTorch never hands to its own copy of oneDNN.
torch.backends.mkldnn.enabled = False
torch.set_num_threads(1)  # so that this process can fork; a case sets its own count

# The first backward pass imports much. Here that happens once, and not in each forked process.
torch.ones(1, requires_grad=True).sum().backward()


def _hard_sigmoid(x, alpha, beta):
    return (alpha * x + beta).clamp(0, 1)


ELTWISE = {
    "abs": lambda x, alpha, beta: x.abs(),
    "clip": lambda x, alpha, beta: x.clamp(alpha, beta),
    "clip_v2": lambda x, alpha, beta: x.clamp(alpha, beta),
    "elu": lambda x, alpha, beta: torch.where(x > 0, x, alpha * x.clamp(max=0).expm1()),
    "exp": lambda x, alpha, beta: x.exp(),
    "gelu_erf": lambda x, alpha, beta: functional.gelu(x),
    "gelu_tanh": lambda x, alpha, beta: functional.gelu(x, approximate="tanh"),
    "hardsigmoid": _hard_sigmoid,
    "hardswish": lambda x, alpha, beta: x * _hard_sigmoid(x, alpha, beta),
    "linear": lambda x, alpha, beta: alpha * x + beta,
    "log": lambda x, alpha, beta: x.log(),
    "logistic": lambda x, alpha, beta: x.sigmoid(),
    "mish": lambda x, alpha, beta: functional.mish(x),
    "pow": lambda x, alpha, beta: alpha * x**beta,
    "relu": lambda x, alpha, beta: torch.where(x > 0, x, alpha * x),
    "round": lambda x, alpha, beta: x.round(),
    "soft_relu": lambda x, alpha, beta: functional.softplus(alpha * x) / alpha,
    "sqrt": lambda x, alpha, beta: x.sqrt(),
    "square": lambda x, alpha, beta: x * x,
    "swish": lambda x, alpha, beta: x * (alpha * x).sigmoid(),
    "tanh": lambda x, alpha, beta: x.tanh(),
}

BINARY = {
    "add": torch.add,
    "sub": torch.sub,
    "mul": torch.mul,
    "div": torch.div,
    "max": torch.maximum,
    "min": torch.minimum,
    "ge": torch.ge,
    "gt": torch.gt,
    "le": torch.le,
    "lt": torch.lt,
    "eq": torch.eq,
    "ne": torch.ne,
}


def on_arrays(function, *arrays, **parameters):
    """Calls a function of PyTorch with NumPy arrays."""
    return function(*map(torch.from_numpy, arrays), **parameters).double().numpy()

"""Dotted names, such as `memory.desc.get_dims`. The package's own path is the empty one."""


def parent(path: str) -> str:
    return path.rpartition(".")[0]


def last_name(path: str) -> str:
    return path.rpartition(".")[2]


def join(scope: str, path: str) -> str:
    return f"{scope}.{path}" if scope and path else scope or path

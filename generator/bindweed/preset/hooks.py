"""A preset's C++ hooks, which are written `qualified::function(argument, raw(argument))`."""

import re

_NO_PARAMETER = re.compile(r"-?\d+|where|arguments")


def parse(hook: str) -> tuple[str, list[str]]:
    function, _, rest = hook.partition("(")
    return function, [each.strip() for each in rest[:-1].split(",") if each.strip()]


def raw_name(argument: str) -> str | None:
    return argument[4:-1] if argument.startswith("raw(") else None


def names_in(hook: str) -> list[str]:
    """The parameters that it needs, with `self` and `result`."""
    return [raw_name(each) or each for each in parse(hook)[1] if not _NO_PARAMETER.fullmatch(each)]

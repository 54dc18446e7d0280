"""A signature as a reader sees it in `help()` and in the reference."""

import re
from collections.abc import Sequence

from bindweed.api import Function, Parameter, Signature
from bindweed.docs import inline
from bindweed.docs.plain_text import WIDTH
from bindweed.support.dotted import last_name

_WELL_KNOWN_MODULE = re.compile(
    r"(?<![\w.])(?:collections\.abc|typing(?:_extensions)?|_typeshed|builtins"
    r"|(?:bindweed_runtime|\w+\._runtime)(?:\._\w+)?)\."
)
_NUMBER = re.compile(r"(-?(?:0x[\da-f]+|[\d.]+(?:e[-+]?\d+)?))[ful]*", re.IGNORECASE)


def readable(annotation: str) -> str:
    return _WELL_KNOWN_MODULE.sub("", annotation)


def with_slash(parameters: Sequence[Parameter], texts: list[str]) -> list[str]:
    """`texts`, one for each parameter, with `/` after the last that is positional only."""
    count = max((i for i, each in enumerate(parameters, 1) if each.positional_only), default=0)
    return [*texts[:count], "/", *texts[count:]] if count else texts


def show(function: Function, signature: Signature, resolve: inline.Resolver) -> str:
    name = last_name(function.path.removesuffix(".__init__"))
    texts = [
        f"{parameter.name}: {readable(parameter.annotation)}"
        + ("" if parameter.default is None else f" = {_default(parameter.default, resolve)}")
        for parameter in signature.parameters
    ]
    texts = with_slash(signature.parameters, texts)
    result = "" if function.path.endswith(".__init__") else f" -> {readable(signature.returns)}"
    line = f"{name}({', '.join(texts)}){result}"
    if len(line) <= WIDTH or not texts:
        return line
    return f"{name}(\n" + "".join(f"    {text},\n" for text in texts) + f"){result}"


def _default(cpp: str, resolve: inline.Resolver) -> str:
    """C++ evaluates a default at each call, and Python may have no spelling for it."""
    cpp = " ".join(cpp.split())
    if number := _NUMBER.fullmatch(cpp):
        return number[1] + ("0" if number[1].endswith(".") else "")
    if cpp.startswith(('"', "'")):
        return cpp
    if cpp in inline.LITERALS:
        return inline.LITERALS[cpp]
    names = [inline.name(each.strip(), resolve) for each in cpp.split("|")]
    is_bound = all(name.kind == "name" for name in names)
    return " | ".join(name.text for name in names) if is_bound else "..."

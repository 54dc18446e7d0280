"""For C headers that no C++ compiler takes, such as those with designated array initializers.

The shim then gets their declarations alone, rewritten from the preprocessor's output. Their
function bodies and variables are compiled as C, and reached under a second name.
"""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bindweed.parse.macros import DEPTH
from bindweed.preset.inputs import Inputs
from bindweed.support import toolchain

_PREFIX = "bindweed_c_"
_TOKEN = re.compile(
    r"""^#.*|L?"(?:\\.|[^"\\])*"|L?'(?:\\.|[^'\\])*'|[\w.$]+|[^\s\w(){}\[\];,]+|\S""", re.M
)
_DROPPED = frozenset({"static", "extern", "inline", "__inline", "__inline__"})


def _compile(lines: list[str], flags: list[str], inputs: Inputs) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "main"
        source.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return toolchain.run([*flags, "-w", *inputs.flags, source], "read the headers").stdout


def is_needed(preamble: list[str], inputs: Inputs) -> bool:
    flags = ["-x", "c++", f"-std={inputs.shim_std}", "-fpermissive", "-fsyntax-only"]
    try:
        _compile(["#include <cstddef>", *preamble], flags, inputs)
    except toolchain.CompileError:
        return True
    return False


def split(
    includes: list[str], own: set[Path], defined: set[str], inputs: Inputs
) -> tuple[list[str], list[str]]:
    """The lines for C++, and those for C. `defined` names the functions and variables."""
    kept, is_own = [], False
    flags = ["-x", "c", f"-std={inputs.c_std}", "-E", "-dD"]
    for line in _compile(includes, flags, inputs).splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            is_own = Path(marker[1]).resolve() in own
        elif is_own:
            kept.append(line)
    declarations, macros, aliased = [], [], []
    for tokens in _top_level(_TOKEN.findall("\n".join(kept))):
        if tokens[0].startswith(("#define", "#undef")):
            macros.append(tokens[0])  # last, as the declarations are expanded already
            continue
        name = next((each for each in tokens if each in defined), None)
        if name and "typedef" not in tokens and {"static", "inline", "="} & set(tokens):
            name = _declared_name(tokens, defined) or name
            aliased.append(name)
            tokens = ["extern", *_bare(tokens), f'asm("{_PREFIX}{name}")', ";"]
        declarations += [" ".join(each) for each in _flattened(_unsized(tokens))]
    aliases = [
        f'extern __typeof__({name}) {name}, {_PREFIX}{name} __attribute__((alias("{name}")));'
        for name in dict.fromkeys(aliased)
    ]
    return [*declarations, *macros], [*includes, *aliases]


def _top_level(tokens: list[str]) -> Iterator[list[str]]:
    """Each declaration and directive. A function loses its body, and gains `inline`."""
    current: list[str] = []
    depth, body = 0, None
    for token in tokens:
        if token.startswith("#"):
            yield [token]
            continue
        if token == "{" and depth == 0 and _is_function_head(current):
            body = len(current)
        current.append(token)
        depth += DEPTH.get(token, 0)
        if depth == 0 and (token == ";" or body is not None):
            yield current if body is None else ["inline", *current[:body], ";"]
            current, body = [], None


def _outermost(tokens: list[str]) -> Iterator[tuple[int, str]]:
    depth = 0
    for index, token in enumerate(tokens):
        if depth == 0:
            yield index, token
        depth += DEPTH.get(token, 0)


def _is_function_head(tokens: list[str]) -> bool:
    outer = [token for _, token in _outermost(tokens)]
    return outer[-1:] == ["("] and "=" not in outer and outer[-2:-1] != ["__attribute__"]


def _declared_name(tokens: list[str], defined: set[str]) -> str | None:
    outer = [token for _, token in _outermost(_bare(tokens))]
    return next((each for each in reversed(outer) if each in defined), None)


def _bare(tokens: list[str]) -> list[str]:
    """Without storage class, attributes, initializer and semicolon."""
    outer = [*_outermost(tokens), (len(tokens), ";")]
    result: list[str] = []
    for position, (start, token) in enumerate(outer):
        if token in ("=", ";", ","):
            break
        previous = outer[position - 1][1] if position else ""
        is_attribute = "__attribute__" in (token, previous)  # the word, or its brackets
        if token not in _DROPPED and not is_attribute:
            result += tokens[start : outer[position + 1][0]]
    return result


def _unsized(tokens: list[str]) -> list[str]:
    """C lets a parameter's array have any length, as in `[n]` and `[static 3]`."""
    result, opened = [], []
    for index, token in enumerate(tokens):
        result.append(token)
        if DEPTH.get(token) == 1:
            opened.append((token, len(result), tokens[index - 1]))
        elif DEPTH.get(token) == -1:
            _, start, before = opened.pop()
            in_parameters = opened and opened[-1][0] == "("
            if token == "]" and before not in ("]", ")") and in_parameters:
                result[start:] = ["]"]
    return result


def _flattened(tokens: list[str]) -> list[list[str]]:
    """A tag that is defined inside a struct has file scope in C, so it is moved out."""
    moved, result, starts = [], [], []
    for token in tokens:
        result.append(token)
        if token == "{":
            starts.append(len(result) - 3)
        start = starts.pop() if token == "}" else -1
        if start >= 0 and starts and result[start] in ("struct", "union", "enum"):
            moved.append([*result[start:], ";"])
            del result[start + 2 :]
    return [*moved, result]

"""For C headers that no C++ compiler takes, such as those with designated array initializers.

The shim then gets their declarations alone, rewritten from the preprocessor's output. Their
function bodies and variables are compiled as C, and reached under a second name.
"""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bindweed.parse.c_in_cpp import tag_name
from bindweed.parse.c_names import Names
from bindweed.parse.macros import DEPTH
from bindweed.preset.inputs import Inputs
from bindweed.support import toolchain

_PREFIX = "bindweed_c_"
_MOST_ROUNDS = 8
_TAGS = ("struct", "union", "enum")
_TOKEN = re.compile(
    r"""^#.*|L?"(?:\\.|[^"\\])*"|L?'(?:\\.|[^'\\])*'|[\w.$]+|[^\s\w(){}\[\];,]+|\S""", re.M
)
_DROPPED = frozenset({"static", "extern", "inline", "__inline", "__inline__"})


def _compile(lines: list[str], flags: list[str], inputs: Inputs) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "main"
        source.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return toolchain.run([*flags, "-w", *inputs.flags, source], "read the headers").stdout


def _refusal(preamble: list[str], inputs: Inputs) -> str:
    flags = ["-x", "c++", f"-std={inputs.shim_std}", "-fpermissive", "-fsyntax-only"]
    flags.append("-ftrack-macro-expansion=0")  # so that an error names the line that has the fault
    try:
        _compile(["#include <cstddef>", "#line 1", *preamble], flags, inputs)
    except toolchain.CompileError as error:
        return error.output
    return ""


def is_needed(preamble: list[str], inputs: Inputs) -> bool:
    return bool(_refusal(preamble, inputs))


def without_refused(preamble: list[str], inputs: Inputs) -> list[str]:
    """Each declaration is a line. One that C++ cannot have costs only what needs it."""
    for _ in range(_MOST_ROUNDS):
        found = re.findall(r"/main:(\d+):\d+: error", _refusal(preamble, inputs))
        if not (refused := {int(each) for each in found if preamble[int(each) - 1].endswith(";")}):
            break
        preamble = [line for number, line in enumerate(preamble, 1) if number not in refused]
    return preamble


def split(
    includes: list[str], own: set[Path], names: Names, renamed: dict[str, str], inputs: Inputs
) -> tuple[list[str], list[str]]:
    """The lines for C++, and those for C."""
    kept, is_own, is_atomics, defined = [], False, False, names.values
    flags = ["-x", "c", f"-std={inputs.c_std}", "-E", "-dD"]
    for line in _compile(includes, flags, inputs).splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            is_own = Path(marker[1]).resolve() in own
            is_atomics = Path(marker[1]).name == "stdatomic.h"  # which has nothing for C++
        elif is_own or (is_atomics and not line.startswith("#")):
            kept.append(re.sub(r"\\U([0-9a-f]{8})", _character, line) if '"' not in line else line)
    declarations, macros, aliased = [], [], []
    statements = _top_level(_TOKEN.findall("\n".join(kept)))
    for tokens in (one for each in statements for one in _one_by_one(each, defined)):
        if tokens[0].startswith(("#define", "#undef")):
            macros.append(tokens[0])  # last, as the declarations are expanded already
            continue
        tokens = _respelled(tokens, names.shared_tags)
        name = next((each for each in tokens if each in defined), None)
        if name and "typedef" not in tokens and {"static", "inline", "="} & set(tokens):
            name = _declared_name(tokens, defined) or name
            aliased.append(name)
            tokens = ["extern", *_bare(tokens), f'asm("{_PREFIX}{name}")', ";"]
        elif name and "typedef" not in tokens and _declared_name(tokens, names.linked) in renamed:
            symbol = _declared_name(tokens, names.linked)
            tokens = ["extern", *_bare(tokens), f'asm("{symbol}")', ";"]
        tokens = [renamed.get(each, each) for each in tokens]
        declarations += [" ".join(each) for each in _flattened(_unsized(tokens))]
    aliases = [
        f'extern __typeof__({name}) {name}, {_PREFIX}{name} __attribute__((alias("{name}")));'
        for name in dict.fromkeys(aliased)
    ]
    return [*declarations, *macros], [*includes, *aliases]


def _character(escape: re.Match[str]) -> str:
    """The preprocessor writes a name that is not ASCII with escapes."""
    return chr(int(escape[1], 16))


def _respelled(tokens: list[str], shared_tags: set[str]) -> list[str]:
    """An atomic has the layout of its plain type."""
    result = []
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token == "_Atomic":
            result += ["__typeof__"] * (after == "(")
        else:
            result.append(tag_name(token) if before in _TAGS and token in shared_tags else token)
    return result


def _top_level(tokens: list[str]) -> Iterator[list[str]]:
    """Each declaration and directive. A function loses its body, and gains `inline`."""
    current: list[str] = []
    depth, body = 0, None
    for token in tokens:
        if token.startswith("#"):
            yield [token]
            continue
        if token == "{" and depth == 0 and (not current or _is_function_head(current)):
            body = len(current)
        current.append(token)
        depth += DEPTH.get(token, 0)
        if depth == 0 and (token == ";" or body is not None):
            if body != 0:  # the head of an old-style function has ended before its body
                yield current if body is None else ["inline", *current[:body], ";"]
            current, body = [], None


def _one_by_one(tokens: list[str], defined: set[str]) -> Iterator[list[str]]:
    """A declaration for each name in `static int a, *b;`. An old-style head loses its types."""
    outer = list(_outermost(tokens))
    first = next((place for place, (_, token) in enumerate(outer) if token in defined), None)
    is_tag = first and outer[first - 1][1] in _TAGS
    if first is None or is_tag or "typedef" in tokens or "{" in dict(outer[:first]).values():
        yield tokens
        return
    opening, following, *_ = [token for _, token in outer[first + 1 :]] + ["", ""]
    if opening == "(" and following.isidentifier() and not re.match("__|asm$", following):
        yield ["inline", *tokens[: outer[first + 1][0]], "(", "...", ")", ";"]
        return
    shared = next(index for index, token in outer if token == "*" or token in defined)
    ends = [index for index, token in outer if token in (",", ";")]
    for start, end in zip([shared - 1, *ends], ends, strict=False):
        yield [*tokens[:shared], *tokens[start + 1 : end], ";"]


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
        if start >= 0 and starts and result[start] in _TAGS:
            moved.append([*result[start:], ";"])
            del result[start + 2 :]
    return [*moved, result]

"""Tell from their tokens which macros are safe to hand to the compiler as an expression."""

from collections.abc import Mapping

LONGEST_EXPANSION = 10_000

_OF_THE_BUILD = {"__FILE__", "__LINE__", "__DATE__", "__TIME__", "__COUNTER__", "__VERSION__"}
_SIDE_EFFECTS = {"++", "--", "=", "+=", "-=", "|=", "&=", "new"}
_NO_EXPRESSION = {";", "_Pragma", *_OF_THE_BUILD, *_SIDE_EFFECTS}
DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def expressions(bodies: Mapping[str, list[str]]) -> set[str]:
    """Any other could make clang lose its place, or expand for longer than anyone would wait."""
    sizes: dict[str, int] = {}
    for first in bodies:
        path = [first]  # a loop, as a chain of macros may be of any length
        while path:
            name = path[-1]
            sizes.setdefault(name, 1)  # what a macro counts for inside itself
            waiting = next((t for t in bodies[name] if t in bodies and t not in sizes), None)
            if waiting:
                path.append(waiting)
                continue
            size = 1 + sum(sizes.get(token, 1) for token in bodies[path.pop()])
            sizes[name] = (
                min(size, LONGEST_EXPANSION) if _is_sound(bodies[name]) else LONGEST_EXPANSION
            )
    return {name for name, size in sizes.items() if bodies[name] and size < LONGEST_EXPANSION}


def _is_sound(body: list[str]) -> bool:
    depth = 0
    for token in body:
        depth += DEPTH.get(token, 0)
        if depth < 0 or token in _NO_EXPRESSION:
            return False
    return depth == 0

"""Compare an old annotation with a new one, knowing what the old names now stand for."""

import re

from bindweed.api import Class
from bindweed.diff.api_index import ApiIndex

_DOTTED_NAME = re.compile(r"\w+(?:\.\w+)+")


class Types:
    def __init__(self, old: ApiIndex, new: ApiIndex) -> None:
        self._old, self._new = old, new

    def widened(self, old: str, new: str) -> bool:
        """Whether every value of the `old` type is one of the `new`."""
        return self._within(self._choices(old, self._old), self._choices(new, self._new))

    def narrowed(self, old: str, new: str) -> bool:
        return self._within(self._choices(new, self._new), self._choices(old, self._old))

    def same(self, old: str, new: str) -> bool:
        return self._choices(old, self._old) == self._choices(new, self._new)

    def _within(self, inner: set[str], outer: set[str]) -> bool:
        def supertypes(name: str) -> set[str]:
            cls = self._new.declarations.get(name)
            return {name, "object", *(self._new.ancestors(cls) if isinstance(cls, Class) else ())}

        return all(supertypes(name) & outer for name in inner)

    def _choices(self, annotation: str, index: ApiIndex) -> set[str]:
        def current(match: re.Match[str]) -> str:
            path = index.relative(match[0])
            found = self._new.find(path)
            return found.path if found else path

        return _split_union(_DOTTED_NAME.sub(current, annotation).replace(" ", ""))


def _split_union(annotation: str) -> set[str]:
    """`list[int|str]|None` has two choices."""
    choices, depth = [""], 0
    for character in annotation:
        if character == "[":
            depth += 1
        elif character == "]":
            depth -= 1
        if character == "|" and depth == 0:
            choices.append("")
        else:
            choices[-1] += character
    return set(choices)

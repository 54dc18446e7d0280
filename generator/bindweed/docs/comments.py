"""Gives each declaration its document: copies made, and fitted to the Python signature."""

import dataclasses
import functools
import re

from bindweed.api import Api, Signature
from bindweed.docs import blocks, inline
from bindweed.docs.document import (
    PARAMETERS,
    RETURNS,
    TEMPLATE_PARAMETERS,
    Block,
    Copy,
    Document,
    Paragraph,
    Section,
    Span,
)
from bindweed.docs.names import Commented, Names, scope_of

_MOST_COPIES = 32  # in one document; further ones become references
_BRACKETED = re.compile(r"<[^<>]*>|\([^()]*\)")


class Comments:
    def __init__(self, api: Api) -> None:
        self._names = Names(api)
        self._parsed: dict[tuple[str, str], Document] = {}

    def resolver(self, declaration: Commented) -> inline.Resolver:
        return functools.partial(self._names.resolve, scope_of(declaration))

    def read(self, declaration: Commented) -> Document:
        if not declaration.comment:
            return ()
        document = self._with_copies(declaration, [declaration])
        return _fit(document, declaration) if isinstance(declaration, Signature) else document

    def _with_copies(self, declaration: Commented, visited: list[Commented]) -> Document:
        key = declaration.comment, scope_of(declaration)
        if key not in self._parsed:
            self._parsed[key] = blocks.parse(declaration.comment, self.resolver(declaration))
        result: list[Block] = []
        for block in self._parsed[key]:
            if isinstance(block, Copy):
                result += self._copy(block, declaration, visited)
            else:
                result.append(block)
        return tuple(result)

    def _copy(self, copy: Copy, owner: Commented, visited: list[Commented]) -> Document:
        candidates = [
            candidate
            for candidate in self._names.overloads(copy.name, scope_of(owner))
            if candidate.comment and candidate not in visited
        ]
        if not candidates or len(visited) > _MOST_COPIES:
            name = inline.name(copy.name, self.resolver(owner))
            return (Paragraph((Span("text", "See "), name, Span("text", "."))),)
        source = max(candidates, key=lambda candidate: _likeness(candidate, copy, owner))
        visited.append(source)
        document = self._with_copies(source, visited)
        return {"brief": document[:1], "details": document[1:]}.get(copy.part, document)


def _arity(declaration: Commented) -> int:
    if isinstance(declaration, Signature):
        return len(declaration.parameters) + len(declaration.outputs)
    return 0


def _likeness(candidate: Commented, copy: Copy, owner: Commented) -> tuple[bool, int]:
    """How well an overload answers a copy: by its number of parameters, then by their words."""
    if copy.arguments is None:
        return _arity(candidate) == _arity(owner), 0
    flat = _BRACKETED.sub("", _BRACKETED.sub("", copy.arguments)).strip()
    arity = 0 if flat in ("", "void") else flat.count(",") + 1
    declared = candidate.declaration.partition("(")[2] if isinstance(candidate, Signature) else ""
    shared = set(re.findall(r"\w+", copy.arguments)) & set(re.findall(r"\w+", declared))
    return _arity(candidate) == arity, len(shared)


def _fit(document: Document, signature: Signature) -> Document:
    """Rename the parameters as Python has them, and list outputs with the result."""
    names = {parameter.name for parameter in signature.parameters}
    kept: list[Block] = []
    outputs: list[Block] = []
    for block in document:
        if isinstance(block, Section) and block.title == TEMPLATE_PARAMETERS:
            continue  # only instances are bound
        if isinstance(block, Section) and block.title == PARAMETERS:
            if block.term in signature.outputs and not names & {block.term, block.term + "_"}:
                outputs.append(dataclasses.replace(block, title=RETURNS))
                continue
            if block.term not in names and block.term + "_" in names:
                block = dataclasses.replace(block, term=block.term + "_")
        elif isinstance(block, Section) and block.title == RETURNS and signature.returns == "None":
            block = dataclasses.replace(block, title="Status (a failure is raised)")
        kept.append(block)
    return (*kept, *outputs)

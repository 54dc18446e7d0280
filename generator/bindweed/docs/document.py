"""A doc comment once its markup is understood. Every string in it is plain text."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class Span(NamedTuple):
    kind: Literal["text", "code", "emphasis", "strong", "math", "display", "link", "name"]
    text: str
    target: str = ""  # a link's URL; a name's path in the package


@dataclass(frozen=True)
class Paragraph:
    spans: tuple[Span, ...]
    keeps_lines: bool = False  # an indented passage


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[Paragraph, ...], ...]  # of equal length; the first has the headings


@dataclass(frozen=True)
class Items:
    items: tuple["Document", ...]
    numbered: bool


@dataclass(frozen=True)
class Section:
    """A titled part. Those with a `term` are the entries of a list, such as the parameters."""

    title: str
    body: "Document"
    term: str = ""


@dataclass(frozen=True)
class Copy:
    """A request for another declaration's comment. `Comments` fills in those at the top level."""

    name: str
    arguments: str | None  # the text between the parentheses that pick an overload
    part: str  # "doc", "brief" or "details"


Block = Paragraph | Code | Table | Items | Section | Copy
Document = tuple[Block, ...]

PARAMETERS = "Parameters"
TEMPLATE_PARAMETERS = "Template parameters"
RETURNS = "Returns"
RAISES = "Raises"


def grouped(document: Document) -> list[Block | list[Section]]:
    """The blocks, with each run of entries under one title as a list."""
    groups: list[Block | list[Section]] = []
    for block in document:
        if not (isinstance(block, Section) and block.term):
            groups.append(block)
        elif groups and isinstance(run := groups[-1], list) and run[0].title == block.title:
            run.append(block)
        else:
            groups.append([block])
    return groups

"""A document as the text of a docstring, in the layout that editors know as Google's."""

import functools
import re

from bindweed.docs import formulas
from bindweed.docs.document import (
    Block,
    Code,
    Document,
    Items,
    Paragraph,
    Section,
    Span,
    Table,
    grouped,
)

WIDTH = 80
_NARROWEST = 40


def render(document: Document, width: int = WIDTH, lead: str = "") -> str:
    """`lead` goes before the first word."""
    parts = []
    if lead and not (document and isinstance(document[0], Paragraph)):
        parts, lead = [lead.rstrip()], ""
    for group in grouped(document):
        if isinstance(group, list):
            entries = [entry(section.term, section.body, width - 4) for section in group]
            parts.append(f"{group[0].title}:\n" + indent("\n".join(entries)))
        else:
            parts.append(_block(group, width, lead))
        lead = ""
    return "\n\n".join(parts)


def entry(term: str, body: Document, width: int) -> str:
    """`term: body`, with the lines after the first indented."""
    return indent(render(body, width - 4, f"{term}: "))[4:] if body else term


def indent(text: str, margin: str = "    ") -> str:
    return "\n".join([margin + line if line else line for line in text.split("\n")])


def _block(block: Block, width: int, lead: str) -> str:
    match block:
        case Paragraph(spans, keeps_lines=True):
            return lead + indent("".join(map(_span, spans)))
        case Paragraph(spans):
            return "\n".join(_line(width).findall(lead + "".join(map(_span, spans))))
        case Code(text):
            return indent(text)
        case Table(rows):
            texts = [["".join(map(_span, cell.spans)) for cell in row] for row in rows]
            widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
            texts.insert(1, ["-" * each for each in widths])
            return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in texts)
        case Items(items, numbered):
            lines = []
            for number, item in enumerate(items, 1):
                marker = f"{number}. " if numbered else "- "
                body = indent(render(item, width - len(marker)), " " * len(marker))
                lines.append(marker + body[len(marker) :])
            return "\n".join(lines)
        case Section(title, body):
            return f"{title}:\n{indent(render(body, width - 4))}".rstrip()
        case _:
            return f"See `{block.name}`."


@functools.cache
def _line(width: int) -> re.Pattern[str]:
    """Matches one filled line, many times faster than `textwrap` finds it."""
    return re.compile(rf"\S(?:.{{0,{max(width, _NARROWEST) - 2}}}\S)?(?!\S)|\S+")


def _span(span: Span) -> str:
    match span.kind:
        case "code" | "name":
            return f"`{span.text}`"
        case "math" | "display":
            return f"`{formulas.as_text(span.text)}`"
        case "link" if span.text != span.target:
            return f"{span.text} ({span.target})"
        case _:
            return span.text

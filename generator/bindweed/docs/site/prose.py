"""Documents and signatures as docutils nodes. No text passes through a markup language."""

import re
from itertools import groupby

from docutils import nodes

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
from bindweed.docs.site import mathml
from bindweed.docs.site.catalog import Catalog

Nodes = list[nodes.Node]

_DOTTED_NAME = re.compile(r"(\w+(?:\.\w+)*)")
_ADMONITIONS: dict[str, type[nodes.Element]] = {"Note": nodes.note, "Warning": nodes.warning}
_STYLES = {"code": nodes.literal, "emphasis": nodes.emphasis, "strong": nodes.strong}


def cpp_block(text: str) -> nodes.literal_block:
    return nodes.literal_block(text, text, language="cpp", force=True)


def table(rows: list[list[Nodes]]) -> nodes.table:
    """The first row has the headings."""
    head, *body = (nodes.row("", *(nodes.entry("", *cell) for cell in row)) for row in rows)
    columns = [nodes.colspec(colwidth=1) for _ in rows[0]]
    parts = [*columns, nodes.thead("", head), nodes.tbody("", *body)]
    return nodes.table("", nodes.tgroup("", *parts, cols=len(columns)), classes=["colwidths-auto"])


def docstring(text: str) -> Nodes:
    """A docstring written by hand: paragraphs, indented code and `code`."""
    result: Nodes = []
    for passage in filter(None, text.split("\n\n")):
        if passage.startswith(" "):
            result.append(nodes.literal_block(passage, passage, language="python", force=True))
        else:
            pieces = enumerate(passage.split("`"))
            spans = [nodes.literal("", each) if i % 2 else nodes.Text(each) for i, each in pieces]
            result.append(nodes.paragraph("", "", *spans))
    return result


class Prose:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def link(self, name: str, shown: nodes.Node) -> nodes.Node:
        """`shown`, as a link to an absolute name if the reference describes it."""
        address = self._catalog.address(name)
        return nodes.reference("", "", shown, refuri=address, internal=True) if address else shown

    def linked(self, source: str) -> Nodes:
        """Python source, with a link on each of the package's names."""
        pieces = filter(None, _DOTTED_NAME.split(source))
        runs = groupby(pieces, lambda piece: self._catalog.address(piece) and piece)
        return [self.link(name or "", nodes.Text("".join(run))) for name, run in runs]

    def blocks(self, document: Document) -> Nodes:
        return [
            self._entries(group) if isinstance(group, list) else self._block(group)
            for group in grouped(document)
        ]

    def _entries(self, sections: list[Section]) -> nodes.Node:
        items = []
        for section in sections:
            body = self.blocks(section.body)
            if not (body and isinstance(body[0], nodes.paragraph)):
                body.insert(0, nodes.paragraph())
            assert isinstance(body[0], nodes.paragraph)
            body[0][:0] = [nodes.strong("", section.term), nodes.Text(": " if section.body else "")]
            items.append(nodes.list_item("", *body))
        return _field(sections[0].title, [nodes.bullet_list("", *items)])

    def _block(self, block: Block) -> nodes.Node:
        match block:
            case Paragraph(spans, keeps_lines):
                kind = nodes.literal_block if keeps_lines else nodes.paragraph
                return kind("", "", *map(self._span, spans))
            case Code(text):
                return cpp_block(text)
            case Table(rows):
                return table([[[self._block(cell)] for cell in row] for row in rows])
            case Items(items, numbered):
                children = [nodes.list_item("", *self.blocks(item)) for item in items]
                return (nodes.enumerated_list if numbered else nodes.bullet_list)("", *children)
            case Section(title, body) if title in _ADMONITIONS:
                return _ADMONITIONS[title]("", *self.blocks(body))
            case Section(title, body):
                return _field(title, self.blocks(body))
            case _:
                return nodes.paragraph("", f"See {block.name}.")

    def _span(self, span: Span) -> nodes.Node:
        label = {"text": span.target, "code": span.text}.get(span.kind, "")
        if address := self._catalog.outside_links.address(label):
            return nodes.reference("", span.text, refuri=address)
        match span.kind:
            case "text":
                return nodes.Text(span.text)
            case "name":
                return self.link(self._catalog.name(span.target), nodes.literal("", span.text))
            case "link":
                return nodes.reference("", span.text, refuri=span.target)
            case "math" | "display":
                markup = mathml.from_latex(span.text, display=span.kind == "display")
                return nodes.raw("", markup, format="html")
            case _:
                return _STYLES[span.kind]("", span.text)


def _field(title: str, body: Nodes) -> nodes.Node:
    field = nodes.field("", nodes.field_name("", title), nodes.field_body("", *body))
    return nodes.field_list("", field)

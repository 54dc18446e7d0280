"""Collects the text that the search page shows under each result."""

import json
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from bindweed.docs.site import manual
from bindweed.docs.site.catalog import FOLDER

SCRIPT = "excerpts.js"


def install(app: Sphinx) -> None:
    passages: dict[str, list[str]] = {}  # by page, or by the anchor of an entry of the reference

    def collect(app: Sphinx, tree: nodes.document, page: str) -> None:
        if page.startswith(f"{FOLDER}/"):
            passages[page] = _passages(tree)[1:2]  # the first only says where it is
            for entry in tree.findall(nodes.container):
                passages.update(dict.fromkeys(entry["ids"], _passages(entry)[:1]))
        elif not page.startswith(f"{manual.FILES}/"):
            passages[page] = _passages(tree)

    def write(app: Sphinx, error: Exception | None) -> None:
        if not error:
            script = f"const EXCERPTS = {json.dumps(passages)};\n"
            Path(app.outdir, "_static", SCRIPT).write_text(script)

    app.connect("doctree-resolved", collect)
    app.connect("build-finished", write)


def _passages(root: nodes.Element) -> list[str]:
    """Its paragraphs, then the rows of its tables, and then its code."""
    prose = [p for p in root.findall(nodes.paragraph) if not isinstance(p.parent, nodes.entry)]
    rows = [row for body in root.findall(nodes.tbody) for row in body.children]
    code = root.findall(nodes.literal_block)
    return [" ".join(each.astext().split()) for each in [*prose, *rows, *code]]

"""Connects the reference's pages to Sphinx: its search, its sidebar and its inventory."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from bindweed.api import Module
from bindweed.docs.site import excerpts, manual
from bindweed.docs.site.catalog import Catalog
from bindweed.docs.site.page import Page

DIRECTIVE = "bindweed-reference"
FILE_DIRECTIVE = "bindweed-file"
STATIC = Path(__file__).with_name("static")

# With no icon named, a browser asks the server for one and logs the miss.
_HEAD = '<link rel="icon" href="data:,">'


def install(app: Sphinx, catalog: Catalog, files: dict[str, Path]) -> None:
    """`files` has the file that each of some pages shows."""

    class Reference(SphinxDirective):
        def run(self) -> list[nodes.Node]:
            subject = catalog.pages.get(self.env.docname)
            page = Page(catalog, subject)
            for name, kind in page.objects.items():
                self.env.domains.python_domain.note_object(name, kind, name)
            members = catalog.members(subject.path) if subject else []
            modules = [catalog.page_of(each.path) for each in members if isinstance(each, Module)]
            if modules:
                page.root.insert(1, _contents(self.env.docname, modules))
            return [page.root]

    class File(SphinxDirective):
        def run(self) -> list[nodes.Node]:
            file = files[self.env.docname]
            text, language = file.read_text("utf-8-sig", "replace"), manual.LANGUAGES[file.suffix]
            title = nodes.title("", self.env.docname.partition("/")[2])
            block = nodes.literal_block(text, text, language=language, force=True)
            return [nodes.section("", title, block, ids=["file"])]

    app.add_directive(DIRECTIVE, Reference)
    app.add_directive(FILE_DIRECTIVE, File)
    app.add_css_file("bindweed.css", priority=900)  # after the theme's
    app.add_js_file("bindweed.js")
    app.connect("html-page-context", _extend_head)
    excerpts.install(app)


def _contents(parent: str, pages: list[str]) -> nodes.Node:
    entries = [(None, page) for page in pages]
    return addnodes.toctree(
        parent=parent, entries=entries, includefiles=pages, hidden=True, glob=False, maxdepth=1
    )


def _extend_head(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    context["metatags"] = context.get("metatags", "") + _HEAD
    if page == "search":
        app.add_js_file(excerpts.SCRIPT)

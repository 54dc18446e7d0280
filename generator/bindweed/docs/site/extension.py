"""Connects the reference's pages to Sphinx: its search, its sidebar and its inventory."""

from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from bindweed.api import Module
from bindweed.docs.site.catalog import Catalog
from bindweed.docs.site.page import Page

DIRECTIVE = "bindweed-reference"

# With no icon named, a browser asks the server for one and logs the miss.
_HEAD = """
<link rel="icon" href="data:,">
<style>
dt.sig { white-space: pre-wrap; text-indent: 0 !important; padding-left: .5em !important }
.content { width: 54em }
.highlight-cpp pre { white-space: pre-wrap }
@media (max-width: 82em) { .content { width: auto; min-width: 0 } }
table.docutils td, table.docutils th { text-align: left }
</style>
"""


def install(app: Sphinx, catalog: Catalog) -> None:
    class Reference(SphinxDirective):
        def run(self) -> list[nodes.Node]:
            subject = catalog.pages[self.env.docname]
            page = Page(catalog, subject)
            for name, kind in page.objects.items():
                self.env.domains.python_domain.note_object(name, kind, name)
            members = catalog.members(subject.path)
            modules = [catalog.page_of(each.path) for each in members if isinstance(each, Module)]
            if modules:
                page.root.insert(1, _contents(self.env.docname, modules))
            return [page.root]

    app.add_directive(DIRECTIVE, Reference)
    app.connect("html-page-context", _extend_head)


def _contents(parent: str, pages: list[str]) -> nodes.Node:
    entries = [(None, page) for page in pages]
    return addnodes.toctree(
        parent=parent, entries=entries, includefiles=pages, hidden=True, glob=False, maxdepth=1
    )


def _extend_head(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    context["metatags"] = context.get("metatags", "") + _HEAD

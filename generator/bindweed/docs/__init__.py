"""Docstrings, stubs and the reference site, from the headers' comments and an `Api`."""

from bindweed.api import Api
from bindweed.docs import header_text, outside_links, stubs
from bindweed.docs.docstrings import Docstrings


def render(api: Api, doc_links: dict[str, str] | None = None) -> dict[str, str]:
    """The package's documentation files, by their path inside it. All are build products."""
    docstrings = Docstrings(api)
    return {
        "_docs.py": docstrings.module_source(),
        "py.typed": "",
        "_shim.pyi": stubs.OF_SHIM,
        header_text.FILE: header_text.dumps(api),
        outside_links.FILE: outside_links.dumps(doc_links or {}, api.version),
        **stubs.render(api, docstrings),
    }

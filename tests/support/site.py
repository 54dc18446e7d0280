"""Reads a built site."""

import functools
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.text = ""
        self.ids = set()
        self.links = []  # what a reader may follow
        self.resources = []  # what the browser loads
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.ids.add(attributes.get("id"))
        if address := attributes.get("href") or attributes.get("src"):
            (self.links if tag == "a" else self.resources).append(address)

    def handle_data(self, data):
        self.text += data


def faults(site):
    """Each link that leads nowhere, and each resource that needs a network."""
    read = functools.cache(Page)

    @functools.cache
    def exists(folder, address):
        parts = urlsplit(address)
        target = (folder / unquote(parts.path)).resolve()
        return target.is_file() and (
            not parts.fragment or unquote(parts.fragment) in read(target).ids
        )

    for path in sorted(site.resolve().rglob("*.html")):
        page = read(path)
        local = [link for link in page.links if not link.startswith(("https://", "http://"))]
        for address in {*local, *page.resources} - {"data:,"}:
            if not exists(path.parent, path.name + address if address[0] == "#" else address):
                yield f"{path.name}: {address}"

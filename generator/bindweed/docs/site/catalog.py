"""Which pages the reference has, and where each name is described."""

from pathlib import Path

from bindweed.api import Api, Class, Enum, Module
from bindweed.docs.comments import Comments
from bindweed.docs.outline import Member, members_by_parent
from bindweed.docs.outside_links import OutsideLinks
from bindweed.docs.site import runtime_page
from bindweed.docs.site.extras import Extras
from bindweed.support.dotted import join, parent

FOLDER = "reference"
RUNTIME_PAGE = f"{FOLDER}/{runtime_page.NAME}"

Subject = Module | Class | Enum


class Catalog:
    def __init__(self, api: Api, package: Path) -> None:
        self.api = api
        self.comments = Comments(api)
        self.extras = Extras(package)
        self.outside_links = OutsideLinks(package)
        self._members = members_by_parent(api)
        subjects: list[Subject] = [*api.modules, *api.classes, *api.enums]
        self.pages = {self.page_of(each.path): each for each in subjects}
        self.classes = {self.name(each.path): each for each in api.classes}
        # Signatures name the runtime's classes without their module.
        self._addresses = {
            name: f"{runtime_page.NAME}.html#{runtime_page.NAME}.{name}"
            for name in runtime_page.CLASSES
        }
        for subject in self.pages.values():
            self._add_addresses(subject)

    def _add_addresses(self, subject: Subject) -> None:
        name = self.name(subject.path)
        self._addresses[name] = f"{name}.html"
        for member in self.members(subject.path):
            own = self.name(member.path)
            self._addresses.setdefault(own, f"{name}.html#{own}")
        for mixin in filter(None, map(self.extras.find, getattr(subject, "bases", ()))):
            for own in (f"{name}.{method.name}" for method in mixin.methods):
                self._addresses.setdefault(own, f"{name}.html#{own}")
        if isinstance(subject, Enum):
            for enumerator in subject.members:
                own = f"{name}.{enumerator.name}"
                outside = f"{parent(name)}.{enumerator.name}"
                for spelling in [own] if subject.scoped else [own, outside]:
                    self._addresses[spelling] = f"{name}.html#{own}"

    def name(self, path: str) -> str:
        return join(self.api.package, path)

    def page_of(self, path: str) -> str:
        return f"{FOLDER}/{self.name(path)}"

    def members(self, path: str) -> list[Member]:
        return self._members[path]

    def address(self, name: str) -> str | None:
        """The URL of an absolute name, from any page of the reference."""
        return self._addresses.get(name)

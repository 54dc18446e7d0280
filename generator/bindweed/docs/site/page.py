"""One page of the reference: a module, a class or an enum."""

from collections.abc import Sequence
from typing import TypeVar

from docutils import nodes
from sphinx import addnodes

from bindweed.api import Alias, Class, Constant, Enum, Field, Function, Module
from bindweed.docs import signatures
from bindweed.docs.document import Paragraph
from bindweed.docs.names import Commented
from bindweed.docs.outline import Member
from bindweed.docs.site.catalog import Catalog, Subject
from bindweed.docs.site.extras import Definition
from bindweed.docs.site.prose import Nodes, Prose, cpp_block, docstring, table
from bindweed.support.dotted import last_name, parent

M = TypeVar("M", bound=Member)


def _section(title: str, identifier: str, body: Nodes) -> nodes.section:
    return nodes.section("", nodes.title("", title), *body, ids=[identifier])


def _line(*children: nodes.Node) -> nodes.paragraph:
    return nodes.paragraph("", "", *children)


def _table(headings: Sequence[str], rows: list[list[Nodes]]) -> Nodes:
    return [table([[[nodes.paragraph("", each)] for each in headings], *rows])] if rows else []


class Page:
    """`root` is its content, and `objects` has the kind of each absolute name that it anchors."""

    def __init__(self, catalog: Catalog, subject: Subject) -> None:
        self._catalog = catalog
        self._prose = Prose(catalog)
        name = catalog.name(subject.path)
        self.objects = {name: "module" if isinstance(subject, Module) else "class"}
        parts = self._members(subject)
        sections = [
            _section(title, title.lower().replace(" ", "-") + "-section", body)
            for title, body in parts.items()
            if body
        ]
        self.root = _section(name, name, [*self._introduction(subject), *sections])

    def _introduction(self, subject: Subject) -> Nodes:
        if isinstance(subject, Module):
            about_ffi = "Its attribute ffi is a cffi.FFI that knows the C types."
            return [nodes.paragraph("", about_ffi)] if subject.has_ffi else []
        scope = self._catalog.name(parent(subject.path))
        if isinstance(subject, Enum):
            bases = ["enum.IntFlag" if subject.flag else "enum.IntEnum"]
        else:
            bases = [base for base in subject.bases if "._" not in base]
        line = _line(nodes.Text("In "), self._code(scope), nodes.Text("."))
        if bases:
            line += [
                nodes.Text(" Bases: "),
                self._code(signatures.readable(", ".join(bases))),
                nodes.Text("."),
            ]
        if isinstance(subject, Enum) and not subject.scoped:
            line += [nodes.Text(" Its members also stand in "), self._code(scope), nodes.Text(".")]
        return [line, *self._description(subject)]

    def _members(self, subject: Subject) -> dict[str, Nodes]:
        if isinstance(subject, Enum):
            return {"Members": self._enumerators(subject)}
        members = self._catalog.members(subject.path)
        in_class = isinstance(subject, Class)

        def only(kind: type[M]) -> list[M]:
            return [member for member in members if isinstance(member, kind)]

        constructors = [each for each in only(Function) if last_name(each.path) == "__init__"]
        functions = [each for each in only(Function) if last_name(each.path) != "__init__"]
        aliases = [each for each in only(Alias) if not self._catalog.extras.find(each.target)]
        return {
            "Modules": self._summary(only(Module)),
            "Constructors": [self._function(each) for each in constructors],
            "Nested classes" if in_class else "Classes": self._summary(only(Class)),
            "Nested enums" if in_class else "Enums": self._summary(only(Enum)),
            "Fields": [self._field(each) for each in only(Field)],
            "Methods" if in_class else "Functions": [self._function(each) for each in functions],
            "Written in Python": self._extras(subject, members),
            "Constants": [self._constant(each) for each in only(Constant)],
            "Aliases": [self._alias(each) for each in aliases],
        }

    def _code(self, source: str) -> nodes.Node:
        return nodes.literal("", "", *self._prose.linked(source))

    def _description(self, declaration: Commented) -> Nodes:
        source = getattr(declaration, "declaration", "")
        blocks = self._prose.blocks(self._catalog.comments.read(declaration))
        return [*blocks, cpp_block(source)] if source else blocks

    def _summary(self, subjects: Sequence[Subject]) -> Nodes:
        rows: list[list[Nodes]] = []
        for subject in sorted(subjects, key=lambda subject: subject.path):
            document = () if isinstance(subject, Module) else self._catalog.comments.read(subject)
            brief = tuple(block for block in document[:1] if isinstance(block, Paragraph))
            shown = nodes.literal("", last_name(subject.path))
            link = self._prose.link(self._catalog.name(subject.path), shown)
            rows.append([[_line(link)], self._prose.blocks(brief)])
        return _table(("Name", "Description"), rows)

    def _enumerators(self, enum: Enum) -> Nodes:
        rows: list[list[Nodes]] = []
        for member in enum.members:
            name = self._catalog.name(f"{enum.path}.{member.name}")
            self.objects[name] = "attribute"
            shown = _line(nodes.inline("", "", nodes.literal("", member.name), ids=[name]))
            value = hex(member.value) if enum.flag else str(member.value)
            rows.append([[shown], [nodes.paragraph("", value)], self._description(member)])
        return _table(("Member", "Value", "Description"), rows)

    def _entry(self, path: str, kind: str, variants: list[tuple[str, Nodes]]) -> nodes.Node:
        """Each variant is a heading, which starts with the name, and what is said under it."""
        name = self._catalog.name(path)
        self.objects[name] = kind
        entry = nodes.container(ids=[name])
        for heading, body in variants:
            own = heading.partition("(")[0].partition(":")[0].partition(" =")[0]
            signature = addnodes.desc_signature("", "", addnodes.desc_name("", own))
            signature += self._prose.linked(heading[len(own) :])
            content = addnodes.desc_content("", *body)
            entry += addnodes.desc("", signature, content, domain="", objtype=kind, classes=["py"])
        return entry

    def _function(self, function: Function) -> nodes.Node:
        prefix = "static " if function.kind == "static" else ""
        variants = [
            (
                prefix + signatures.show(function, each, self._catalog.comments.resolver(each)),
                self._description(each),
            )
            for each in function.signatures
        ]
        kind = "function" if function.kind == "function" else "method"
        return self._entry(function.path, kind, variants)

    def _field(self, field: Field) -> nodes.Node:
        heading = f"{last_name(field.path)}: {signatures.readable(field.annotation)}"
        note = [nodes.paragraph("", "Read-only.")] if field.accepts is None else []
        return self._entry(field.path, "attribute", [(heading, [*note, *self._description(field)])])

    def _constant(self, constant: Constant) -> nodes.Node:
        heading = f"{last_name(constant.path)}: {signatures.readable(constant.annotation)}"
        heading += "" if constant.value is None else f" = {constant.value!r}"
        return self._entry(constant.path, "data", [(heading, self._description(constant))])

    def _alias(self, alias: Alias) -> nodes.Node:
        note: Nodes = [nodes.paragraph("", "An old name: it warns.")] if alias.deprecated else []
        heading = f"{last_name(alias.path)} = {signatures.readable(alias.target)}"
        return self._entry(alias.path, "data", [(heading, note)])

    def _extras(self, subject: Module | Class, members: list[Member]) -> Nodes:
        find = self._catalog.extras.find
        found = {each.path: find(each.target) for each in members if isinstance(each, Alias)}
        for mixin in filter(None, map(find, subject.bases if isinstance(subject, Class) else ())):
            found |= {f"{subject.path}.{method.name}": method for method in mixin.methods}
        hidden = {member.path for member in members if not isinstance(member, Alias)}
        return [
            self._extra(path, each) for path, each in found.items() if each and path not in hidden
        ]

    def _extra(self, path: str, definition: Definition) -> nodes.Node:
        methods = [self._extra(f"{path}.{method.name}", method) for method in definition.methods]
        body = [*docstring(definition.docstring), *methods]
        return self._entry(path, "function", [(last_name(path) + definition.signature, body)])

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
from bindweed.docs.site import runtime_page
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


def _index(links: Nodes) -> Nodes:
    """A compact list of names, for a section whose entries are long."""
    spaced = [each for link in links for each in (link, nodes.Text(", "))][:-1]
    return [nodes.paragraph("", "", *spaced, classes=["name-index"])] if links else []


class Page:
    """`root` is its content, and `objects` has the kind of each absolute name that it anchors."""

    def __init__(self, catalog: Catalog, subject: Subject | None) -> None:
        """With no subject, it is the page of the runtime."""
        self._catalog = catalog
        self._prose = Prose(catalog)
        name = catalog.name(subject.path) if subject else runtime_page.NAME
        self.objects = {name: "class" if isinstance(subject, Class | Enum) else "module"}
        if subject is None:
            classes = runtime_page.definitions().items()
            entries = [self._extra(f"{name}.{own}", each) for own, each in classes]
            about = nodes.paragraph("", "The classes that every generated package shares.")
            self.root = _section(name, name, [about, *entries])
            return
        sections = [
            _section(title, title.lower().replace(" ", "-") + "-section", body)
            for title, body in self._members(subject).items()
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
            "Methods" if in_class else "Functions": [
                *_index([self._name_link(each.path) for each in functions if len(functions) > 1]),
                *map(self._function, functions),
            ],
            "Written in Python": self._extras(subject, members),
            "Inherited": self._inherited(subject) if isinstance(subject, Class) else [],
            "Constants": [self._constant(each) for each in only(Constant)],
            "Aliases": [self._alias(each) for each in aliases],
        }

    def _code(self, source: str) -> nodes.Node:
        return nodes.literal("", "", *self._prose.linked(source))

    def _description(self, declaration: Commented) -> Nodes:
        source = getattr(declaration, "declaration", "")
        blocks = self._prose.blocks(self._catalog.comments.read(declaration))
        says_nothing = source in ("", "enum", "struct", "union")  # as for an unnamed type
        return blocks if says_nothing else [*blocks, cpp_block(source)]

    def _name_link(self, path: str) -> nodes.Node:
        return self._prose.link(self._catalog.name(path), nodes.literal("", last_name(path)))

    def _brief(self, declaration: Commented) -> Nodes:
        document = self._catalog.comments.read(declaration)
        return self._prose.blocks(tuple(b for b in document[:1] if isinstance(b, Paragraph)))

    def _own_names(self, cls: Class) -> list[str]:
        """The paths of its methods and fields, also of those that are written in Python."""
        members = self._catalog.members(cls.path)
        paths = [each.path for each in members if isinstance(each, Function | Field)]
        for mixin in filter(None, map(self._catalog.extras.find, cls.bases)):
            paths += [f"{cls.path}.{method.name}" for method in mixin.methods]
        return [each for each in paths if not last_name(each).startswith("_")]

    def _inherited(self, cls: Class) -> Nodes:
        seen, rows = set(map(last_name, self._own_names(cls))), list[list[Nodes]]()
        bases = list(cls.bases)
        for name in bases:  # grows as it is walked
            if base := self._catalog.classes.get(name):
                bases += [each for each in base.bases if each not in bases]
                new = [each for each in self._own_names(base) if last_name(each) not in seen]
                seen.update(map(last_name, new))
                if new:
                    rows.append([[_line(self._code(name))], _index([*map(self._name_link, new)])])
        if "close" not in seen and any(last_name(each) == "Object" for each in bases):
            address = f"{self._catalog.address('Object')}.close"
            close = nodes.reference(
                "", "", nodes.literal("", "close"), refuri=address, internal=True
            )
            rows.append([[_line(self._code("Object"))], _index([close])])
        return _table(("From", "Members"), rows)

    def _summary(self, subjects: Sequence[Subject]) -> Nodes:
        rows: list[list[Nodes]] = []
        for subject in sorted(subjects, key=lambda subject: subject.path):
            brief = [] if isinstance(subject, Module) else self._brief(subject)
            rows.append([[_line(self._name_link(subject.path))], brief])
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

    def _entry(self, name: str, kind: str, variants: list[tuple[str, Nodes]]) -> nodes.Element:
        """Each variant is a heading, which starts with the name, and what is said under it."""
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
        entry = self._entry(self._catalog.name(function.path), kind, variants)
        if len(variants) > 2:
            for number, variant in enumerate(entry.findall(addnodes.desc), 1):
                variant["ids"] = [f"{entry['ids'][0]}-{number}"]
            entry[:0] = self._differences(function, entry["ids"][0])
        return entry

    def _differences(self, function: Function, anchor: str) -> Nodes:
        """A row for each overload, with its parameters. Those that set it apart are bold."""
        lists = [[(p.name, p.annotation) for p in each.parameters] for each in function.signatures]
        rows: list[list[Nodes]] = []
        for number, (own, signature) in enumerate(zip(lists, function.signatures, strict=True), 1):
            alike = [other for other in lists if other is not own and set(other) & set(own)]
            names: Nodes = [
                nodes.Text(each[0])
                if alike and all(each in other for other in alike)
                else nodes.strong("", each[0])
                for each in own
            ]
            link = nodes.reference("", f"Overload {number}", refid=f"{anchor}-{number}")
            takes = _index(names) or [nodes.paragraph("", "nothing")]
            rows.append([[_line(link)], takes, self._brief(signature)])
        return _table((last_name(function.path.removesuffix(".__init__")), "Takes", "Does"), rows)

    def _field(self, field: Field) -> nodes.Node:
        heading = f"{last_name(field.path)}: {signatures.readable(field.annotation)}"
        note = [nodes.paragraph("", "Read-only.")] if field.accepts is None else []
        return self._entry(
            self._catalog.name(field.path),
            "attribute",
            [(heading, [*note, *self._description(field)])],
        )

    def _constant(self, constant: Constant) -> nodes.Node:
        heading = f"{last_name(constant.path)}: {signatures.readable(constant.annotation)}"
        heading += "" if constant.value is None else f" = {constant.value!r}"
        return self._entry(
            self._catalog.name(constant.path), "data", [(heading, self._description(constant))]
        )

    def _alias(self, alias: Alias) -> nodes.Node:
        note: Nodes = [nodes.paragraph("", "An old name: it warns.")] if alias.deprecated else []
        heading = f"{last_name(alias.path)} = {signatures.readable(alias.target)}"
        return self._entry(self._catalog.name(alias.path), "data", [(heading, note)])

    def _extras(self, subject: Module | Class, members: list[Member]) -> Nodes:
        find = self._catalog.extras.find
        found = {each.path: find(each.target) for each in members if isinstance(each, Alias)}
        for mixin in filter(None, map(find, subject.bases if isinstance(subject, Class) else ())):
            found |= {f"{subject.path}.{method.name}": method for method in mixin.methods}
        hidden = {member.path for member in members if not isinstance(member, Alias)}
        return [
            self._extra(self._catalog.name(path), each)
            for path, each in found.items()
            if each and path not in hidden
        ]

    def _extra(self, name: str, definition: Definition) -> nodes.Node:
        methods = [self._extra(f"{name}.{method.name}", method) for method in definition.methods]
        body = [*docstring(definition.docstring), *methods]
        return self._entry(name, "function", [(last_name(name) + definition.signature, body)])

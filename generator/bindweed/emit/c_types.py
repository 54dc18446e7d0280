"""The C declarations for a package's `ffi`: what users need to make handles and out-pointers."""

import re

from bindweed.emit.output import identifier
from bindweed.ir import Declaration, Library, Record, Type, Variable

_KNOWN_TO_CFFI = re.compile(r"bool|FILE|wchar_t|char\d+_t|s?size_t|ptrdiff_t|u?int\w*_t")


class CTypes:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._tags: dict[str, None] = {}
        self._defined: dict[str, str] = {}

    def spell(self, of: Type, declarator: str = "") -> str:
        """cffi ignores `const`, and an enum is as good as its integer."""
        of = of if of.kind == "array" else of.plain
        if of.kind == "array":
            return self.spell(of.item, f"{declarator}[{of.size}]")
        if of.kind == "pointer":
            known = of.item.kind not in ("function", "array", "mapped", "unsupported")
            return f"{self.spell(of.item) if known else 'void'} * {declarator}".strip()
        if of.kind == "enum":
            return self.spell(of.item, declarator)
        return f"{self._tag(of.name) if of.kind == 'record' else of.name} {declarator}".strip()

    def _tag(self, spelling: str) -> str:
        record = self._library.records.get(spelling)
        name = record.qualified if record else spelling.removeprefix("struct ")
        name = name if re.fullmatch(r"\w+", name, re.ASCII) else f"{identifier(name)}_"
        tag = f"{record.keyword if record else 'struct'} {name}"
        self._tags[tag] = None
        return tag

    def finish(self) -> tuple[list[str], dict[str, str]]:
        """The declarations, and the C name of each bound struct by its Python path."""
        library, typedefs = self._library, {}
        plain = [r for r in library.records.values() if not r.namespaces and "plain" in r.traits]
        for record in plain:
            self._define(record)
        named: dict[Declaration, Type] = {each: each.type for each in library.records.values()}
        named |= {each: each.underlying for each in library.enums.values()}
        own_names = [(d.name, of) for d, of in named.items() if not d.namespaces and not d.parent]
        aliases = [(a.name, a.type) for a in library.aliases if not a.namespaces and not a.parent]
        for name, of in [*own_names, *aliases]:
            is_new = re.fullmatch(r"\w+", name, re.ASCII) and not _KNOWN_TO_CFFI.fullmatch(name)
            if is_new and self._is_c(of, by_value=False):
                typedefs[name] = f"typedef {self.spell(of, name)};"
        known = [*plain, *(each for each in library.records.values() if each.implied)]
        structs = {record.path: self._tag(record.spelling) for record in known if record.bound}
        tags = [f"{tag};" for tag in self._tags]
        return [*tags, *filter(None, self._defined.values()), *typedefs.values()], structs

    def _is_c(self, of: Type, by_value: bool = True) -> bool:
        if of.kind == "array":
            return of.size > 0 and self._is_c(of.item)
        if of.kind == "record" and by_value:
            record = self._library.records.get(of.name)
            return bool(record and "plain" in record.traits and self._define(record))
        return of.kind in ("bool", "char", "integer", "float", "enum", "pointer", "record")

    def _define(self, record: Record) -> str:
        if record.spelling not in self._defined and record.size:
            fields = record.fields
            regular = fields and not (record.packed or record.has_private_data or record.bases)
            if regular and all(map(self._is_regular, fields)):
                members = [f"{self.spell(each.type, each.name)};" for each in fields]
            else:  # of the right size, at least
                members = [f"char bytes[{record.size}];"]
            body = "".join(f"    {member}\n" for member in members)
            self._defined[record.spelling] = f"{self._tag(record.spelling)} {{\n{body}}};"
        return self._defined.get(record.spelling, "")

    def _is_regular(self, field: Variable) -> bool:
        spelled = re.fullmatch(r"\w+", field.name, re.ASCII)
        return (
            bool(spelled) and not field.overlaid and not field.bit_width and self._is_c(field.type)
        )

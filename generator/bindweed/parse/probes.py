"""Ask the compiler what no cursor tells: the values of macros, and what each class can do.

The probes are compiled as C++, after the same lines that the shim starts with.
"""

import codecs
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from typing import Any

from bindweed.ir import VOID, Alias, Function, Record, Template, Type, Variable
from bindweed.parse import libclang, macros, parsing
from bindweed.parse.declarations import Reader
from bindweed.parse.libclang import Cursor, Kind, kind_of
from bindweed.parse.requests import Requests
from bindweed.parse.types import TypeReader
from bindweed.preset.inputs import Inputs

_TRAITS = {
    "default": "__is_constructible({0})",
    "zeroed": "__is_trivially_constructible({0})",
    "copy": "__is_constructible({0}, const {0} &)",
    "plain": "__is_trivially_copyable({0})",
    "assign": "__is_assignable({0} &, const {0} &)",
    "destroy": "__is_destructible({0})",
    "abstract": "__is_abstract({0})",
    "polymorphic": "__is_polymorphic({0})",
    "final": "__is_final({0})",
    "aggregate": "__is_aggregate({0})",
}
_EXCEPTIONS = {
    "invalid_argument": "ValueError",
    "out_of_range": "IndexError",
    "bad_alloc": "MemoryError",
    "exception": "RuntimeError",
}
_TRAITS |= {name: f"__is_base_of(std::{name}, {{0}})" for name in _EXCEPTIONS}

_SETTING = [
    "#include <stdexcept>",
    "#include <type_traits>",
    "namespace bindweed { template <class T> T &some(); }",
    "namespace bindweed { template <class T> using Complex = std::conditional_t<"
    "sizeof(T) == 4, _Complex float, std::conditional_t<sizeof(T) == 8, _Complex double,"
    " _Complex long double>>; }",
    "namespace bindweed { template <class T> using Unnamed ="
    " std::remove_cv_t<std::remove_pointer_t<std::remove_all_extents_t<T>>>; }",
]
_NO_VALUE = "it is a macro with no value"


class Probes:
    def __init__(self, reader: Reader, preamble: list[str]) -> None:
        self._reader, self._library = reader, reader.library
        self._lines = [*_SETTING, *preamble]
        self._answers: dict[int, Callable[[Cursor], None]] = {}  # by line
        self._types = TypeReader(reader.types.maps)
        self._types.hidden_tags = reader.types.hidden_tags
        self._functions = {each.qualified for each in self._library.functions}
        self._only_constant: set[Variable] = set()  # macros that the shim would read otherwise

    def _ask(self, expression: str, answer: Callable[[Cursor], None]) -> None:
        number = len(self._lines) + 1
        self._lines.append(f"static const auto bindweed_{number} = {expression};")
        self._answers[number] = answer

    def add_record(self, record: Record) -> None:
        """One number answers all: a bit for each trait, and the size above the lowest 16."""
        tests = [test.format(record.spelling) for test in _TRAITS.values()]
        bits = " | ".join(f"{test} << {bit}" for bit, test in enumerate(tests))
        self._ask(f"sizeof({record.spelling}) << 16 | {bits}", partial(_set_traits, record))

    def add_range(self, record: Record, begin: str) -> None:
        """`begin` is the expression for its first iterator, with {} for the object."""
        for is_const in (False, True):
            first = begin.format(f"bindweed::some<{'const ' * is_const}{record.spelling}>()")
            asked = f"static_cast<decltype(*{first}) (*)()>(nullptr)"  # which keeps a reference
            self._ask(asked, partial(self._set_item, record, is_const))

    def _set_item(self, record: Record, is_const: bool, probe: Cursor) -> None:
        if signature := self._types.read(probe.type).callback:
            record.items[is_const] = signature.item

    def add_macros(self, cursors: dict[str, Cursor], wanted: Requests) -> None:
        bodies = {name: libclang.tokens(cursor)[1:] for name, cursor in cursors.items()}
        safe = macros.expressions(bodies)
        renamed = self._library.renamed
        self._lines += [
            f"#define {old} {new}" for old, new in renamed.items() if old not in cursors
        ]
        for name, cursor in cursors.items():
            self._add_macro(cursor, bodies[name], name in safe, wanted)

    def _add_macro(self, cursor: Cursor, body: list[str], safe: bool, wanted: Requests) -> None:
        name = cursor.spelling
        common: dict[str, Any] = {"name": name, "qualified": name, "spelling": name}
        common["text"] = f"#define {name} {' '.join(body)}"
        common["comment"] = self._reader.types.comments.of(cursor)
        if libclang.is_function_like_macro(cursor):
            names = [each for each in body[1 : body.index(")")] if each not in (",", "...")]
            self._function_like(names, wanted, common)
        elif len(body) == 1 and body[0] in self._functions and body[0] != name:
            self._library.aliases.append(Alias(type=VOID, target=body[0], **common))
        else:
            macro = Variable(kind="macro", skipped=_NO_VALUE, **common)
            self._library.variables.append(macro)
            if not self._library.renamed.keys().isdisjoint(body):
                self._only_constant.add(macro)
            if safe:
                self._lines.append(f"#ifdef {name}")
                self._ask(name, partial(self._set_value, macro))
                self._lines.append("#endif")

    def _function_like(self, names: list[str], wanted: Requests, common: dict[str, Any]) -> None:
        def make(bare: Function) -> Function:
            pairs = zip(bare.parameters, chain(names, repeat("")), strict=False)
            parameters = [replace(each, name=name) for each, name in pairs]
            return Function(kind="function", parameters=parameters, result=bare.result, **common)

        if overloads := wanted.overloads(common["name"], make):
            functions = self._library.functions  # the macro hides a variadic function of its name
            functions[:] = [f for f in functions if not (f.variadic and f.name == common["name"])]
            functions += overloads
            return
        reason = "it is a function-like macro, and the preset gives no `signature`"
        self._library.templates.append(Template(skipped=reason, **common))

    def _set_value(self, macro: Variable, probe: Cursor) -> None:
        of, value = self._types.read(probe.type), libclang.evaluate(probe)
        text = libclang.printed(probe).partition(" = ")[2]
        if text.startswith("{"):
            return  # a struct's initializer, to which `auto` gives a type that it does not have
        if re.fullmatch(r"\(*(__null|nullptr)\)*", text):
            of, value = Type("pointer", args=(VOID,), const=True), None
            macro.spelling = "nullptr"
        if literal := re.fullmatch(r'\(*("(?:\\.|[^"\\])*")\)*', text):
            # Clang's own evaluation stops at a zero. It prints C escapes that Python shares.
            data = codecs.decode(literal[1][1:-1], "unicode_escape").encode("latin-1")
            value = data.decode("utf-8", "surrogateescape")
        if value is None and any(map(_calls_function, libclang.children(probe, recursive=True))):
            macro.skipped = "it is a macro that calls a function"
            return
        if of.points_to("function"):
            of = Type("pointer", args=(VOID,), const=True)  # a sentinel, as a rule
            macro.spelling = f"reinterpret_cast<void *>({macro.name})"
        macro.type, macro.skipped = of, ""
        macro.value = None if of.kind == "enum" else value
        if macro in self._only_constant and macro.value is None:
            macro.skipped = "it is a macro that uses a name which C++ has taken"

    def run(self, inputs: Inputs) -> None:
        if not self._answers:
            return
        parsed = parsing.parse(inputs, "c++", self._lines, probing=True)
        for cursor in libclang.children(parsed.unit.cursor):
            if kind_of(cursor) == Kind.VAR_DECL and cursor.spelling.startswith("bindweed_"):
                number = int(cursor.spelling.removeprefix("bindweed_"))
                if number not in parsed.failed_lines:
                    self._answers[number](cursor)
        for record in self._library.records.values() if self._library.is_c else ():
            if record.complete and (not record.size or record.c_size not in (0, record.size)):
                record.skipped = "C++ cannot lay it out as C does"


def _calls_function(cursor: Cursor) -> bool:
    if kind_of(cursor) != Kind.CALL_EXPR:
        return False
    return cursor.referenced is None or cursor.referenced.kind != Kind.CONSTRUCTOR


def _set_traits(record: Record, probe: Cursor) -> None:
    bits = libclang.evaluate(probe)
    if isinstance(bits, int):
        record.size = bits >> 16
        record.traits = frozenset(name for bit, name in enumerate(_TRAITS) if bits >> bit & 1)
        record.exception = next((v for k, v in _EXCEPTIONS.items() if k in record.traits), "")

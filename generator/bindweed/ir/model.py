"""The declarations of a library. The parser makes them, and the passes fill in the rest."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from bindweed.ir.type_map import TypeMap

TypeKind = Literal[
    "void", "bool", "char", "integer", "float", "enum", "record", "mapped", "pointer",
    "reference", "rvalue", "array", "function", "value", "unsupported",
]  # fmt: skip


@dataclass(frozen=True)
class Type:
    """A type with every typedef resolved.

    `name` is how C++ spells a number, enum, record or template value; a mapped type's
    pattern; or why the type is unsupported. `args` are what a pointer, reference or array is of; an
    enum's integer; a template's arguments; or a function's result and parameters.
    """

    kind: TypeKind
    name: str = ""
    args: tuple[Type, ...] = ()
    const: bool = False
    size: int = 0  # an integer's bytes, or an array's length
    map: TypeMap | None = None  # of a mapped type

    @property
    def item(self) -> Type:
        return self.args[0]

    @property
    def plain(self) -> Type:
        """Without reference and const."""
        inner = self.item if self.kind in ("reference", "rvalue") else self
        return replace(inner, const=False) if inner.const else inner

    @property
    def decayed(self) -> Type:
        if self.kind == "function":
            return pointer_to(self)
        return pointer_to(self.item) if self.kind == "array" else self

    @property
    def is_unsigned(self) -> bool:
        return self.kind == "integer" and self.name.startswith(("unsigned", "char"))  # as char16_t

    @property
    def has_unique_ptr(self) -> bool:
        return any(each.map and each.map.holder == "unique" for each in self.walk())

    @property
    def is_text(self) -> bool:
        """A string, a view of one, or a C string."""
        of = self.plain
        return of.map.is_text if of.map else of.points_to("char") and of.item.const

    @property
    def callback(self) -> Type | None:
        """The signature, if this is a function, a pointer to one or a `std::function`."""
        of = self.plain.decayed
        is_callable = of.map.is_callable if of.map else of.kind == "pointer"
        return of.item if is_callable and of.item.kind == "function" else None

    @property
    def is_stream(self) -> bool:
        """A reference or pointer to a stream."""
        row = self.item.map if self.kind in ("reference", "pointer") else None
        return bool(row and row.is_stream)

    @property
    def is_wide_text(self) -> bool:
        return self.kind == "pointer" and self.item.name in ("wchar_t", "char16_t", "char32_t")

    def points_to(self, kind: TypeKind) -> bool:
        return self.kind == "pointer" and self.item.kind == kind

    def walk(self) -> Iterator[Type]:
        yield self
        if self.kind != "record":
            for argument in self.args:
                yield from argument.walk()

    def __str__(self) -> str:
        const = "const " if self.const else ""
        match self.kind:
            case "pointer" if self.item.kind in ("function", "array"):
                return f"{const}std::add_pointer_t<{self.item}>"
            case "pointer" | "reference" | "rvalue":
                mark = {"pointer": "*", "reference": "&", "rvalue": "&&"}[self.kind]
                item = str(self.item)
                space = "" if item.endswith("*") else " "
                return f"{item}{space}{mark}{const.strip()}"
            case "array":
                return f"{self.item}[{self.size or ''}]"
            case "function":
                return f"{self.item}({', '.join(map(str, self.args[1:]))})"
            case "mapped" if self.map and self.map.is_template and "<" not in self.name:
                return f"{const}{self.name}<{', '.join(map(str, self.args))}>"
        return const + self.name


VOID = Type("void", "void")
BOOL = Type("bool", "bool")


def pointer_to(item: Type) -> Type:
    return Type("pointer", args=(item,))


def reference_to(item: Type, const: bool = False) -> Type:
    return Type("reference", args=(replace(item, const=const),))


def factors(length: str) -> list[str]:
    """The names and numbers in a length such as `rows * 3`."""
    return [each.strip() for each in length.split("*")]


@dataclass
class Terms:
    """What rules say of a callback. `names` are its parameters', as rules name them."""

    names: list[str]
    lengths: dict[str, str] = field(default_factory=dict)
    noreturn: bool = False

    def __bool__(self) -> bool:
        return bool(self.lengths) or self.noreturn


@dataclass(eq=False, kw_only=True)
class Declaration:
    name: str
    qualified: str  # as rules match it
    spelling: str = ""  # as the shim writes it
    namespaces: tuple[str, ...] = ()
    parent: Record | None = None
    text: str = ""  # the declaration, for readers
    comment: str = ""

    skipped: str = ""  # why it is not bound
    covered: bool = False  # it needs no binding of its own
    python: str = ""
    module: str = ""
    gives: tuple[str, ...] = ()  # the Python paths of its value's types, where the preset says

    @property
    def path(self) -> str:
        """Its Python name within the package."""
        scope = self.parent.path if self.parent else self.module
        return f"{scope}.{self.python}" if scope else self.python

    @property
    def is_macro(self) -> bool:
        return self.text.startswith("#define")

    @property
    def bound(self) -> bool:
        return not self.skipped and not self.covered and (not self.parent or self.parent.bound)


@dataclass(eq=False)
class Parameter:
    name: str
    type: Type
    default: str | None = None  # C++ that means the same in any scope
    python: str = ""
    positional: bool = False  # the header gives it no name
    output: bool | None = None
    by_value: bool = False  # Python passes what it points or refers to, even if it is an output
    left_out: bool = False  # Python never passes it, so it has its default
    lasting: bool = False  # its converted value must outlast the call, as something points into it
    owned: bool = False  # Python owns this output
    typedefs: tuple[str, ...] = ()  # those that name its type, if it is a callback
    terms: Terms | None = None
    length: str | None = None  # how much of this buffer is used: a product of parameters
    terminated: bool = False  # a length of -1 means: up to the first zero
    readonly: bool = False
    not_null: bool = False
    untyped: bool = False
    consumed: bool = False
    borrowed: bool = False  # used during the call only
    stored: bool | None = None  # whether the method's object keeps it, where a pass knows
    array: bool = False  # a `void *`, or each in a vector, takes any array

    @property
    def taken(self) -> Type:
        """The type of what Python passes."""
        return self.type.item.plain if self.by_value else self.type


# `inherits` takes on what the other keeps, and `copies` what it holds too, as a copy must.
How = Literal["keeps", "inherits", "copies", "holds"]

# What a lifetime can name beside parameters, spelled as no parameter can be.
SELF, RESULT, MODULE = "<self>", "<result>", "<module>"


@dataclass(frozen=True)
class Lifetime:
    """Each of `keeper` and `kept` is a parameter's name, SELF, RESULT or MODULE."""

    how: How
    keeper: str
    kept: str
    slot: str = ""  # what `holds` replaces, if not the last thing named `kept`


@dataclass(eq=False, kw_only=True)
class Function(Declaration):
    kind: Literal["function", "method", "static", "constructor"]
    parameters: list[Parameter]
    result: Type
    const: bool = False
    public: bool = True
    virtual: bool = False
    pure: bool = False
    final: bool = False
    noexcept: bool = False
    declared_as: str = ""  # the name in the base that it comes from, if it does
    variable: Variable | None = None  # it reads that, or with a parameter assigns it
    operator: str = ""  # the C++ expression, with {0} for the object and {1} for the operand
    sharing: Literal["", "copy", "adopt", "reset"] = ""  # what it does with a C handle
    tests_truth: bool = False  # a conversion in the safe-bool idiom
    variadic: bool = False  # its parameters are those of a preset's `signature`
    explicit: bool = True  # False for a constructor that C++ uses to convert
    braced: bool = False  # a constructor that is an aggregate's initializer
    iterates: bool = False  # it gives the next items between begin() and end()
    keeps_gil: bool = False  # it can neither block nor take long
    gil_rule: str = ""  # the rule that decided that, if one did

    lifetimes: list[Lifetime] = field(default_factory=list)
    invalidates: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    replace: dict[str, str] = field(default_factory=dict)
    decorators: list[str] = field(default_factory=list)
    success: list[int] = field(default_factory=list)
    instead: str | None = None
    raises: str | None = None
    free: str | None = None
    owned: bool | None = None
    text_result: bool = False
    result_length: str | None = None
    message: str | None = None  # the function that has the text of a failure
    implicit: bool = False

    @property
    def has_self(self) -> bool:
        return self.kind in ("method", "constructor")

    @property
    def parameter_names(self) -> list[str]:
        """As rules name them: an unnamed third parameter is `arg3`."""
        return [each.name or f"arg{number}" for number, each in enumerate(self.parameters, 1)]

    @property
    def inputs(self) -> list[Parameter]:
        return [p for p in self.parameters if (p.by_value or not p.output) and not p.left_out]

    @property
    def takes_one_argument(self) -> bool:
        return bool(self.inputs) and all(each.default is not None for each in self.inputs[1:])

    @property
    def outputs(self) -> list[Parameter]:
        return [each for each in self.parameters if each.output]

    @property
    def returned_outputs(self) -> list[Parameter]:
        """Without those that only give the length of another result."""
        lengths = [self.result_length, *(p.length for p in self.outputs if not p.by_value)]
        counts = {name for each in lengths if each for name in factors(each)}
        return [each for each in self.outputs if each.name not in counts]

    @property
    def hooks(self) -> list[str]:
        return [*self.before, *self.after, *self.replace.values(), *filter(None, [self.instead])]

    @property
    def signature(self) -> tuple[str, tuple[Type, ...], bool]:
        """What an override or a hiding declaration has in common with it."""
        types = (replace(each.type.decayed, const=False) for each in self.parameters)
        return self.name, tuple(types), self.const

    def copy_into(self, record: Record) -> Function:
        name = record.constructor_name if self.kind == "constructor" else self.name
        return replace(
            self.copy_with([replace(each) for each in self.parameters]),
            name=name,
            qualified=f"{record.qualified}::{name}",
            declared_as=self.declared_as or self.qualified,
            parent=record,
            namespaces=record.namespaces,
        )

    def copy_with(self, parameters: list[Parameter]) -> Function:
        """A copy that rules can fill in on its own."""
        return replace(
            self,
            parameters=parameters,
            lifetimes=[], invalidates=[], before=[], after=[], replace={}, decorators=[],
            success=[],
        )  # fmt: skip


@dataclass(eq=False, kw_only=True)
class Variable(Declaration):
    kind: Literal["field", "variable", "macro", "enumerator"]
    type: Type = VOID
    value: int | float | str | None = None  # when the compiler could work it out
    bit_offset: int | None = None
    bit_width: int | None = None
    informative: bool = False
    overlaid: bool = False  # it is in an anonymous struct or union
    length: str | None = None  # how many items it has or points to: a product of fields
    typedefs: tuple[str, ...] = ()  # those that name its type, if it is a callback
    terms: Terms | None = None
    live: bool | None = None  # whether changes to the container that is read are written back

    @property
    def is_container(self) -> bool:
        """Whether it is a field that reads as a list, dict or set, or as something with one."""
        rows = [each.map for each in self.type.walk() if each.map]
        is_value = self.kind == "field" and self.type.kind == "mapped" and not self.type.callback
        return is_value and any(each.is_container or each.is_mapping for each in rows)


@dataclass(eq=False, kw_only=True)
class Enum(Declaration):
    underlying: Type
    scoped: bool
    members: list[Variable]
    mirrors: set[str] = field(default_factory=set)  # the enums that its values are taken from
    flag: bool | None = None  # None unless a rule has said, or a pass has found, which it is


@dataclass(eq=False, kw_only=True)
class Record(Declaration):
    keyword: str = "struct"
    bases: list[Type] = field(default_factory=list)  # the public ones
    functions: list[Function] = field(default_factory=list)
    fields: list[Variable] = field(default_factory=list)
    usings: list[tuple[Type | None, str]] = field(default_factory=list)  # "" for constructors
    template: str = ""  # the one that it is an instance of
    arguments: tuple[Type, ...] = ()
    complete: bool = True
    hoisted: bool = False  # defined outside the class that it is a member of
    declares_constructor: bool = False
    data_types: list[Type] = field(default_factory=list)  # of every field and base
    holds_pointers: bool = False
    holds_unique: bool = False  # a unique_ptr, at any depth
    has_private_data: bool = False
    packed: bool = False
    quick_members: bool = False  # making and copying its bases and fields cannot block
    mapped: bool = False  # a type map stands for it
    implied: bool = False  # an instance that is bound only because the headers use it
    has_key_type: bool = False
    is_sequence: bool | None = None  # whether `size()` bounds its `[]`, if a rule says
    items: dict[bool, Type] = field(default_factory=dict)  # `*begin()`, by whether it is const

    size: int = 0
    c_size: int = 0  # as C has it, in a C header
    traits: frozenset[str] = frozenset()

    exception: str = ""  # the Python exception that it derives from
    python_bases: list[Record] = field(default_factory=list)
    ancestors: list[Record] = field(default_factory=list)  # the bound ones, nearest first
    overridable: list[Function] = field(default_factory=list)
    handle: Type | None = None
    handle_root: bool = False
    free: str | None = None
    locked: bool = False
    status: dict[str, str] = field(default_factory=dict)  # the members for "ok" and "message"
    self_contained: bool = False
    mixins: list[str] = field(default_factory=list)

    @property
    def type(self) -> Type:
        return Type("record", self.spelling)

    @property
    def constructor_name(self) -> str:
        """Its name without a template's arguments."""
        return self.name.partition("<")[0]

    @property
    def lineage(self) -> list[Record]:
        return [self, *self.ancestors]

    @property
    def text_constructors(self) -> list[Function]:
        """Those through which text converts to it."""
        return [
            each
            for each in self.functions
            if each.bound and each.public and not each.explicit and not each.implicit
            if each.takes_one_argument and each.inputs[0].type.is_text
            if "abstract" not in self.traits
        ]

    def methods_named(self, name: str) -> list[Function]:
        """Its own, or else those of the nearest ancestor that has any."""
        for holder in self.lineage:
            if found := [each for each in holder.functions if each.name == name]:
                return found
        return []


@dataclass(eq=False, kw_only=True)
class Alias(Declaration):
    type: Type
    target: str = ""  # the qualified name that it stands for, if it is no typedef
    terms: Terms | None = None  # if it is a callback's type


@dataclass(eq=False, kw_only=True)
class Template(Declaration):
    """Bound only through its instances."""


@dataclass(eq=False)
class Library:
    records: dict[str, Record] = field(default_factory=dict)  # by spelling, as defined
    enums: dict[str, Enum] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)  # outside classes
    variables: list[Variable] = field(default_factory=list)  # all but fields
    aliases: list[Alias] = field(default_factory=list)
    templates: list[Template] = field(default_factory=list)
    is_c: bool = False
    renamed: dict[str, str] = field(default_factory=dict)  # C's names that C++ cannot keep

    def all_functions(self) -> list[Function]:
        members = (each for record in self.records.values() for each in record.functions)
        return [*self.functions, *members]

    def declarations(self) -> list[Declaration]:
        fields = (each for record in self.records.values() for each in record.fields)
        types: list[Declaration] = [*self.records.values(), *self.enums.values()]
        others: list[Declaration] = [*self.variables, *self.aliases, *self.templates]
        return [*self.all_functions(), *fields, *types, *others]

    def record(self, of: Type) -> Record | None:
        """The bound class that a value, reference or pointer is of."""
        plain = of.plain.decayed
        plain = plain.item if plain.kind == "pointer" else plain
        found = self.records.get(plain.name) if plain.kind == "record" else None
        return found if found and found.bound else None

    def in_cpp(self, name: str) -> str:
        return self.renamed.get(name, name)

    def is_object(self, of: Type) -> bool:
        """Whether Python is given an object for it, which a pointer to an implied class is not."""
        record = self.record(of)
        return bool(record and not (record.implied and of.plain.decayed.kind == "pointer"))

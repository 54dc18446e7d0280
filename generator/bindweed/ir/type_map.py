"""A row of the table of types that become Python's own, rather than bound classes."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, eq=False)
class TypeMap:
    """All that the generator knows of one C++ class or class template.

    In `accepts` and `gives`, `{0}` and `{1}` stand for the same annotation of its type arguments,
    `{all}` for all of them, `{any}` for their union, and `{runtime}` for the runtime's module.
    """

    pattern: str  # its qualified name
    accepts: str
    gives: str
    header: str = ""  # the caster's, as after #include; "" if every shim has it
    builtin: str = ""  # what a typedef of it is in Python

    # How the parser knows it.
    template: str = ""  # the one that `pattern` is a typedef of an instance of
    arity: int | None = None  # how many arguments matter, if not all
    only_of: tuple[str, ...] = ()  # what its first argument must be
    otherwise: str = ""  # what the report calls it with another
    is_template: bool = True
    verbatim: bool = False  # the shim spells it as clang does, with arguments that no row reads
    containing: str = ""  # what that spelling must have in it

    borrows: bool = False  # it points into what it was made from
    holder: Literal["", "unique", "shared"] = ""
    is_callable: bool = False
    is_text: bool = False
    is_bytes: bool = False
    is_mapping: bool = False
    is_container: bool = False  # of items of its first argument
    is_stream: bool = False  # only a reference or pointer to it is passed, and never returned

    # How releases without this row read the type. What they bound and kept alive must stay so.
    formerly: Literal["", "record", "unsupported"] = ""

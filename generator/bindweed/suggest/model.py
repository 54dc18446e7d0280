"""One suggestion for one declaration."""

import enum
from dataclasses import dataclass

from bindweed.ir import Declaration, Function

Value = bool | int | str | list[str] | list[int] | dict[str, str] | dict[str, list[str]]


class Topic(enum.Enum):
    """Each value says what happens without the rule."""

    LENGTHS = "A length that reaches past its buffer reads or overwrites other memory."
    CALLBACKS = "A callback's text is cut at a zero byte, or it returns where it must not."
    COPIES = "A field reads as a copy, so a change to it such as `append` is lost."
    OWNERSHIP = "An object is never freed, or is freed while the library still uses it."
    OUTPUTS = "The caller must make a buffer or a cffi pointer for each of these results."
    STATUSES = "A failure is only a returned value, and raises nothing."


@dataclass(eq=False)
class Suggestion:
    topic: Topic
    subject: Declaration
    keys: dict[str, Value]  # of the rule
    why: str
    doubt: str = ""  # what a person must check first, if anything
    parameter: str = ""  # the one that it is about


def open_to_rules(function: Function) -> bool:
    """A hook is taken to do all the checking, and a rule cannot name an operator's operands."""
    is_operator = function.name.startswith("operator") and not function.name.isidentifier()
    is_private = function.module.startswith("_")
    return function.bound and not (function.hooks or function.variable or is_operator or is_private)

"""Break generated code into lines, so that it reads as written code does."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

LINE_LENGTH = 100


@dataclass(frozen=True)
class Call:
    head: str
    arguments: Sequence[Code]
    brackets: tuple[str, str] = ("(", ")")

    def __str__(self) -> str:
        opening, closing = self.brackets
        return f"{self.head}{opening}{', '.join(map(str, self.arguments))}{closing}"


Code = Call | str


def after(text: str, code: Code) -> Code:
    return (
        text + code
        if isinstance(code, str)
        else Call(text + code.head, code.arguments, code.brackets)
    )


def wrap(code: Code, used: int = 0, comma: str = ",") -> str:
    """One line if it fits beside `used` other characters; otherwise a line for each argument.

    `comma` follows the last one.
    """
    if isinstance(code, str) or used + len(str(code)) <= LINE_LENGTH or not code.arguments:
        return str(code)
    inner = ",\n".join(wrap(each, used + 5, comma) for each in code.arguments) + comma
    opening, closing = code.brackets
    return f"{code.head}{opening}\n" + f"    {inner}".replace("\n", "\n    ") + f"\n{closing}"


def quoted(text: str) -> str:
    """A Python string literal that holds any text."""
    literal = ascii(text)
    return f'"{literal[1:-1]}"' if '"' not in text and "'" not in text else literal


def python_tuple(items: Sequence[Code], before: str = "") -> Code:
    return f"{before}({items[0]},)" if len(items) == 1 else Call(before, items)

"""Break generated calls over lines, so that they read as written code does."""

from __future__ import annotations

from dataclasses import dataclass

from bindweed.plan.model import LINE_LENGTH


@dataclass(frozen=True)
class Call:
    head: str
    arguments: list[Call | str]
    tail: str = ""

    def __str__(self) -> str:
        return f"{self.head}({', '.join(map(str, self.arguments))}){self.tail}"


def lines(
    call: Call | str, indent: int, before: str = "", after: str = "", comma: str = ","
) -> list[str]:
    """One line if it fits; otherwise a line for each argument. `comma` follows the last one."""
    flat = f"{before}{call}{after}"
    if isinstance(call, str) or indent + len(flat) <= LINE_LENGTH or not call.arguments:
        return [flat]
    inner = []
    for number, argument in enumerate(call.arguments, 1):
        ending = comma if number == len(call.arguments) else ","
        inner += lines(argument, indent + 4, after=ending, comma=comma)
    return [f"{before}{call.head}(", *(f"    {line}" for line in inner), f"){call.tail}{after}"]


def quoted(text: str) -> str:
    """A Python string literal that holds any text."""
    literal = ascii(text)
    return f'"{literal[1:-1]}"' if '"' not in text and "'" not in text else literal


def python_tuple(items: list[str]) -> str:
    return f"({', '.join(items)}{',' * (len(items) == 1)})"

"""Lay generated code out, so that it reads as written code does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

LINE_LENGTH = 100


@dataclass(frozen=True)
class Call:
    head: str
    arguments: Sequence[Call | str]
    brackets: tuple[str, str] = ("(", ")")

    def __str__(self) -> str:
        opening, closing = self.brackets
        return f"{self.head}{opening}{', '.join(map(str, self.arguments))}{closing}"


@dataclass
class Block:
    """A piece of Python: lines, then an indented body. Blank lines set a `spaced` one apart."""

    lines: list[str]
    body: list[Block] = field(default_factory=list)
    spaced: bool = False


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
    opening, closing = call.brackets
    return [f"{before}{call.head}{opening}", *(f"    {line}" for line in inner), closing + after]


def assignment(name: str, value: Call) -> str:
    """At the top level of a module."""
    return "\n".join(lines(value, 0, before=f"{name} = "))


def source(blocks: list[Block]) -> str:
    return "\n".join(_block_lines(blocks, 0))


def _block_lines(blocks: list[Block], depth: int) -> Iterator[str]:
    for index, block in enumerate(blocks):
        if index and (block.spaced or blocks[index - 1].spaced):
            yield from [""] if depth else ["", ""]
        yield from ("    " * depth + line for line in block.lines)
        yield from _block_lines(block.body, depth + 1)


def quoted(text: str) -> str:
    """A Python string literal that holds any text."""
    literal = ascii(text)
    return f'"{literal[1:-1]}"' if '"' not in text and "'" not in text else literal


def python_tuple(items: list[str], before: str = "") -> Call | str:
    return f"{before}({items[0]},)" if len(items) == 1 else Call(before, items)

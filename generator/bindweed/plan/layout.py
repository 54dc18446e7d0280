"""Lay generated code out, so that it reads as written code does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bindweed.plan.model import Block

LINE_LENGTH = 100


@dataclass(frozen=True)
class Call:
    head: str
    arguments: Sequence[Call | str]

    def __str__(self) -> str:
        return f"{self.head}({', '.join(map(str, self.arguments))})"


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
    return [f"{before}{call.head}(", *(f"    {line}" for line in inner), f"){after}"]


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


def python_tuple(items: list[str]) -> str:
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"

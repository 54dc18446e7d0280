"""Finds the paragraphs, lists, code and sections of a Doxygen comment."""

import re
import textwrap

from bindweed.docs import inline, markers
from bindweed.docs.document import (
    PARAMETERS,
    RAISES,
    RETURNS,
    TEMPLATE_PARAMETERS,
    Block,
    Code,
    Copy,
    Document,
    Items,
    Paragraph,
    Section,
    Span,
    Table,
)

_DEEPEST = 12  # lists nested further are read as running text

_ENTRIES = {
    "param": PARAMETERS,
    "tparam": TEMPLATE_PARAMETERS,
    "retval": RETURNS,
    **dict.fromkeys(("throw", "throws", "exception"), RAISES),
}
_TITLES = {
    **dict.fromkeys(("return", "returns", "result"), RETURNS),
    **dict.fromkeys(("sa", "see"), "See also"),
    **dict.fromkeys(("note", "remark", "remarks"), "Note"),
    **dict.fromkeys(("warning", "attention", "important"), "Warning"),
    **dict.fromkeys(("author", "authors"), "Author"),
    "pre": "Precondition",
    "post": "Postcondition",
    "todo": "To do",
    **{
        word: word.capitalize()
        for word in ("deprecated", "since", "version", "date", "copyright", "invariant", "bug")
    },
}
_UNTITLED = ("brief", "short", "details")
_COPIES = ("copydoc", "copybrief", "copydetails")
_WORDS = "|".join([*_ENTRIES, *_TITLES, *_UNTITLED, *_COPIES, "par"])

_COMMAND = re.compile(rf" *[@\\]({_WORDS})(?![\w\\])(?: ?\[[a-z, ]+\])? *(?::(?!:) *)?")
_COMMAND_IN_A_LINE = re.compile(rf"(?<=\S) (?=[@\\](?:{_WORDS}|li|arg)(?![\w\\]))")
_TERM = re.compile(r"#?((?:[^\s,]+, ?)*[^\s,]*?)[:,]?(?: +[-:](?= ))?(?: +|$)")
_COPIED = re.compile(r"#?([\w:.#~]*(?:operator ?(?:\(\)|[^\s(]+)|\w))(?:\((.*)\) *(?:const\b)?)?")
_ITEM = re.compile(r" *(?:(?P<number>-#|\d{1,2}[.)])|[-+*]|[@\\](?:li|arg)) +")
_KERNEL_PARAMETER = re.compile(rf"^( *)@(?!(?:{_WORDS})\b)(?=\w+ ?:\s)", re.MULTILINE)
_NAMES = re.compile(r"\w+(?:, *\w+)*\.?")
_HEADING = re.compile(r" *(?:#{1,6}|[@\\](?:sub)*section +\S+) +(.+)")
_TABLE_RULE = re.compile(r"(?=.*-)(?=.*\|)[-:| ]+")
_VERBATIM = re.compile(
    r"(?<![\w`])[@\\](?P<word>code|verbatim)\b(?:\{[.\w+]*\})?(?P<a>.*?)(?:[@\\]end(?P=word)|\Z)"
    r"|(?P<fence>```|~~~)[`~]*[\w+{}. ]*(?P<b>\n.*?)(?:(?P=fence)[`~]*|\Z)"
    r"|<pre>(?P<c>.*?)(?:</pre>|\Z)",
    re.DOTALL,
)
_HTML_ITEM = re.compile(r"(?<!\w)<(?:li|dt)>\s*")
_HTML_BREAK = re.compile(
    r"(?<!\w)<(?:p|ul|ol|dl|blockquote)>|</(?:p|ul|ol|dl|blockquote)>|<br ?/?>"
)
_CODE_MARK = "\0"  # starts the line that stands for a passage of code; no comment has one


def parse(comment: str, resolve: inline.Resolver) -> Document:
    """Read a raw comment. What is not markup that Doxygen knows stays as it is written."""
    return _Parser(resolve).parse(markers.strip(comment))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _dedent(lines: list[str]) -> list[str]:
    margin = min((_indent(line) for line in lines if line), default=0)
    return [line[margin:] for line in lines]


def _end(lines: list[str], start: int, *, is_item: bool) -> int:
    """Where the section or list item that starts at `start` ends."""
    margin = _indent(lines[start])
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if line and _COMMAND.match(line):
            return index
        outside = line and _indent(line) <= margin
        if outside and (not lines[index - 1] or (is_item and _ITEM.match(line))):
            return index
    return len(lines)


def _starts_table(lines: list[str], index: int) -> bool:
    return "|" in lines[index] and any(map(_TABLE_RULE.fullmatch, lines[index + 1 : index + 2]))


def _starts_block(lines: list[str], index: int) -> bool:
    line = lines[index]
    if not line or line.lstrip().startswith(_CODE_MARK) or _starts_table(lines, index):
        return True
    return bool(_COMMAND.match(line) or _ITEM.match(line) or _HEADING.match(line))


class _Parser:
    def __init__(self, resolve: inline.Resolver) -> None:
        self._resolve = resolve
        self._code: list[Code] = []

    def parse(self, text: str) -> Document:
        text = _VERBATIM.sub(self._set_aside, text)
        if "<" in text:
            text = _HTML_BREAK.sub("\n\n", _HTML_ITEM.sub("\n- ", text))
        text = _COMMAND_IN_A_LINE.sub("\n", _KERNEL_PARAMETER.sub(r"\1@param ", text))
        return self._blocks([line.rstrip() for line in text.split("\n")], 0)

    def _set_aside(self, match: re.Match[str]) -> str:
        text = match["a"] or match["b"] or match["c"] or ""
        self._code.append(Code(textwrap.dedent(text).strip("\n").rstrip()))
        before = match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()]
        return ("\n" if before.strip() else "") + f"{_CODE_MARK}{len(self._code) - 1}\n"

    def _blocks(self, lines: list[str], depth: int) -> Document:
        blocks: list[Block] = []
        start = 0
        while start < len(lines):
            line = lines[start]
            end = start + 1
            if not line:
                pass
            elif line.lstrip().startswith(_CODE_MARK):
                blocks.append(self._code[int(line.lstrip()[1:])])
            elif depth < _DEEPEST and (command := _COMMAND.match(line)):
                end = _end(lines, start, is_item=False)
                rest = _dedent(lines[start + 1 : end])
                blocks += self._section(command[1], line[command.end() :], rest, depth + 1)
            elif depth < _DEEPEST and _ITEM.match(line):
                items, end = self._items(lines, start, depth + 1)
                blocks.append(items)
            elif _starts_table(lines, start):
                table, end = self._table(lines, start)
                blocks.append(table)
            elif heading := _HEADING.match(line):
                title = inline.parse(heading[1].rstrip("# "), self._resolve)
                blocks.append(Paragraph((Span("strong", "".join(span.text for span in title)),)))
            else:
                paragraph, end = self._paragraph(lines, start)
                blocks += [paragraph] if paragraph.spans else []
            start = end
        return tuple(blocks)

    def _paragraph(self, lines: list[str], start: int) -> tuple[Paragraph, int]:
        end = start + 1
        while end < len(lines) and not _starts_block(lines, end):
            end += 1
        passage = lines[start:end]
        keeps_lines = all(line.startswith("    ") for line in passage)
        text = "\n".join(_dedent(passage)) if keeps_lines else " ".join(" ".join(passage).split())
        return Paragraph(inline.parse(text, self._resolve), keeps_lines), end

    def _table(self, lines: list[str], start: int) -> tuple[Table, int]:
        end = start + 2
        while end < len(lines) and "|" in lines[end]:
            end += 1
        columns = lines[start].strip("| ").count("|") + 1
        rows = []
        for line in [lines[start], *lines[start + 2 : end]]:
            cells = line.strip().removeprefix("|").removesuffix("|").split("|", columns - 1)
            cells += [""] * (columns - len(cells))
            rows.append(tuple(Paragraph(inline.parse(c.strip(), self._resolve)) for c in cells))
        return Table(tuple(rows)), end

    def _items(self, lines: list[str], start: int, depth: int) -> tuple[Items, int]:
        items: list[Document] = []
        numbered = False
        while start < len(lines) and (marker := _ITEM.match(lines[start])):
            if items and numbered != bool(marker["number"]):
                break
            numbered = bool(marker["number"])
            end = _end(lines, start, is_item=True)
            body = [lines[start][marker.end() :], *_dedent(lines[start + 1 : end])]
            items.append(self._blocks(body, depth))
            start = end
        return Items(tuple(items), numbered), start

    def _section(self, word: str, first: str, rest: list[str], depth: int) -> Document:
        if word in _COPIES and (copied := _COPIED.match(first)):
            after = self._blocks([first[copied.end() :].lstrip(". "), *rest], depth)
            return Copy(copied[1], copied[2], word.removeprefix("copy")), *after
        if word in _ENTRIES and (term := _TERM.match(first)):
            body = self._blocks([first[term.end() :], *rest], depth)
            name = term[1] if word == "param" else inline.name(term[1], self._resolve).text
            return (Section(_ENTRIES[word], body, name),)
        if word == "par" and first:
            return (Section(first.rstrip(":"), self._blocks(rest, depth)),)
        if word in ("sa", "see") and _NAMES.fullmatch(first):
            first = re.sub(r"\w+", r"#\g<0>", first)
        body = self._blocks([first, *rest], depth)
        return (Section(_TITLES[word], body),) if word in _TITLES else body

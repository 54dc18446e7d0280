"""Reads the markup inside a paragraph: code, formulas, links and the names of declarations."""

import html
import keyword
import re
from collections.abc import Callable, Iterator

from bindweed.docs.document import Span

# Gives the Python spelling of a C++ name, as a "name" span if it is bound, or None if unknown.
Resolver = Callable[[str], Span | None]

LITERALS = {"true": "True", "false": "False", "nullptr": "None", "NULL": "None"}

_NAME = r"(?:::)?[^\W\d]\w*(?:::~?\w+)*"
_WORD = r"""(?:'[^'\s]*'|"[^"\s]*"|[^\s,;()]*[^\s,;().:?!](?:\(\))?)"""
_MARKUP = re.compile(
    rf"""
    (?=[@\\`<\[*\#&:h]|\w+(?:::|\(\))|nullptr)  # what can start a match, for speed
    (?:[@\\]f\$(?P<math>.*?)[@\\]f\$
    | [@\\]f[\[(](?P<display>.{{0,2000}}?)[@\\]f[\])]
    | [@\\]f\{{[\w*]+\}}\{{?(?P<environment>.{{0,2000}}?)[@\\]f\}}
    | (?P<ticks>``?)(?P<code>[^`]+)(?P=ticks)
    | <(?P<tag>code|tt|b|strong|i|em|sub|sup|h[1-6])>(?P<tagged>.{{0,500}}?)</(?P=tag)>
    | <a\ href="(?P<href>[^"]*)"[^<>]*>(?P<anchor_text>.{{0,500}}?)</a>
    | \[(?P<label>[^][]+)\]\((?P<destination>(?:https?://|[@\\]ref\ |\#)[^\s()]+)\)
    | (?<!\w)[@\\]link\s+(?P<linked>\S+)\s+(?P<link_text>.{{0,500}}?)\s*[@\\]endlink
    | (?<!\w)[@\\](?:ref|subpage)\s+\#?(?P<ref>{_NAME}(?:\(\))?)(?:\s+"(?P<ref_text>[^"]*)")?
    | (?<=\()[@\\](?:sa|see)\s+\#?(?P<see>{_NAME}(?:\(\))?)
    | (?<![\w:])[@\\](?P<style>[pcabe]|em)\s+(?P<word>{_WORD})
    | (?<![\w*])\*\*(?P<strong>\w[^*]*(?<=\S))\*\*(?![\w*])
    | (?P<dropped>(?<!\w)[@\\](?:anchor\s+\w+|endcond\b|[{{}}](?!\S))|</(?:li|dt|dd)>|<dd>)
    | \\(?P<escaped>[@&$\#<>%])
    | (?P<entity>&(?:[a-zA-Z]{{2,8}});)
    | (?<![\w/])(?P<url>https?://[^\s<>"]*[^\s<>".,;:)])
    | (?<![\w&])\#(?P<hashed>{_NAME}(?:\(\))?)
    | (?<![\w:.])(?P<bare>\w*(?:::[~\w]\w*)+(?:\(\))?|[^\W\d]\w*\(\)|nullptr\b))
    """,
    re.VERBOSE | re.DOTALL,
)
_WHOLE_NAME = re.compile(rf"#?({_NAME}(?:\(\))?)")
_NAME_IN_CODE = re.compile(r"(?<![\w:])#?(\w+(?:::\w+)+)|(?<!\w)#([^\W\d]\w+)")
_DIRECTIVES = frozenset(
    ("define", "undef", "include", "if", "ifdef", "ifndef", "else", "elif", "endif", "pragma")
)


def parse(text: str, resolve: Resolver) -> tuple[Span, ...]:
    spans: list[Span] = []
    position = 0
    for match in _MARKUP.finditer(text):
        spans.append(Span("text", text[position : match.start()]))
        spans += _spans(match, resolve)
        position = match.end()
    spans.append(Span("text", text[position:]))
    return tuple(span for span in spans if span.text)


def name(text: str, resolve: Resolver) -> Span:
    """A name, or a call with no arguments, as Python spells it."""
    bare = text.removesuffix("()")
    found = resolve(bare)
    if found is None:
        return Span("code", LITERALS.get(text, text.removeprefix("::")))
    return found._replace(text=found.text + text[len(bare) :])


def _with_python_names(code: str, resolve: Resolver) -> str:
    def python_name(match: re.Match[str]) -> str:
        cpp = match[1] or match[2]
        if cpp in _DIRECTIVES:
            return match[0]
        found = resolve(cpp)
        return found.text if found else cpp

    return _NAME_IN_CODE.sub(python_name, code)


def _spans(match: re.Match[str], resolve: Resolver) -> Iterator[Span]:
    match match.lastgroup:
        case "math":
            yield Span("math", match["math"].strip())
        case "display" | "environment" as group:
            yield Span("display", match[group].strip())
        case "code":
            yield _code(match["code"].strip(), resolve)
        case "tagged":
            yield _tagged(match["tag"], match["tagged"], resolve)
        case "anchor_text":
            yield _link(match["anchor_text"], match["href"], resolve)
        case "destination":
            yield _link(match["label"], match["destination"], resolve)
        case "link_text":
            yield _link(match["link_text"], match["linked"], resolve)
        case "ref_text":
            yield _link(match["ref_text"], match["ref"], resolve)
        case "see":
            yield from (Span("text", "see "), name(match["see"], resolve))
        case "hashed" if match["hashed"] in _DIRECTIVES:
            yield Span("code", match[0])
        case "ref" | "hashed" | "bare" as group:
            yield name(match[group], resolve)
        case "word":
            yield _styled(match["style"], match["word"], resolve)
        case "strong":
            yield Span("strong", _plain(match["strong"], resolve))
        case "url":
            yield Span("link", match["url"], match["url"])
        case "escaped":
            yield Span("text", match["escaped"])
        case "entity":
            yield Span("text", html.unescape(match["entity"]))


def _plain(text: str, resolve: Resolver) -> str:
    return "".join(span.text for span in parse(text, resolve))


def _code(text: str, resolve: Resolver) -> Span:
    # A lone word is more often a parameter or a letter than the declaration of that name.
    whole = _WHOLE_NAME.fullmatch(text)
    if whole and whole[1] not in _DIRECTIVES and not text.isidentifier():
        return name(whole[1], resolve)
    return Span("code", LITERALS.get(text) or _with_python_names(text, resolve))


def _tagged(tag: str, text: str, resolve: Resolver) -> Span:
    if tag in ("code", "tt"):
        return _code(html.unescape(text), resolve)
    if tag in ("sub", "sup"):
        return Span("text", ("_" if tag == "sub" else "^") + _plain(text, resolve))
    return Span("emphasis" if tag in ("i", "em") else "strong", _plain(text, resolve))


def _styled(style: str, word: str, resolve: Resolver) -> Span:
    if style in ("p", "a") and (keyword.iskeyword(word) or word == "self"):
        return Span("code", word + "_")
    if style in ("p", "a", "c"):
        return _code(word, resolve)
    return Span("strong" if style == "b" else "emphasis", word)


def _link(label: str, destination: str, resolve: Resolver) -> Span:
    label = _plain(label, resolve)
    if destination.startswith(("http://", "https://")):
        return Span("link", label, destination)
    found = name(destination.rpartition(" ")[2].lstrip("#"), resolve)
    return found._replace(text=label) if found.kind == "name" else Span("text", label, found.text)

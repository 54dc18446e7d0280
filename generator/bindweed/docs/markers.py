"""Takes the comment markers, and the commands that are about no declaration, off a comment."""

import re
import textwrap

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_COMMENT = re.compile(r"//(?:/+|!)?<?(?P<line>.*)|/\*(?:\*(?!/)|!)*<?(?P<block>(?s:.*?))(?:\*/|\Z)")
_STARS = re.compile(r" *\*+(?= |$)")
_RULE = re.compile(r"^ *(?:[-=*/_#] ?){4,}$", re.MULTILINE)

# clang gives a group's or a file's comment to whichever declaration comes next.
_ABOUT_SOMETHING_ELSE = re.compile(
    r"^ *[@\\](?:addtogroup|defgroup|weakgroup|name|file|page|mainpage|dir)(?= |$)"
    r"(?s:.*?)(?:[@\\]\{|\Z)",
    re.MULTILINE,
)
_STRUCTURAL = re.compile(
    r"^ *[@\\](?:[{}]|(?:cond|endcond|ingroup|class|struct|union|enum|fn|var|def|typedef|namespace"
    r"|interface|property|relates|related|memberof|headerfile|internal|endinternal|if|ifnot|else"
    r"|elseif|endif|overload|private|protected|public|hideinitializer|showinitializer|nosubgrouping"
    r"|parblock|endparblock|callgraph|callergraph|image|include|snippet)(?![\w\\])).*\n?",
    re.MULTILINE,
)


def strip(comment: str) -> str:
    """The comment's own text, with its relative indentation and no control characters."""
    comment = comment.replace("\r\n", "\n").replace("\r", "\n").expandtabs(4)
    comment = _SURROGATE.sub("\ufffd", _CONTROL.sub("", comment))
    lines = [
        match["line"] if match["block"] is None else _block(match["block"])
        for match in _COMMENT.finditer(comment)
    ]
    text = _RULE.sub("", "\n".join(line.rstrip() for line in lines))
    text = _STRUCTURAL.sub("", _ABOUT_SOMETHING_ELSE.sub("", text))
    return textwrap.dedent(text).strip("\n") if "\n" in text else text.strip()


def _block(text: str) -> str:
    first, *rest = (line.rstrip() for line in text.rstrip("*").split("\n"))
    if all(_STARS.match(line) for line in rest if line):
        rest = [line.lstrip().lstrip("*") for line in rest]
    return first.strip() + "\n" + textwrap.dedent("\n".join(rest))

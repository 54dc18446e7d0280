"""LaTeX formulas as text that a terminal can show."""

import re
import unicodedata

_SYMBOLS = {
    "cdot": "·",
    "times": "\N{MULTIPLICATION SIGN}",
    "prod": "∏",
    "sum": "∑",
    "int": "∫",
    "in": "∈",
    "infty": "∞",
    "partial": "∂",
    "nabla": "∇",
    "sqrt": "√",
    "pm": "±",
    "approx": "≈",
    "lambda": "λ",  # Unicode spells it "lamda"
    **dict.fromkeys(("le", "leq"), "≤"),
    **dict.fromkeys(("ge", "geq"), "≥"),
    **dict.fromkeys(("ne", "neq"), "≠"),
    **dict.fromkeys(("to", "rightarrow"), "→"),
    **dict.fromkeys(("dots", "ldots", "cdots"), "…"),
    **dict.fromkeys((",", ";", "!", "quad", "qquad"), " "),
    **dict.fromkeys(("limits", "left", "right", "displaystyle"), ""),
    "\\": "; ",
}
_FONT = re.compile(r"\\(?:math[a-z]+|text[a-z]*|operatorname)\{([^{}]*)\}")
_FRACTION = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}")
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)")


def as_text(latex: str) -> str:
    latex = _FRACTION.sub(r"(\1)/(\2)", _FONT.sub(r"\1", latex))
    return " ".join(_COMMAND.sub(_symbol, latex).split())


def _symbol(match: re.Match[str]) -> str:
    word = match[1]
    if word in _SYMBOLS:
        return _SYMBOLS[word]
    try:
        return unicodedata.lookup(f"GREEK {'SMALL' if word.islower() else 'CAPITAL'} LETTER {word}")
    except KeyError:
        return word

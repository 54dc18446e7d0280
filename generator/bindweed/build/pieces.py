"""Cut the text of a shim into pieces, and tell which of its functions an edit has affected."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass

_FUNCTION = re.compile(r"^void \*(bw_\w+)\(.*?^}[^\n]*\n", re.MULTILINE | re.DOTALL)
_INTERFACE = re.compile(r'^extern "C" long long bindweed_interface\(.*\n', re.MULTILINE)
_ALIAS = re.compile(r"^using (bw_(?!exception_\d+ )\w+(?<!_sources)) = (.*);\n", re.MULTILINE)
# What the shim says about one type, which each alternative names by its alias.
_FACT = re.compile(
    r"^using (bw_\w+)_sources = [^\n]*\n"
    r"|^template <>\nstruct bindweed::Class<(bw_\w+)>.*?^};\n"
    r"|^template <> inline constexpr const char \*bindweed::\w+<(bw_\w+)> = [^\n]*\n"
    r"|^struct bw_\w+ : (bw_\w+), .*?^};\n",
    re.MULTILINE | re.DOTALL,
)


@dataclass
class Summary:
    """Digests: of each function by its symbol, and of the facts about each type by its spelling."""

    functions: dict[str, str]
    types: dict[str, str]
    interface: str  # the definition of the number by which Python knows its shim


class Pieces:
    """Whatever is not known to concern one function or one type is part of `setting`."""

    def __init__(self, text: str) -> None:
        self._text = _INTERFACE.sub("", text)
        self._functions = {found[1]: found[0] for found in _FUNCTION.finditer(text)}
        rest = _FUNCTION.sub("", self._text)
        spellings = dict(_ALIAS.findall(rest))
        self._facts: dict[str, str] = defaultdict(str)
        for found in _FACT.finditer(rest):
            fact = re.sub(r"\bbw_\w+", lambda word: spellings.get(word[0], word[0]), found[0])
            self._facts[spellings["".join(filter(None, found.groups()))]] += fact
        self.setting = re.sub(r"\n+", "\n", _FACT.sub("", _ALIAS.sub("", rest)))
        interface = "".join(_INTERFACE.findall(text))
        self.summary = Summary(_digests(self._functions), _digests(self._facts), interface)

    def changed_since(self, old: Summary) -> set[str]:
        """The functions whose text is new, or that name a type whose facts are."""
        new = self.summary
        spellings = old.types.keys() | new.types.keys()
        types = fresh = {each for each in spellings if old.types.get(each) != new.types.get(each)}
        while fresh:  # a class also changes with its bases, and with what converts to it
            fresh = _naming(fresh, self._facts) - types
            types = types | fresh
        edited = {name for name, text in new.functions.items() if old.functions.get(name) != text}
        return edited | _naming(types, self._functions)

    def with_only(self, symbols: set[str]) -> str:
        return _FUNCTION.sub(lambda found: found[0] if found[1] in symbols else "", self._text)


def _digests(texts: dict[str, str]) -> dict[str, str]:
    return {name: hashlib.sha256(text.encode()).hexdigest()[:32] for name, text in texts.items()}


def _naming(spellings: set[str], texts: dict[str, str]) -> set[str]:
    """The keys of the texts that name any of the types, with or without `const` or a keyword."""
    if not spellings:
        return set()
    bare = (re.sub(r"^((const|struct|union|enum) )+", "", each) for each in spellings)
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, bare))})(?!(?<=\w)\w)")
    return {name for name, text in texts.items() if pattern.search(text)}

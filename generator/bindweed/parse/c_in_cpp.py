"""What it takes for the shim, which is C++, to include a C header."""

import re
from collections.abc import Iterable

_FROM_STANDARD_HEADERS = frozenset(
    ["and", "bitand", "bitor", "bool", "compl", "false", "not", "or", "true", "xor"]
)
CPP_KEYWORDS = _FROM_STANDARD_HEADERS | {
    "catch", "class", "concept", "constexpr", "decltype", "delete", "explicit", "export", "friend",
    "mutable", "namespace", "new", "noexcept", "operator", "private", "protected", "public",
    "requires", "template", "this", "throw", "try", "typeid", "typename", "using", "virtual",
}  # fmt: skip
_C_KEYWORDS = {
    "restrict": "__restrict",
    "_Bool": "bool",
    "_Noreturn": "",
    "_Static_assert": "static_assert",
    "_Alignas": "alignas",
    "_Alignof": "alignof",
    "_Thread_local": "thread_local",
    "register": "",
}


def wrap(
    includes: list[str], texts: Iterable[str], declared: set[str], system_includes: list[str]
) -> list[str]:
    """`includes`, with C linkage and with C++'s keywords out of the way.

    `texts` are the headers', and `declared` the keywords that they are known to use as names.
    """
    renamed, used, has_cpp = set(declared), set(), False
    for text in texts:
        words = set(re.findall(r"\w+", re.sub(r'"(\\.|[^"\\\n])*"', "", text)))
        used |= words
        if "__cplusplus" in words:
            has_cpp |= bool(words & {"template", "namespace"})
        else:
            renamed |= words & (CPP_KEYWORDS - _FROM_STANDARD_HEADERS)
    defines = {word: f"{word}_" for word in sorted(renamed)}
    defines |= {word: meaning for word, meaning in _C_KEYWORDS.items() if word in used}
    return [
        *(dict.fromkeys(system_includes) if renamed else ()),
        *(f"#define {word} {meaning}".strip() for word, meaning in defines.items()),
        *(includes if has_cpp else ['extern "C" {', *includes, "}"]),
        *(f"#undef {word}" for word in defines),
    ]

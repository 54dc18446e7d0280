"""What it takes for the shim, which is C++, to include a C header."""

import re
from collections.abc import Iterable, Mapping

# C has these from its standard headers, so only a declaration shows one to be a plain name.
_FROM_STANDARD_HEADERS = frozenset({
    "alignas", "alignof", "and", "and_eq", "bitand", "bitor", "bool", "char8_t", "char16_t",
    "char32_t", "compl", "false", "not", "not_eq", "nullptr", "or", "or_eq", "static_assert",
    "thread_local", "true", "wchar_t", "xor", "xor_eq",
})  # fmt: skip
CPP_KEYWORDS = _FROM_STANDARD_HEADERS | {
    "catch", "class", "co_await", "co_return", "co_yield", "concept", "const_cast", "consteval",
    "constexpr", "constinit", "decltype", "delete", "dynamic_cast", "explicit", "export", "friend",
    "mutable", "namespace", "new", "noexcept", "operator", "private", "protected", "public",
    "reinterpret_cast", "requires", "static_cast", "template", "this", "throw", "try", "typeid",
    "typename", "using", "virtual",
}  # fmt: skip
_C_KEYWORDS = {
    "restrict": "__restrict",
    "_Bool": "bindweed_bool",
    "_Noreturn": "",
    "_Static_assert": "static_assert",
    "_Alignas": "alignas",
    "_Alignof": "__alignof__",
    "_Thread_local": "__thread",
    "register": "",
}


def new_name(name: str) -> str:
    return f"{name}_" if name in CPP_KEYWORDS else f"{name}_in_c"


def tag_name(name: str) -> str:
    """For the struct of `typedef struct x *x`, as C++ has one set of names for both."""
    return f"{name}_tag_in_c"


def wrap(
    includes: list[str],
    texts: Iterable[str],
    declared: Mapping[str, str],
    linked: set[str],
    system_includes: list[str],
) -> list[str]:
    """`includes`, with C linkage and with the names that C++ has taken out of the way.

    `texts` are the headers', `declared` the new names of what they are known to declare, and
    `linked` the names of what the library defines.
    """
    renamed, used, has_cpp = dict(declared), set(), False
    for text in texts:
        words = set(re.findall(r"\w+", re.sub(r'"(\\.|[^"\\\n])*"', "", text)))
        used |= words
        if "__cplusplus" in words:
            has_cpp |= bool(words & {"template", "namespace"})
        else:
            renamed |= {
                each: new_name(each) for each in words & CPP_KEYWORDS - _FROM_STANDARD_HEADERS
            }
    defines = dict(sorted(renamed.items()))
    symbols = [
        f"#pragma redefine_extname {new} {old}" for old, new in defines.items() if old in linked
    ]
    defines |= {word: meaning for word, meaning in _C_KEYWORDS.items() if word in used}
    return [
        *(dict.fromkeys(system_includes) if renamed else ()),
        *(f"#undef {word}" for word in sorted(renamed.keys() - CPP_KEYWORDS)),
        *["using bindweed_bool = bool;"] * ("_Bool" in used),  # `bool` may be a name
        *symbols,
        *(f"#define {word} {meaning}".strip() for word, meaning in defines.items()),
        *(includes if has_cpp else ['extern "C" {', *includes, "}"]),
        *(f"#undef {word}" for word in defines),
    ]

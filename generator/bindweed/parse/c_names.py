"""The names of a C header that mean something else in the shim, and those that C++ would merge."""

import functools
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from clang.cindex import LinkageKind

from bindweed.parse import libclang, parsing
from bindweed.parse.libclang import Cursor, Kind, kind_of
from bindweed.preset.inputs import Inputs
from bindweed.support import cache, toolchain

_TAGS = (Kind.STRUCT_DECL, Kind.UNION_DECL, Kind.ENUM_DECL)
_GROUPS = (Kind.LINKAGE_SPEC, Kind.UNEXPOSED_DECL)
_NO_DECLARATIONS = (Kind.MACRO_DEFINITION, Kind.MACRO_INSTANTIATION, Kind.INCLUSION_DIRECTIVE)
# All that the shim of a C library may include.
_SHIM_INCLUDES = ("bindweed", "casters/complex", "casters/status", "casters/terms")


@dataclass
class Names:
    taken: set[str] = field(default_factory=set)  # by the shim's includes
    shared_tags: set[str] = field(default_factory=set)  # with a typedef of another type
    values: set[str] = field(default_factory=set)  # functions and variables
    linked: set[str] = field(default_factory=set)  # those of them that the library defines


def find(own: list[Cursor], everything: list[Cursor]) -> Names:
    """`everything` is at the top of the translation unit, the headers' `own` declarations too."""
    declared, macros = _in_shim()
    ours = {libclang.address_of(each) for each in own}
    theirs = set(_declared(each for each in everything if libclang.address_of(each) not in ours))
    names = Names(set(_declared(own)) & declared - theirs | macros - _macros(everything) - theirs)
    tags = {each.spelling for each in _with_nested(own) if kind_of(each) in _TAGS}
    for each in own:
        if kind_of(each) == Kind.TYPEDEF_DECL and each.spelling in tags:
            named = each.underlying_typedef_type.get_canonical()
            if named.get_declaration().spelling != each.spelling or named.is_const_qualified():
                names.shared_tags.add(each.spelling)
        elif kind_of(each) in (Kind.FUNCTION_DECL, Kind.VAR_DECL):
            names.values.add(each.spelling)
            if each.linkage == LinkageKind.EXTERNAL and each.get_definition() is None:
                names.linked.add(each.spelling)
    return names


def _with_nested(cursors: Iterable[Cursor]) -> Iterator[Cursor]:
    """With the tags and enumerators inside them, which C gives file scope."""
    queue = list(cursors)
    while queue:
        yield (cursor := queue.pop())
        if kind_of(cursor) in _GROUPS:
            queue += libclang.children(cursor)
        elif kind_of(cursor) in _TAGS:
            inside = libclang.children(cursor)
            queue += [each for each in inside if kind_of(each) in (*_TAGS, Kind.ENUM_CONSTANT_DECL)]


def _declared(cursors: Iterable[Cursor]) -> Iterator[str]:
    declarations = (each for each in cursors if kind_of(each) not in _NO_DECLARATIONS)
    return (each.spelling for each in _with_nested(declarations))


def _macros(cursors: Iterable[Cursor]) -> set[str]:
    return {each.spelling for each in cursors if kind_of(each) == Kind.MACRO_DEFINITION}


@functools.cache
def _in_shim() -> tuple[set[str], set[str]]:
    """The global names and the macros that the shim has before it includes the library."""
    texts = [each.read_bytes() for each in sorted(toolchain.INCLUDE.rglob("*.hpp"))]
    stored = cache.folder("names") / f"{toolchain.digest(texts)}.json"
    if not cache.is_whole(stored):
        inputs = Inputs({}, [f"-I{toolchain.INCLUDE}"], None, None)
        lines = [f"#include <bindweed/{each}.hpp>" for each in _SHIM_INCLUDES]
        top = libclang.children(parsing.parse(inputs, "c++", lines).unit.cursor)
        found = [sorted(set(_declared(top))), sorted(_macros(top))]
        cache.store(stored, json.dumps(found).encode())
    declared, macros = json.loads(stored.read_bytes())
    return set(declared), set(macros)

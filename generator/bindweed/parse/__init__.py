"""Headers in, IR out. Only this package imports clang."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bindweed.ir import Library
from bindweed.parse import c_in_cpp, c_names, c_only, instances, libclang, parsing, ranges, requests
from bindweed.parse.declarations import Reader
from bindweed.parse.libclang import Cursor, Kind, kind_of
from bindweed.parse.parsing import version
from bindweed.parse.probes import Probes
from bindweed.parse.scope import Scope
from bindweed.parse.types import TypeReader
from bindweed.preset import Preset
from bindweed.preset.inputs import Inputs
from bindweed.typemaps import Table

__all__ = ["Headers", "read", "version"]

_OF_NO_INTEREST = (Kind.MACRO_INSTANTIATION, Kind.INCLUSION_DIRECTIVE)


@dataclass
class Headers:
    library: Library
    preamble: list[str]  # the lines by which C++ includes them
    is_c: bool
    c_source: list[str]  # what must be compiled as C, if anything
    files: list[Path]  # all that were read


def read(inputs: Inputs, preset: Preset) -> Headers:
    wanted, maps = requests.Requests(preset.rules), Table(preset)
    parsed = parsing.parse_headers(inputs, wanted.lines())
    own, system_includes = parsing.own_files(inputs, parsed)
    declarations, macros, typedefs = _sort_out(parsed, own)

    is_c, includes = parsed.language == "c", parsing.includes(inputs.headers)
    everything = libclang.children(parsed.unit.cursor)
    names = c_names.find(declarations, everything) if is_c else None

    def read_with(types: TypeReader) -> Reader:
        reader = Reader(types, wanted, own)
        # The system's functions count too: `stat` hides `struct stat`.
        outside = (each for each in everything if kind_of(each) != Kind.NAMESPACE)
        reader.note_hiding([*declarations, *outside])
        return _read(reader, declarations, typedefs, wanted)

    reader = read_with(TypeReader(maps, names))
    preamble = includes
    c_source: list[str] = []
    if names:
        texts, renamed = map(parsing.text_of, own), reader.types.renamed
        preamble = c_in_cpp.wrap(includes, texts, renamed, names.linked, system_includes)
    if names and (names.shared_tags or c_only.is_needed(preamble, inputs)):
        reader = read_with(TypeReader(maps, names, nests_tags=False))
        view, c_source = c_only.split(includes, own, names, reader.types.renamed, inputs)
        view = c_in_cpp.wrap(view, view, {}, set(), [])
        needed = [each for each in system_includes if "<stdatomic.h>" not in each]  # see `split`
        preamble = c_only.without_refused([*dict.fromkeys(needed), *view], inputs)
    reader.library.renamed = reader.types.renamed
    preamble += parsing.includes(inputs.bound_natives)
    probes = Probes(reader, preamble)
    for record in reader.library.records.values():
        if record.complete:
            probes.add_record(record)
    for record, begin in ranges.find(reader.library):
        probes.add_range(record, begin)
    probes.add_macros(macros, wanted)
    probes.run(inputs)
    maps.require_all_met()
    files = {Path(each.include.name) for each in parsed.unit.get_includes()}
    return Headers(reader.library, preamble, is_c, c_source, sorted(files))


def _read(
    reader: Reader, declarations: list[Cursor], typedefs: list[Cursor], wanted: requests.Requests
) -> Reader:
    wanted.resolve(reader.types, typedefs)
    reader.read_all(declarations, Scope())
    instances.name_requested(reader, wanted)
    instances.add_implied(reader)
    return reader


def _sort_out(
    parsed: parsing.Parse, own: set[Path]
) -> tuple[list[Cursor], dict[str, Cursor], list[Cursor]]:
    """The headers' declarations and macros, and the typedefs of the preset's requests."""

    @functools.cache
    def origin(file: int | None) -> Literal["main", "own", "other"]:
        name = libclang.file_name(file) if file else ""
        if parsing.MAIN_FILE in name:
            return "main"
        return "own" if Path(name).resolve() in own else "other"

    declarations, macros, typedefs = [], {}, []
    for cursor in libclang.children(parsed.unit.cursor):
        kind = kind_of(cursor)
        if kind in _OF_NO_INTEREST:
            continue
        place = origin(libclang.file_of(cursor))
        if place == "own" and kind == Kind.MACRO_DEFINITION:
            macros[cursor.spelling] = cursor
        elif place == "own":
            declarations.append(cursor)
        elif place == "main" and kind == Kind.TYPEDEF_DECL:
            typedefs.append(cursor)
    understood = [each for each in typedefs if each.location.line not in parsed.failed_lines]
    return declarations, macros, understood

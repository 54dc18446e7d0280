"""Run libclang on the headers, and tell which of the files that it read are theirs."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clang import cindex

from bindweed.errors import BindweedError
from bindweed.parse import libclang
from bindweed.preset.inputs import Inputs, check_sizes
from bindweed.support import toolchain

MAIN_FILE = "<bindweed>"

_MOST_ERRORS_SHOWN = 5


@dataclass
class Parse:
    unit: Any
    language: str
    errors: list[str]
    fatal: bool
    failed_lines: set[int]  # of the main file
    # Errors inside the compiler's own headers, which may use what libclang does not know yet.
    doubts: list[str] = field(default_factory=list)

    def require_clean(self) -> None:
        if self.errors:
            more = len(self.errors) - _MOST_ERRORS_SHOWN
            rest = [f"and {more} more"] if more > 0 else []
            raise BindweedError("\n".join(self.errors[:_MOST_ERRORS_SHOWN] + rest))


def includes(names: Iterable[str]) -> list[str]:
    return [f'#include "{name}"' for name in names]


def parse(inputs: Inputs, language: str, lines: list[str], *, probing: bool = False) -> Parse:
    """A probing parse reads no function bodies, macro definitions or comments."""
    system = toolchain.system_include_dirs(language)
    std = inputs.shim_std if probing else _std(inputs, language)
    arguments = ["-x", language, f"-std={std}", "-nostdinc", "-w", "-ferror-limit=0"]
    arguments += ["-fno-spell-checking", "-D_GNU_SOURCE", *inputs.flags]  # as g++ has it
    arguments += [flag for folder in system for flag in ("-isystem", str(folder))]
    options = cindex.TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
    if not probing:
        options = cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        if any(path.is_relative_to(d) for path in inputs.headers.values() for d in system):
            arguments.append("-fretain-comments-from-system-headers")
    name, text = f"/{MAIN_FILE}/main", "\n".join(lines) + "\n"
    try:
        unit = cindex.Index.create().parse(name, arguments, [(name, text)], options)
    except cindex.TranslationUnitLoadError:
        raise BindweedError(f"clang cannot read the headers with -std={std}") from None
    result = Parse(unit, language, [], False, set())
    for diagnostic in unit.diagnostics:
        if diagnostic.severity >= cindex.Diagnostic.Error:
            _note_error(result, diagnostic, lines)
    return result


def _std(inputs: Inputs, language: str) -> str:
    """An older C++ holds for reading the headers, though the shim is compiled as C++17."""
    if language == "c":
        return inputs.c_std
    return inputs.std if inputs.std and "++" in inputs.std else inputs.shim_std


def _note_error(result: Parse, diagnostic: Any, lines: list[str]) -> None:
    place = diagnostic.location
    file = place.file.name if place.file else ""
    if MAIN_FILE in file and not lines[min(place.line, len(lines)) - 1].startswith("#include"):
        result.failed_lines.add(place.line)
        # A header that ends inside a brace fails at whatever follows it.
        opened = next((n.location for n in diagnostic.children if "to match" in n.spelling), None)
        if not opened or not opened.file or MAIN_FILE in opened.file.name:
            return
        place, file = opened, opened.file.name
    if toolchain.owns(file) and diagnostic.severity != cindex.Diagnostic.Fatal:
        result.doubts.append(f"{file}:{place.line}:{place.column}: {libclang.message(diagnostic)}")
        return
    if MAIN_FILE in file:
        notes = [n.location for n in diagnostic.children if n.location.file]
        place = next((each for each in notes if MAIN_FILE not in each.file.name), place)
        file = place.file.name if MAIN_FILE not in place.file.name else ""
    where = f"{file}:{place.line}:{place.column}: " if file else ""
    result.errors.append(where + libclang.message(diagnostic))
    result.fatal |= diagnostic.severity == cindex.Diagnostic.Fatal


def parse_headers(inputs: Inputs, probes: list[str]) -> Parse:
    """A `.h` is C, or C++ if it is not C. Errors in the `probes` are the caller's to judge."""
    lines = [*includes(inputs.headers), *includes(inputs.bound_natives), *probes]
    language = inputs.language or (inputs.std and ("c++" if "++" in inputs.std else "c"))
    only_h = all(name.endswith(".h") for name in inputs.headers) and not inputs.bound_natives
    result = _judged(inputs, parse(inputs, language or ("c" if only_h else "c++"), lines))
    if result.errors and not language and only_h:
        as_cpp = _judged(inputs, parse(inputs, "c++", lines))
        if result.fatal or len(as_cpp.errors) <= len(result.errors):
            result = as_cpp
    result.require_clean()
    return result


def _judged(inputs: Inputs, parsed: Parse) -> Parse:
    """Its doubts become errors if the compiler itself refuses the headers too."""
    if parsed.doubts and not parsed.errors:
        try:
            _run_compiler(inputs, parsed.language, _std(inputs, parsed.language), "-fsyntax-only")
        except toolchain.CompileError:
            parsed.errors = parsed.doubts
    return parsed


def _run_compiler(inputs: Inputs, language: str, std: str, *action: str) -> str:
    arguments = [*action, "-w", "-x", language, f"-std={std}", "-D_GNU_SOURCE", *inputs.flags]
    for path in inputs.headers.values():
        arguments += ["-include", str(path)]
    return toolchain.run([*arguments, os.devnull], "read the headers").stdout


def own_files(inputs: Inputs, parsed: Parse) -> tuple[set[Path], list[str]]:
    """The files to bind, and the `#include` lines by which they reach the system's headers."""
    system = toolchain.system_include_dirs(parsed.language)
    named = {path.resolve() for path in inputs.headers.values()}
    trees = {path.parent for path in named} - set(system)
    own = named | {path.resolve() for path in inputs.bound_natives.values()}
    system_lines = []
    for inclusion in parsed.unit.get_includes():
        path = Path(inclusion.include.name).resolve()
        home = max((d for d in system if path.is_relative_to(d)), default=Path("/"))
        source = Path(inclusion.source.name).resolve()
        if any(path.is_relative_to(tree) and tree.is_relative_to(home) for tree in trees):
            own.add(path)
        elif source in own and home != Path("/") and path not in own:
            # In a system folder, only quotes tell a library's own headers from the others.
            quoted = f'"{os.path.relpath(path, source.parent)}"'
            if source.parent in system and quoted in text_of(source):
                own.add(path)
            else:
                system_lines.append(f"#include <{path.relative_to(home)}>")
    check_sizes(own)
    return own, system_lines


def text_of(path: Path) -> str:
    """Without comments."""
    text = path.read_text(encoding="utf-8", errors="replace")
    return re.sub(r"/\*.*?\*/|//[^\n]*", " ", text, flags=re.DOTALL)


def version(inputs: Inputs, macros: list[str]) -> tuple[int, ...] | None:
    """The preprocessor's values of `macros`. It runs before the preset's tables are chosen."""
    if not macros:
        return None
    try:
        defined = _run_compiler(inputs, "c++", inputs.shim_std, "-E", "-dM")
    except toolchain.CompileError:
        parse_headers(inputs, [])  # for clang's message
        raise
    values = [re.search(rf"^#define {name} \(?(\d+)", defined, re.MULTILINE) for name in macros]
    if not all(values):
        raise BindweedError(f"the headers do not define {', '.join(macros)} as numbers")
    return tuple(int(value[1]) for value in values if value)

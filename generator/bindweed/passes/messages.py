"""Work out how to call the function that `message` names, for the text of a failure."""

from collections import defaultdict

from bindweed.ir import Function, Library, Type

_NAMES_OF_TEXT = ("message", "msg", "text")


def resolve(library: Library) -> None:
    """`message` becomes C++, with `{0}` for the status, `{1}` for the object, then parameters."""
    by_name: dict[str, list[Function]] = defaultdict(list)
    for function in library.all_functions():
        by_name[function.qualified].append(function)
    for function in library.all_functions():
        if name := function.message:
            own = function.parent.methods_named(name) if function.parent else []
            calls = (_call(library, each, function) for each in [*own, *by_name[name]])
            function.message = next(filter(None, calls), None)


def _call(library: Library, source: Function, failing: Function) -> str | None:
    arguments = [_argument(p.type, failing) for p in source.parameters if p.default is None]
    if source.kind == "method":
        is_own = failing.kind == "method" and failing.parent
        if not (is_own and failing.parent and source.parent in failing.parent.lineage):
            return None
        head = f"{{1}}.{source.spelling}"
    else:
        head = f"::{source.qualified}" if source.parent else source.spelling
    if None in arguments:
        return None
    call = f"{head}({', '.join(filter(None, arguments))})"
    if _is_text(source.result):
        return f"bindweed::text_of({call})"
    record = library.record(source.result)
    texts = [each for each in record.fields if _is_text(each.type)] if record else []
    if not record or not texts:
        return None
    field = next((each for each in texts if each.name in _NAMES_OF_TEXT), texts[0])
    owner = record.spelling.removeprefix("struct ")
    return f"bindweed::text_of({call}, &{owner}::{field.spelling})"


def _is_text(of: Type) -> bool:
    return of.is_text or of.decayed.points_to("char")


def _argument(wanted: Type, failing: Function) -> str | None:
    """The status, or else the first parameter or output of that type."""
    wanted = wanted.plain
    if wanted.kind in ("integer", "enum"):
        return f"static_cast<{wanted}>({{0}})"
    for number, each in enumerate(failing.parameters, 2):
        of = (each.type.item if each.output else each.type).plain
        if of.kind == wanted.kind == "pointer" and of.item.plain == wanted.item.plain:
            return f"{{{number}}}"
        if of == wanted:
            return f"{{{number}}}"
    return None

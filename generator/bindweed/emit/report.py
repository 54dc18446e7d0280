"""REPORT.md: how much is bound, and why each other declaration is not."""

from dataclasses import dataclass

from bindweed.ir import Alias, Declaration, Enum, Function, Library, Record, Variable

_ORDER = (
    "Functions", "Classes and structs", "Constructors", "Methods", "Fields", "Enums",
    "Constants and variables", "Macros", "Typedefs", "Templates",
)  # fmt: skip


@dataclass
class Section:
    title: str
    bound: int
    left_out: list[tuple[str, str]]  # each declaration, and the reason


def sections(library: Library) -> list[Section]:
    found = {title: Section(title, 0, []) for title in _ORDER}
    for each in library.declarations():
        if _is_counted(each):
            section, reason = found[_title(each)], _reason(each)
            if reason:
                section.left_out.append((_shown(each), " ".join(reason.split())))
            else:
                section.bound += 1
    for section in found.values():
        section.left_out = list(dict.fromkeys(section.left_out))
    return [each for each in found.values() if each.bound or each.left_out]


def _is_counted(each: Declaration) -> bool:
    """What the headers declare in public, once, rather than what classes inherit."""
    parent = each.parent
    if each.module.startswith("_") or (parent and parent.template and not parent.bound):
        return False
    if isinstance(each, Function):
        lost_here = bool(each.skipped and parent and parent.bound)
        return each.public and (not each.declared_as or lost_here)
    return not (isinstance(each, Record) and each.template and each.covered)


def _reason(each: Declaration) -> str:
    if not each.skipped and each.parent and _reason(each.parent):
        return "its class is not bound"
    return each.skipped


def _title(each: Declaration) -> str:
    if each.is_macro:
        return "Macros"
    if isinstance(each, Function):
        return {"function": "Functions", "constructor": "Constructors"}.get(each.kind, "Methods")
    if isinstance(each, Variable):
        return "Fields" if each.kind == "field" else "Constants and variables"
    titles = {Record: "Classes and structs", Enum: "Enums", Alias: "Typedefs"}
    return titles.get(type(each), "Templates")


def _shown(each: Declaration) -> str:
    if isinstance(each, Function) and "<" in each.declared_as and each.name.startswith("operator"):
        template = each.declared_as.partition("<")[0]  # once, not for each class that has it
        return f"{template}<...>::{'operator T' if ' ' in each.name else each.name}"
    if isinstance(each, Function):
        return f"{each.qualified}({', '.join(str(p.type) for p in each.parameters)})"
    return each.qualified

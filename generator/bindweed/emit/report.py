"""REPORT.md: the calls that are unchecked, what is left out and why, and how much is bound."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bindweed import suggest
from bindweed.ir import Alias, Declaration, Enum, Function, Library, Record, Variable

_ORDER = (
    "Functions", "Classes and structs", "Constructors", "Methods", "Fields", "Enums",
    "Constants and variables", "Macros", "Typedefs", "Templates",
)  # fmt: skip


class LeftOut(NamedTuple):
    name: str
    reason: str
    rule: str  # that would bind it, if one would


@dataclass
class Section:
    title: str
    bound: int = 0
    left_out: list[LeftOut] = field(default_factory=list)


@dataclass
class Report:
    unchecked: dict[suggest.Topic, list[suggest.DraftRule]]
    sections: list[Section]
    # Each declaration that is left out is in one of these.
    curable: list[LeftOut]
    incurable: list[LeftOut]
    skipped: list[LeftOut]  # by the preset
    valueless: list[str]


def report_on(library: Library) -> Report:
    report = Report({}, _sections(library), [], [], [], [])
    # A pointer that only might be an output does no harm as it is.
    worth_acting_on = [
        each
        for each in suggest.suggestions(library)
        if not (each.doubt and each.topic == suggest.Topic.OUTPUTS)
    ]
    for rule in suggest.merge(library, worth_acting_on):
        report.unchecked.setdefault(rule.topic, []).append(rule)
    for each in (each for section in report.sections for each in section.left_out):
        if each.reason == "it is a macro with no value":
            report.valueless.append(each.name)
        elif each.reason.startswith("the preset skips"):
            report.skipped.append(each)
        else:
            (report.curable if each.rule else report.incurable).append(each)
    return report


def _sections(library: Library) -> list[Section]:
    found = {title: Section(title) for title in _ORDER}
    for each in library.declarations():
        if _is_counted(each):
            section, reason = found[_title(each)], " ".join(_reason(each).split())
            if reason:
                rule = suggest.rule_that_binds(library, each)
                section.left_out.append(LeftOut(_shown(each), reason, rule))
            else:
                section.bound += 1
    for section in found.values():
        section.left_out = list({each[:2]: each for each in section.left_out}.values())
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
        is_skipped = _reason(each.parent).startswith("the preset skips")
        return "the preset skips its class" if is_skipped else "its class is not bound"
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

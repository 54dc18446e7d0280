"""Find the results that only say whether a call failed."""

import re
from collections import defaultdict
from collections.abc import Iterator

from bindweed.ir import Enum, Function, Library, Record, Type, Variable
from bindweed.passes.statuses import has_member
from bindweed.suggest.model import Suggestion, Topic, Value
from bindweed.suggest.verbs import CREATING
from bindweed.suggest.words import has, vocabulary, words

_ERROR = vocabulary("error err errno errcode code")
_STATUS = _ERROR | vocabulary("status result ret")
_FAILURE = _ERROR | vocabulary("fail failed failure invalid bad")
_PROGRESS = vocabulary(
    "end done row more continue pending running eof finished complete incomplete partial warning "
    "suspended input output perform true false"
)
_DESCRIBING = vocabulary("strerror errstr errmsg string str message msg text describe description")
_OK_MEMBERS = ("ok", "Ok", "OK", "is_ok", "isOk", "IsOk", "IsOK", "operator bool")
_TEXT_MEMBERS = ("ToString", "to_string", "toString", "message", "Message", "description", "what")
_ZERO_OR_ERROR = re.compile(
    r"[@\\]returns? (0|zero)( on success| if successful)?[,;]? (or |otherwise )?(an? )?"
    r"(error( code)?|-1|< ?0|negative (error code|value))( on (error|failure)| otherwise)?\.?"
    r"( ?[@\\/]|$)"
    r"|[@\\]returns? an? (non-zero |negative )?error (code|value) on failure,? "
    r"and (0|zero) on success",
    re.IGNORECASE,
)


def suggest(
    library: Library, functions: list[Function], outputs: list[Suggestion]
) -> Iterator[Suggestion]:
    enums = {name: _success_of(each) for name, each in library.enums.items()}
    constants = [*library.variables, *(m for each in library.enums.values() for m in each.members)]
    good = [each for each in constants if _means_success(each) and each.value is not None]
    zero = good[0].name if good and all(each.value == 0 for each in good) else ""
    with_outputs = {each.subject for each in outputs if not each.doubt}
    message_for = _message_sources(library)
    yield from _for_classes(library, functions)
    for function in functions:
        result = function.result
        if function.success or _reads_a_status(function):
            continue
        if result.kind == "enum" and (found := enums.get(result.name)):
            member, doubt = found
            why = f"{result.name} is a status, and {member.name} means success."
            keys: dict[str, Value] = {"returning": result.name, "success": [int(member.value or 0)]}
            keys |= message_for.get(result.name, {})
            yield Suggestion(Topic.STATUSES, function, keys, why, doubt)
        elif result.kind == "integer":
            gives = bool(function.outputs) or function in with_outputs
            if guess := _of_integer(function, gives and has(function.name, CREATING), zero):
                keys = {"success": [0], **message_for.get("int", {})}
                yield Suggestion(Topic.STATUSES, function, keys, *guess)


def _message_sources(library: Library) -> dict[str, dict[str, Value]]:
    """The `message` key for each type of status, where just one function has its text."""
    found: dict[str, list[str]] = defaultdict(list)
    for each in (each for each in library.functions if each.bound):
        given = [parameter.type for parameter in each.parameters]
        if not given and has(each.name, _ERROR) and has(each.name, vocabulary("last")):
            record = library.record(each.result)
            if _is_text(each.result) or (record and any(map(_is_message, record.fields))):
                found["int"].append(each.qualified)
        elif len(given) == 1 and _is_text(each.result) and _describes(each.name, given[0]):
            found[given[0].name].append(each.qualified)
    return {of: {"message": names[0]} for of, names in found.items() if len(names) == 1}


def _is_text(of: Type) -> bool:
    return of.is_text or of.decayed.points_to("char")


def _is_message(field: Variable) -> bool:
    return field.name in ("message", "msg") and _is_text(field.type)


def _describes(name: str, status: Type) -> bool:
    """A plain `int` may stand for anything, so the name must also speak of an error."""
    is_of_error = status.kind == "enum" or has(name, _ERROR | vocabulary("strerror errstr"))
    return is_of_error and has(name, _DESCRIBING)


def _for_classes(library: Library, functions: list[Function]) -> Iterator[Suggestion]:
    returned = {
        record: None
        for each in functions
        if each.result.kind == "record" and not each.success
        if (record := library.record(each.result)) and record is not each.parent
    }
    for record in returned:
        ok = next((name for name in _OK_MEMBERS if has_member(record, name)), "")
        text = next((name for name in _TEXT_MEMBERS if has_member(record, name)), "")
        if ok and text and has(record.constructor_name, _STATUS):
            keys: dict[str, Value] = {"status": {"ok": ok, "message": text}}
            why = f"{record.name} says whether a call failed, and why."
            yield Suggestion(Topic.STATUSES, record, keys, why, _doubt_of_class(record, ok))


def _doubt_of_class(record: Record, ok: str) -> str:
    if ok == "operator bool":
        return "Check that true means success, and that a good one holds nothing you need."
    is_only_status = words(record.name)[-1:] == ("status",) and not record.template
    return "" if is_only_status else "Check that a good one holds nothing you need."


def _means_success(constant: Variable) -> bool:
    found = words(constant.name)
    return found[-1:] in (("ok",), ("success",)) or found[-2:] == ("no", "error")


def _success_of(enum: Enum) -> tuple[Variable, str] | None:
    """The member that means success, and any doubt that all the others are failures."""
    good = list(filter(_means_success, enum.members))
    if len({each.value for each in good}) != 1 or not has(enum.name, _STATUS):
        return None
    others = [each for each in enum.members if each.value != good[0].value]
    failures = [each for each in others if has(each.name, _FAILURE)]
    for each in others:
        if each not in failures and _PROGRESS.intersection(words(each.name)[-1:]):
            return good[0], f"{each.name} may be no failure: if so, add its value."
    is_sure = failures or has(enum.name, _ERROR)
    return good[0], "" if is_sure else "Check that the others are failures."


def _reads_a_status(function: Function) -> bool:
    """As `last_error()` does, which has not itself failed."""
    is_getter = function.const and not function.parameters
    converts = function.result.kind == "enum" and any(
        each.type.plain == function.result for each in function.parameters
    )
    last = words(function.name)[-2:]
    return is_getter or converts or (len(function.parameters) < 2 and bool(_STATUS & set(last)))


def _of_integer(function: Function, makes: bool, zero: str) -> tuple[str, str] | None:
    comment = " ".join(function.comment.replace("*", " ").split())
    if _ZERO_OR_ERROR.search(comment):
        return "The comment of each says that it returns 0 or an error.", ""
    if not makes:
        return None
    why = "Each gives what it makes through an output, so the result is a status"
    if has(function.text.partition(function.name)[0], _ERROR):
        return f"{why}, and its type is named as an error code.", ""
    if zero:
        return f"{why}, and {zero} is 0.", ""
    return f"{why}.", "Check that 0 means success."

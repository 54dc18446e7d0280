"""A result that may be a failure, with the library's own text for it."""

from collections.abc import Callable

from bindweed.emit.shim_arguments import local_of
from bindweed.ir import Function, Library, Record
from bindweed.passes import statuses


def checked(
    library: Library, function: Function, given: tuple[str, str], add: Callable[[str], None]
) -> tuple[str, str]:
    """`given` is the result's caster and value. `add` takes a statement that must come first."""
    if record := statuses.class_returned_by(library, function):
        status = "result_"
        if function.result.kind == "record":
            status = f"bindweed::get<{function.result.plain}>(box_.get())"
        failed, text = f"!{_member(record, status, 'ok')}", '""'
        if "message" in record.status:
            text = f"bindweed::text_of({_member(record, status, 'message')})"
    elif function.message:
        failed = " && ".join(f"bindweed::word(result_) != {each}" for each in function.success)
        text = function.message.format("result_", "self_", *map(local_of, function.parameters))
    else:
        return given
    add("std::optional<std::string> failure_")
    add(f"if ({failed}) failure_ = {text}")
    return f"bindweed::Status<{given[0]}>", f"{{{given[1]}, std::move(failure_)}}"


def _member(record: Record, status: str, key: str) -> str:
    name = record.status[key]
    if name == "operator bool":
        return f"static_cast<bool>({status})"
    return f"{status}.{name}" + "()" * bool(record.methods_named(name))

"""What the members of a `handle = true` class get. See handles.hpp and handle_classes.py."""

from bindweed.emit.layout import Code
from bindweed.emit.output import Assignment
from bindweed.ir import Function, Record


def operations(record: Record, alias: str) -> str:
    if not record.handle:
        return ""
    allows_empty = ", true" if record.methods_named("get")[0].parameters else ""
    return f"bindweed::handle_operations<{alias}{allows_empty}>"


def special_methods(record: Record, bound: list[Function]) -> list[Assignment]:
    compares_otherwise = any(f.python == "__eq__" and not f.declared_as for f in bound)
    needs_hash = record.handle_root and not compares_otherwise
    return [Assignment("__hash__", "_rt.handle_classes.hash_of")] if needs_hash else []


def wrapper(function: Function) -> str:
    is_wrapped = function.sharing in ("adopt", "reset")
    return f"_rt.handle_classes.{function.sharing}" if is_wrapped else ""


def is_copy(function: Function) -> bool:
    """A copy is the same C++ object, so nothing is called, locked or kept."""
    return function.sharing == "copy"


def works_on_a_copy(function: Function) -> bool:
    return function.sharing == "reset"


def on_a_copy(record: Record, method: str, arguments: list[Code]) -> list[Code]:
    return [
        "bindweed::Boxed box_ = bindweed::clone(slots_[0].box)",
        f"bindweed::get<{record.spelling}>(box_.get()).{method}({', '.join(map(str, arguments))})",
        "box_ = bindweed::identified(std::move(box_))",
    ]

"""A function that returns an object of a `status` class raises, unless that is a good one."""

from bindweed.errors import BindweedError
from bindweed.ir import Function, Library, Record


def mark(library: Library) -> None:
    for record in library.records.values():
        for key, name in record.status.items():
            if not has_member(record, name):
                raise BindweedError(
                    f"`status` for {record.qualified}: its `{key}` names {name}, "
                    "which is no field, and no method without parameters"
                )
    for function in library.all_functions():
        if class_returned_by(library, function):
            function.success = [0]


def has_member(record: Record, name: str) -> bool:
    methods = record.methods_named(name)
    if methods:
        return any(all(each.default for each in method.parameters) for method in methods)
    is_truth = name == "operator bool" and any(f.tests_truth for f in record.functions)
    return is_truth or any(f.name == name for each in record.lineage for f in each.fields)


def class_returned_by(library: Library, function: Function) -> Record | None:
    """The class with the rule. Its own members, such as factories, return a status as it is."""
    returned = library.record(function.result) if function.result.plain.kind == "record" else None
    stating = next((each for each in returned.lineage if each.status), None) if returned else None
    is_member = function.parent and stating in function.parent.lineage
    return None if is_member or function.variable else stating

"""Mark the members of handle classes that could make two objects free one C handle."""

from dataclasses import replace

from bindweed.errors import BindweedError
from bindweed.ir import Library
from bindweed.passes.inheritance import is_copy_or_move


def mark(library: Library) -> None:
    for record in library.records.values():
        if not record.handle:
            continue
        if record.bound and not record.methods_named("get"):
            raise BindweedError(f"`handle` for {record.qualified}: it has no method `get`")
        for function in record.functions:
            types = [replace(each.type, const=False) for each in function.parameters]
            takes_handle = types[:1] == [record.handle]
            has_weak_flag = [each.kind for each in types[1:]] == ["bool"]
            if function.kind == "constructor" and types and types[0].points_to("record"):
                function.parameters[0].not_null = True  # more likely a slip than an empty handle
            if is_copy_or_move(function, record):
                function.sharing = "copy"
            elif takes_handle and function.name == "reset":
                function.sharing = "reset"
            elif takes_handle and function.kind == "constructor":
                # Further down, a constructor that cannot borrow is taken to clone the handle.
                function.sharing = "adopt" if has_weak_flag or record.handle_root else ""

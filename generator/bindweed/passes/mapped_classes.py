"""Leave out the members of a class that a type map stands for."""

from bindweed.ir import Library


def leave_out_members(library: Library) -> None:
    """After the class has lent them to those that derive from it."""
    for each in library.declarations():
        if each.parent and each.parent.mapped:
            each.skipped = "the preset maps its class to a Python type"

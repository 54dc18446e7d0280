"""An enum is a set of flags if it has an `operator|`, or mirrors one that is. A rule overrides."""

from bindweed.ir import Library


def infer(library: Library) -> None:
    for function in library.functions:
        if function.name == "operator|" and function.parameters:
            enum = library.enums.get(function.parameters[0].type.plain.name)
            if enum and enum.flag is None:
                enum.flag = True
    flags = {name for name, enum in library.enums.items() if enum.flag}
    twins = {twin for name in flags for twin in library.enums[name].mirrors}
    for name, enum in library.enums.items():
        if enum.flag is None:
            enum.flag = name in twins or bool(enum.mirrors & flags)

"""Give each parameter, field and variable what rules say of its callback's typedef."""

from bindweed.ir import Library, Parameter, Variable


def spread_terms(library: Library) -> None:
    stated = {alias.qualified: alias.terms for alias in library.aliases if alias.terms}
    users: list[Parameter | Variable] = [p for f in library.all_functions() for p in f.parameters]
    users += [each for each in library.declarations() if isinstance(each, Variable)]
    for each in users:
        each.terms = each.terms or next(filter(None, map(stated.get, each.typedefs)), each.terms)

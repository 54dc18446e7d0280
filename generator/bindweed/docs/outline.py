"""What each module and class of a package contains."""

from collections import defaultdict

from bindweed.api import Alias, Api, Class, Constant, Enum, Field, Function, Module
from bindweed.support.dotted import parent

Member = Module | Enum | Class | Constant | Field | Function | Alias


def members_by_parent(api: Api) -> defaultdict[str, list[Member]]:
    members: defaultdict[str, list[Member]] = defaultdict(list)
    types = (api.modules, api.enums, api.classes)
    for group in (*types, api.constants, api.fields, api.functions, api.aliases):
        for member in group:
            if member.path:
                members[parent(member.path)].append(member)
    return members

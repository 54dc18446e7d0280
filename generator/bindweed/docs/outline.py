"""What each module and class of a package contains."""

from collections import defaultdict

from bindweed.api import Alias, Api, Class, Constant, Enum, Field, Function, Module

Member = Module | Enum | Class | Constant | Field | Function | Alias


def absolute(package: str, path: str) -> str:
    return f"{package}.{path}" if path else package


def last_name(path: str) -> str:
    return path.rpartition(".")[2]


def members_by_parent(api: Api) -> defaultdict[str, list[Member]]:
    members: defaultdict[str, list[Member]] = defaultdict(list)
    types = (api.modules, api.enums, api.classes)
    for group in (*types, api.constants, api.fields, api.functions, api.aliases):
        for member in group:
            if member.path:
                members[member.path.rpartition(".")[0]].append(member)
    return members

"""Give each declaration its module and its Python name."""

import keyword
import unicodedata
from collections import defaultdict

from bindweed.ir import Alias, Declaration, Enum, Function, Library, Record, Template, Variable
from bindweed.preset import Preset

# What generated code and the runtime use in the same scopes.
_OURS = frozenset({
    "_t", "_rt", "_lib", "_package", "_cell", "_converter_", "_binding_",
    "_last_hash", "_types", "_enums",
    "_shim", "_docs", "_link", "_about", "_extras", "_runtime", "_c_types", "_libs", "_build",
})  # fmt: skip


def _as_python_reads(name: str) -> str:
    return unicodedata.normalize("NFKC", name)


def allowed(name: str, also_forbidden: tuple[str, ...] = ()) -> str:
    name = _as_python_reads(name)
    special = name.startswith("__") and name.endswith("__")
    forbidden = keyword.iskeyword(name) or name in _OURS or name in also_forbidden or special
    return f"{name}_" if forbidden else name


def number_unnamed_parameters(library: Library) -> None:
    """Before the rules, so that one can say `arg3`."""
    for function in library.all_functions():
        for parameter, name in zip(function.parameters, function.parameter_names, strict=True):
            if not parameter.name:
                parameter.name, parameter.positional = name, True


def assign(library: Library, preset: Preset) -> None:
    macros = {each.name for each in library.templates if each.is_macro}
    functions = {each.name for each in library.functions}
    for each in library.declarations():
        each.module = _module(each, preset)
        _name(each)
        if isinstance(each, Alias) and each.target in (preset.namespace, preset.package):
            each.covered = True  # another name for the package itself
        if isinstance(each, Template) and each.name in macros & functions:
            each.skipped, each.covered = "", True
    _report_merged(library)
    _separate(library)


def _report_merged(library: Library) -> None:
    """Python reads a ligature as its letters. The name that is spelled as it reads it wins."""
    named: list[Declaration] = [each for each in library.declarations() if each.bound]
    enums = [each for each in library.enums.values() if each.bound]
    scopes: dict[Declaration, object] = {each: each.parent or each.module for each in named}
    for enum in enums:
        scopes |= dict.fromkeys(enum.members, enum if enum.scoped else scopes[enum])
    winners: dict[object, str] = {}
    for each in sorted(scopes, key=lambda each: each.name != _as_python_reads(each.name)):
        winner = winners.setdefault((scopes[each], _as_python_reads(each.name)), each.name)
        if winner != each.name and each.python.rstrip("_") == _as_python_reads(each.name).rstrip(
            "_"
        ):
            each.skipped = f"Python reads its name as that of {winner}"
    for enum in enums:
        library.variables += [each for each in enum.members if each.skipped]
        enum.members = [each for each in enum.members if not each.skipped]
        _name(enum)  # as the winner may have had to yield


def _module(each: Declaration, preset: Preset) -> str:
    namespaces = each.namespaces
    if not namespaces and preset.c_module and not each.is_macro:
        return preset.c_module
    if namespaces[:1] in ((preset.namespace,), (preset.package,)):
        namespaces = namespaces[1:]
    return ".".join(map(allowed, namespaces))


def _name(each: Declaration) -> None:
    if isinstance(each, Function) and each.kind == "constructor":
        each.python = "__init__"
    elif not (isinstance(each, Function) and each.python.startswith("__")):
        frees = isinstance(each, Variable) and each.parent and each.parent.free
        each.python = allowed(each.python or each.name, ("close",) if frees else ())
    if each.bound and not all(part.isidentifier() for part in each.path.split(".")):
        each.skipped = "Python cannot spell its name"
    if isinstance(each, Function):
        taken: set[str] = set()
        for number, parameter in enumerate(each.parameters, 1):
            name = parameter.name if parameter.name.isidentifier() else f"arg{number}"
            parameter.python = _unique(allowed(name, ("self",)), taken)
    if isinstance(each, Enum):
        taken = set()
        for member in each.members:
            member.python = _unique(_enumerator(member.name), taken)


def _enumerator(name: str) -> str:
    if name.startswith("_") and name.endswith("_"):  # the enum module's own, but for a third _
        return _as_python_reads(name).rstrip("_") + "___"
    return allowed(name.replace("$", "_"), ("mro",))


def _unique(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    taken.add(name)
    return name


def _separate(library: Library) -> None:
    """C keeps tags apart from other names. In Python the type yields to a function or value."""
    scopes: dict[object, set[str]] = defaultdict(set)
    for enum in library.enums.values():
        if enum.bound and not enum.scoped:
            scopes[enum.parent or enum.module].update(member.python for member in enum.members)
    ordered = sorted(library.declarations(), key=_precedence)
    for each in ordered:
        if not each.bound:
            continue
        taken = scopes[each.parent or each.module]
        if isinstance(each, Function):
            taken.add(each.python)
        elif each.python in taken and (isinstance(each, Alias) or each.is_macro):
            each.covered = True  # as in `typedef struct s s` and `#define A A`
        else:
            each.python = _unique(each.python, taken)


def _precedence(each: Declaration) -> int:
    if isinstance(each, Record) and each.implied:
        return 5
    is_macro = isinstance(each, Variable) and each.kind == "macro"
    ranks = {Function: 0, Variable: 1, Record: 2, Enum: 2}
    return 3 if is_macro else ranks.get(type(each), 4)

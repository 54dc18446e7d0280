"""The errors for arguments that do not suit."""

from __future__ import annotations

from .._native import Object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .functions import Declaration

_LONGEST_KEY = 200


def describe(value: object) -> str:
    """The type of `value`, as an error message names it."""
    if value is None:
        return "None"
    kind = type(value)
    if kind.__module__ == "_cffi_backend":
        return repr(value)
    prefix = "" if kind.__module__ == "builtins" else f"{kind.__module__}."
    if isinstance(value, Object) and value._cell.readonly:
        prefix = f"const {prefix}"
    return prefix + kind.__qualname__


def mismatch(expected: str, value: object) -> TypeError:
    hint = "" if type(value).__module__ == "_cffi_backend" else cure(expected)
    return TypeError(f"expected {expected}, got {describe(value)}{hint}")


def cure(expected: str) -> str:
    """The rule that spares the caller a cffi pointer, if one of these types asks for that."""
    if "<cdata '" not in expected:
        return ""
    if "* *'>" in expected:
        return ". If the function fills in that pointer, list it under `outputs` in the preset"
    return ". A `free` rule for the struct in the preset would make it a class"


def at(error: BaseException, place: str) -> BaseException:
    """Any other error than a caster's is left as it is."""
    is_casters = type(error) in (TypeError, ValueError, OverflowError)
    return type(error)(f"{place}: {error}") if is_casters else error


def in_item(error: BaseException, part: str, key: object) -> BaseException:
    text = " ".join(repr(key).split())
    return at(error, f"{part} {text[:_LONGEST_KEY]}{'...' * (len(text) > _LONGEST_KEY)}")


def no_match(
    overloads: list[Declaration],
    types: tuple[tuple[str, ...], ...],
    arguments: tuple[object, ...],
    keywords: dict[str, object],
    nearest: BaseException | None,
) -> TypeError:
    first = overloads[0]
    given = [describe(value) for value in arguments[first.names[:1] == ("self",) :]]
    given += [f"{name}={describe(value)}" for name, value in keywords.items()]
    lines = [f"no overload of {first.title} takes ({', '.join(given)}). The signatures are:"]
    for each, labels in zip(overloads, types, strict=True):
        shown = [
            f"{name}: {label}" + (f" = {each.defaults[name]!r}" if name in each.defaults else "")
            for name, label in zip(each.names, labels, strict=True)
            if name != "self"
        ]
        lines.append(f"    {each.title}({', '.join(shown)})")
    if nearest:
        lines.append(f"The nearest fails with: {str(nearest).removeprefix(f'{first.title}(): ')}")
    elif hint := cure(" ".join(lines[1:])):
        lines.append(hint.removeprefix(". "))
    return TypeError("\n".join(dict.fromkeys(lines)))

"""Fill in the annotations of a row."""

from bindweed.ir import Type


def annotations(of: Type, parts: list[tuple[str, str]], runtime: str) -> tuple[str, str]:
    """What a mapped type accepts and gives, from the same of each argument that is a type."""
    assert of.map
    return (
        _filled(of.map.accepts, [accepts for accepts, _ in parts], runtime),
        _filled(of.map.gives, [gives for _, gives in parts], runtime),
    )


def _filled(annotation: str, parts: list[str], runtime: str) -> str:
    joined = {"all": ", ".join(parts) or "()", "any": " | ".join(dict.fromkeys(parts))}
    text = annotation.format(*parts, **joined, runtime=runtime)
    return text.replace(" | None | None", " | None")

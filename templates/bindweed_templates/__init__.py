"""The jinja2 templates of a generated package. This package is internal to bindweed."""

__all__: list[str] = []

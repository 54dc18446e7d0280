"""The jinja2 templates of a generated package, and the C++ that every shim is built with.

This package is internal to bindweed.
"""

__all__: list[str] = []

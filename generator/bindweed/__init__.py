"""Generate Python bindings from C and C++ headers.

The `bindweed` command is the interface. Every module in this package is internal.
"""

__all__: list[str] = []

"""Generate Python bindings from C and C++ headers.

The `bindweed` command and the build backend `bindweed.backend` are the interface. Every other
module in this package is internal.
"""

__all__: list[str] = []

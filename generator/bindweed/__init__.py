"""Generate Python bindings from C and C++ headers. The `bindweed` command is the interface."""

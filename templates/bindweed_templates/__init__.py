"""The jinja2 templates of a generated package, and the C++ that every shim is built with."""

"""The reference site, built with Sphinx. Only `bindweed docs` imports this."""

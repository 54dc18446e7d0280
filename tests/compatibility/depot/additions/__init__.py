"""The additions in Python that preset.toml names."""

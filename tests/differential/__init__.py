"""Compares `dnnl` with float64 references that do not use oneDNN. See docs/fuzzing.md."""

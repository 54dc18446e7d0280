"""Fuzzing: each module with `cases` and `play` is a target. See docs/fuzzing.md."""

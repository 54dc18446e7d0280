"""What changed between two generations of a package, and whether a caller could break."""

from bindweed.diff.changes import Change, Difference
from bindweed.diff.compare import compare
from bindweed.diff.render import as_json, as_markdown

__all__ = ["Change", "Difference", "as_json", "as_markdown", "compare"]

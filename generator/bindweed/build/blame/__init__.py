"""Trace a failed compile or link to the shim functions at fault, so that they alone are lost."""

from bindweed.build.blame.compiling import not_compiling
from bindweed.build.blame.linking import not_linking

__all__ = ["not_compiling", "not_linking"]

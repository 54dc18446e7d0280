"""The C++ types that become Python's own. Each is a row here and a caster in the runtime."""

from bindweed.ir import TypeMap
from bindweed.typemaps.annotating import annotations
from bindweed.typemaps.rows import ARRAY, C_COMPLEX
from bindweed.typemaps.table import Table

__all__ = ["ARRAY", "C_COMPLEX", "Table", "TypeMap", "annotations"]

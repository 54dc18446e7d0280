"""What generated code and extras use, as `_rt`. Headers may use any other name, even builtins'."""

# ruff: noqa: F401
import builtins
from builtins import property, staticmethod

from ._binding import handle_classes
from ._binding.array_field import array_field
from ._binding.copies import copy, copy_as, set_state
from ._binding.live_field import live_field
from ._binding.members import lazy, no_constructor, partly_static, variable
from ._binding.package import Package
from ._binding.protocols import from_fields, iterator, truth
from ._errors import BoundError
from ._memory.addresses import pointer_even_if_null
from ._memory.pointer import Block, Pointer
from ._native import OMITTED, Cell, Object, Span

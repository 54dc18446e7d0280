"""What generated code and extras use, as `_rt`. Headers may use any other name, even builtins'."""

# ruff: noqa: F401
import builtins
from builtins import property, staticmethod

from ._addresses import Address, CString, Opaque, OwnedMemory
from ._array_field import array_field
from ._callbacks import Function, FunctionPointer, Overrides, keep_forever
from ._containers import Mapping, Optional, Sequence, Set, Tuple
from ._converter import not_null
from ._copies import copy, copy_as, set_state
from ._enums import Enum
from ._errors import BoundError
from ._instances import GivenAway, Instance, InstancePointer, Nullable, Reference
from ._members import hash_handle, lazy, no_constructor, partly_static, variable
from ._native import OMITTED, Cell, Object, Wire, omitted
from ._overloads import operator, overloaded
from ._package import Package
from ._pointer import Block, Pointer
from ._scalars import Bool, Bytes, Char, Float, Integer, Text, Void
from ._sharing import close_if_taken, depend, holding, is_owned, keep, kept_by, needed_by, share

SAME_OBJECT = 1  # a method returned `*this`

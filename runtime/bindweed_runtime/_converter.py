"""The base of all converters.

A converter knows one C++ type. It encodes a Python value as the word that crosses cffi, decodes
a word, and says how well a value fits, so that overloads can be told apart.
"""

from __future__ import annotations

import sys

from . import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, SupportsInt

    from ._package import Package

# Scores. A few points more rank the overloads of one level.
NO, CONVERTED, EXACT = 0, 50, 100

BAD_VALUE = TypeError, ValueError, OverflowError  # what encoding raises


class Converter(_native.Converter):
    package: Package  # set for all of a package's converters at once
    by_type = True  # whether the score of a value follows from its type

    @property
    def label(self) -> str:
        """The type, as messages name it."""
        return ""

    def admits(self, value: Any) -> bool:
        """Whether any value of this one's type could fit."""
        return self.score(value) > NO

    def score(self, value: Any) -> int:
        raise NotImplementedError

    def _encode(self, value: Any) -> SupportsInt:
        """The native base calls this for all but its common cases."""
        if not self.admits(value):
            raise self._mismatch(value)
        return self._convert(value)

    def _convert(self, value: Any) -> SupportsInt:
        raise NotImplementedError

    def _mismatch(self, value: object) -> TypeError:
        return TypeError(f"expected {self.label}, got {describe(value)}")

    def _blame(self, error: BaseException, name: str) -> BaseException:
        """What `send` raises in place of the error from `_encode`."""
        if type(error) in BAD_VALUE:
            function = sys._getframe(1).f_code.co_qualname.removesuffix(".__init__")
            return type(error)(f"{function}(): argument '{name}': {error}")
        return error

    def anchor(self) -> _native.Cell:
        """A cell with no object of its own, for borrowed objects to depend on."""
        return self.adopt(None, _native.box_at(0, 1, True))

    def _fail(self) -> None:
        """The shim returned the word that stands for a failure."""
        self.package.failures.raise_recorded(sys._getframe(1))


def describe(value: object) -> str:
    """The type of `value`, as an error message names it."""
    if value is None:
        return "None"
    kind = type(value)
    if kind.__name__ in ("_CDataBase", "__CDataOwn", "__CDataGCP"):
        return repr(value)
    prefix = "" if kind.__module__ == "builtins" else f"{kind.__module__}."
    if isinstance(value, _native.Object) and value._cell.readonly:
        prefix = f"const {prefix}"
    return prefix + kind.__qualname__


def not_null(value: object, name: str) -> object:
    if value is None:
        raise TypeError(f"argument '{name}' must not be None")
    return value

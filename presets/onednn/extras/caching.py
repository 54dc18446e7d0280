"""`functools.lru_cache`, typed so that checkers still see the function's own parameters."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])


def cached(function: _Function) -> _Function:
    return cast(_Function, lru_cache(function))

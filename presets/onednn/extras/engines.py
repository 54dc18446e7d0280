"""Gives back the engine that an object was made with."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import dnnl


def get_engine(generated: Callable[..., Any], self: Any, /, *args: Any, **kwargs: Any) -> Any:
    """A borrowed engine would keep `self`, so `m = memory(md, m.get_engine())` would free none."""
    engine = generated(self, *args, **kwargs)
    wanted = engine._cell.identity
    for link in self._cell.needs(False):
        if getattr(link, "cls", None) is dnnl.engine and link.identity == wanted:
            engine._cell = link
            break
    return engine

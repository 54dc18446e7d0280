"""Check that the contenders do the same work."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bindweed.errors import BindweedError


def check_agreement(
    work: str, expected: Any, results: Mapping[str, Any], tolerance: float = 0.0
) -> None:
    """Stop the run unless every result is within `tolerance` of what is expected."""
    wanted = np.asarray(expected, np.float64)
    for name, result in results.items():
        given = np.asarray(result, np.float64)
        if given.shape != wanted.shape:
            raise BindweedError(f"{work}: {name} gave shape {given.shape}, not {wanted.shape}")
        error = np.abs(given - wanted).max()
        if not error <= tolerance:  # a NaN fails too
            raise BindweedError(f"{work}: {name} is off by {error:g}; {tolerance:g} is allowed")

"""What Dropout computes on row-major data, with Philox-4x32-10 as its generator."""

import numpy as np
import torch

_MULTIPLIERS, _KEY_STEPS = (0xD2511F53, 0xCD9E8D57), (0x9E3779B9, 0xBB67AE85)
_WORD = 1 << 32


def _philox(counter, key):
    """Four random words for each counter of four words."""
    a, b, c, d = counter
    for turn in range(10):
        k0, k1 = ((word + turn * step) % _WORD for word, step in zip(key, _KEY_STEPS, strict=True))
        (high0, low0), (high1, low1) = (
            divmod(m * x, _WORD) for m, x in zip(_MULTIPLIERS, (a, c), strict=True)
        )
        a, b, c, d = high1 ^ b ^ k0, low1, high0 ^ d ^ k1, low0
    return a, b, c, d


def dropout(x, seed, offset, probability):
    """The seed and the offset must be positive, and fit one word."""
    starts = np.arange(0, x.numel(), 4, dtype=np.uint64)
    zeros = np.zeros_like(starts)
    words = _philox((zeros + int(offset), zeros, starts, zeros), (int(seed), 0))
    draws = torch.from_numpy(np.stack(words, -1).ravel()[: x.numel()] / (_WORD - 1))
    chance = probability.reshape(())
    return torch.where(draws.reshape(x.shape) > chance, x / (1 - chance), 0)

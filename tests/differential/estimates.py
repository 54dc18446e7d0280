"""A reference result with the error that rounding explains, and its comparison with a result."""

from dataclasses import dataclass

import numpy as np

from .number_types import INTEGERS, limits, rounded

# Of a kernel's arithmetic, relative to the largest value. Some keep partial results in 16 bits.
_PRECISION = {"bf16": 2.0**-6, "f16": 2.0**-9}
F32_PRECISION = 3e-5
HALF_A_STEP = {"f32": 2.0**-24, "bf16": 2.0**-8, "f16": 2.0**-11}


class Mismatch(AssertionError):
    """A result that rounding cannot explain."""


def precision_of(type_names):
    return max(_PRECISION.get(name, F32_PRECISION) for name in type_names)


@dataclass(frozen=True)
class Estimate:
    value: np.ndarray
    error: np.ndarray | float

    @classmethod
    def of(cls, value, precision):
        """For the result of sums, whose terms may be larger than it is."""
        finite = np.abs(value, where=np.isfinite(value), out=np.zeros_like(value))
        return cls(value, precision * finite.max(initial=1))

    def summed_in(self, type_name, terms):
        """With each partial sum rounded. `terms` is the sum of their magnitudes."""
        return Estimate(self.value, self.error + 2 * HALF_A_STEP[type_name] * terms)

    def through(self, function, precision=F32_PRECISION, spike=None):
        """The estimate after an elementwise function, which may be steep or have a step.

        `spike` is where it may have another value than on both sides.
        """
        with np.errstate(all="ignore"):
            value = function(self.value)
            ends = [self.value - self.error, self.value + self.error]
            ends += [] if spike is None else [np.clip(spike, *ends)]
            spread = np.max([np.abs(function(end) - value) for end in ends], axis=0)
            spread += 0 * (self.value + self.error)  # what is undefined stays so
            # Kernels work in f32, so a later step cannot bring back a value beyond its range.
            spread = np.where(np.abs(self.value) + self.error > limits("f32")[1], np.nan, spread)
            return Estimate(value, spread + precision * (np.abs(value) + 1))

    def check(self, found, type_name, label):
        """Raises unless each of `found` is a rounding of some value within the error."""
        with np.errstate(all="ignore"):
            # The smallest floats are rounded twice, by way of f16.
            error = self.error + np.abs(self.value) * 2.0**-10 * type_name.startswith(("f8", "f4"))
            low, high = self.value - error, self.value + error
            # Outside a function's domain, and past a float type's range, kernels rightly differ.
            least, most = (-(2.0**30), 2.0**30) if type_name in INTEGERS else limits(type_name)
            is_defined = (low >= least) & (high <= most)
            low, high = (rounded(np.where(is_defined, end, 0), type_name) for end in (low, high))
            is_wrong = is_defined & ~((low <= found) & (found <= high))
        if is_wrong.any():
            place = tuple(map(int, np.argwhere(is_wrong)[0]))
            raise Mismatch(
                f"{label}{list(place)} is {found[place]:.6g}, not {self.value[place]:.6g}; "
                f"{is_wrong.sum()} of {is_wrong.size} are wrong"
            )

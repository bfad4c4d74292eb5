"""The range of a setting, and the axis along which it grows harder."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from stumper.stats.arrays import Floats

_RUNGS = 400


@dataclass(frozen=True)
class Ladder:
    """`easiest` is the larger end where lower values are harder. The axis is the logarithm, signed to grow harder."""

    easiest: float
    hardest: float
    whole: bool = True

    @cached_property
    def shift(self) -> float:
        """Added before the logarithm, for a range that reaches zero or below."""
        low, high = sorted((self.easiest, self.hardest))
        return 0.0 if low > 0 else (1.0 if self.whole else (high - low) / 10) - low

    @cached_property
    def ends(self) -> tuple[float, float]:
        return float(self.place(self.easiest)), float(self.place(self.hardest))

    @cached_property
    def rungs(self) -> Floats:
        """The levels that a search may test, easiest first."""
        levels = self.level(np.linspace(*self.ends, _RUNGS))[1:-1]
        rounded = levels.round() if self.whole else np.array([float(f"{level:.3g}") for level in levels])
        low, high = sorted((self.easiest, self.hardest))
        return np.unique([low, *rounded.clip(low, high), high])[:: self.sign]

    def place(self, level: ArrayLike) -> Floats:
        return np.asarray(self.sign * np.log(np.asarray(level, dtype=float) + self.shift))

    def level(self, place: ArrayLike) -> Floats:
        return np.asarray(np.exp(self.sign * np.asarray(place)) - self.shift)

    @property
    def sign(self) -> int:
        return 1 if self.hardest > self.easiest else -1

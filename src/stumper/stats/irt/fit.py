"""What a fit gives."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from stumper.stats.arrays import Floats


@dataclass(frozen=True, kw_only=True)
class Fit:
    """Estimates with their standard errors. Abilities centre on 0; their unit is a logit (Rasch) or their spread."""

    ability: Floats
    ability_error: Floats
    discrimination: Floats
    discrimination_error: Floats
    difficulty: Floats
    difficulty_error: Floats
    log_likelihood: float
    integrated: str
    """The side that the likelihood is marginal over: `abilities` or `items`."""
    converged: bool
    repeat_correlation: float = 0.0

    def chances(self) -> Floats:
        """The fitted chance of a right answer, models × items."""
        slope = self.discrimination
        return np.asarray(expit(np.outer(self.ability, slope) - np.abs(slope) * self.difficulty))

    def stretched(self, factor: float) -> "Fit":
        """The same fit, with abilities `factor` times as far apart."""
        return replace(
            self,
            ability=self.ability * factor,
            ability_error=self.ability_error * factor,
            difficulty=self.difficulty * factor,
            difficulty_error=self.difficulty_error * factor,
            discrimination=self.discrimination / factor,
            discrimination_error=self.discrimination_error / factor,
        )

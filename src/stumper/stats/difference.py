"""The difference between two mean scores, with an interval that counts clusters and not attempts."""

import math
from dataclasses import dataclass

import numpy as np

from stumper.stats.arrays import Floats


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def paired_difference(differences: Floats, sizes: Floats) -> Estimate:
    """From each cluster's summed difference and its number of pairs."""
    mean = float(differences.sum() / sizes.sum())
    if len(sizes) < 2:
        return Estimate(mean, -1.0, 1.0)
    # With few disagreements the plain variance is too small, and with none it is zero. So add half a typical
    # disagreement each way, which for single marks is Agresti and Min's interval.
    padding = (typical_step(differences) or float(sizes.mean())) ** 2 / sizes.sum() ** 2
    return _interval(mean, _variance_of_mean(differences, sizes) + padding, _freedom(sizes))


def unpaired_difference(first: tuple[Floats, Floats], second: tuple[Floats, Floats]) -> Estimate:
    """Welch's interval, from each side's summed scores and sizes by cluster."""
    gap = float(first[0].sum() / first[1].sum() - second[0].sum() / second[1].sum())
    if min(len(first[1]), len(second[1])) < 2:
        return Estimate(gap, -1.0, 1.0)
    variances = [_variance_of_mean(*side) + _padding(*side) for side in (first, second)]
    freedom = sum(variances) ** 2 / (variances[0] ** 2 / _freedom(first[1]) + variances[1] ** 2 / _freedom(second[1]))
    return _interval(gap, sum(variances), freedom)


def typical_step(differences: Floats) -> float:
    """The size of a disagreement where there is one: 1 for single marks, 0 if there are none."""
    total = float(np.abs(differences).sum())
    return float(differences @ differences) / total if total > 1e-9 else 0.0


def _padding(sums: Floats, sizes: Floats) -> float:
    """Keeps a side that is nearly always right, or wrong, from looking certain. Less where scores are finer."""
    means = sums / sizes
    most = float(means.mean() * (1 - means.mean()))
    return 0.5 * (float(means.var()) / most if means.var() > 1e-12 else 1.0) / len(sizes) ** 2


def _variance_of_mean(sums: Floats, sizes: Floats) -> float:
    """The cluster-robust variance with Bell and McCaffrey's correction for leverage."""
    residuals = sums - sizes * sums.sum() / sizes.sum()
    return float((residuals**2 / (1 - sizes / sizes.sum())).sum() / sizes.sum() ** 2)


def _freedom(sizes: Floats) -> float:
    """A few large clusters among small ones count as fewer than their number."""
    return max(1.0, float(sizes.sum() ** 2 / (sizes @ sizes)) - 1)


def _interval(centre: float, variance: float, freedom: float) -> Estimate:
    from scipy.special import stdtrit  # Slow to import, and most reports never get here.

    reach = float(stdtrit(freedom, 0.975)) * math.sqrt(variance)
    return Estimate(centre, max(-1.0, centre - reach), min(1.0, centre + reach))
